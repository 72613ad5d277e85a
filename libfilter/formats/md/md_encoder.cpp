#include "libfilter/formats/md/md_encoder.hpp"

#include <algorithm>

namespace filter {
namespace {

constexpr auto may_be_markup = [](Sixteen bytes) {
  // The range is [ \ ] ^ _ and the backquote.
  return (bytes < 0x20) | (bytes - '[' < 6) | (bytes == '|') | (bytes == '*') | (bytes == '~') |
         (bytes == '$') | (bytes == '<') | (bytes == '>') | (bytes == '&');
};

// Between two letters an underscore means nothing, and names are full of those.
bool is_inside_word(std::string_view text, size_t at) {
  const auto is_word = [](char c) { return is_letter(c) || is_digit(c); };
  return at > 0 && at + 1 < text.size() && is_word(text[at - 1]) && is_word(text[at + 1]);
}

char* write_escaped(char* to, std::string_view text) {
  const bool may_be_formula = std::ranges::count(text, '$') > 1;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (is_line_end(c)) {
      if (text.substr(at, 2) != "\r\n") to = copy(to, "<br>");
    } else if (c == '<' || c == '>' || c == '&') {
      to = copy(to, c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;");
    } else if (static_cast<unsigned char>(c) < 0x20) {
      to = fmt::format_to(to, "&#{};", static_cast<int>(c));
    } else {
      if (std::string_view("\\`*[]^|~").find(c) != std::string_view::npos ||
          (c == '_' && !is_inside_word(text, at)) || (c == '$' && may_be_formula)) {
        *to++ = '\\';
      }
      *to++ = c;
    }
  }
  return to;
}

class MdEncoder final : public Encoder {
 public:
  explicit MdEncoder(const EncoderOptions& options) : line_end_(options.line_end()) {}

  bool has_columns() const override { return true; }

  void begin(std::span<const std::string> fields, Bytes& out) override {
    if (fields.empty()) return;
    Arena arena;
    Pen pen(out);
    for (const std::string& name : fields) write_cell(pen, arena.copy(name));
    end_row(pen);
    for (size_t i = 0; i < fields.size(); ++i) write_cell(pen, arena.copy("---"));
    end_row(pen);
  }

  void encode(Batch& batch, bool /*first*/, Bytes& out) const override {
    if (batch.columns.empty()) return;
    Arena arena;
    Pen pen(out);
    for (const uint32_t row : batch.rows) {
      for (const Column& column : batch.columns) write_cell(pen, column.cells.text(row, arena));
      end_row(pen);
    }
  }

 private:
  // `text` has padding behind it.
  static void write_cell(Pen& pen, std::string_view text) {
    const bool plain = find_padded(text, may_be_markup) >= text.size();
    pen.reserve((plain ? 1 : 5) * text.size() + 3);
    pen.at = copy(pen.at, "| ");
    pen.at = plain ? copy_padded(pen.at, text) : write_escaped(pen.at, text);
    *pen.at++ = ' ';
  }

  void end_row(Pen& pen) const {
    pen.reserve(3);
    pen.at = copy(store(pen.at, '|'), line_end_);
  }

  std::string_view line_end_;
};

}  // namespace

std::unique_ptr<Encoder> make_md_encoder(const EncoderOptions& options) {
  return std::make_unique<MdEncoder>(options);
}

}  // namespace filter
