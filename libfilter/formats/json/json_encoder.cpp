#include "libfilter/formats/json/json_encoder.hpp"

#include "libfilter/record/reading.hpp"

namespace filter {
namespace {

// Digits with at most one point among them, in JSON's grammar: what nearly every plain number is.
inline bool is_short_number(std::string_view text) {
  const auto is_no_digit = [](Sixteen bytes) { return bytes - '0' > 9; };
  if (text.starts_with('-')) text.remove_prefix(1);
  if (text.empty() || text.size() > 16) return false;
  const size_t whole = std::min(first_set(is_no_digit(load<Sixteen>(text.data()))), text.size());
  if (whole == 0 || (whole > 1 && text[0] == '0')) return false;
  if (whole == text.size()) return true;
  return text[whole] == '.' && whole + 1 < text.size() &&
         whole + 1 + first_set(is_no_digit(load<Sixteen>(&text[whole + 1]))) >= text.size();
}

inline void write_string(Pen& pen, std::string_view text) {
  if (find_padded(text, needs_json_escape) < text.size()) {
    pen.reserve(longest_json_string(text));
    pen.at = write_json_string(pen.at, text);
    return;
  }
  *pen.at++ = '"';
  pen.at = copy_padded(pen.at, text);
  *pen.at++ = '"';
}

void write_value(Pen& pen, Value value, Arena& arena) {
  value = as_typed(value, arena);
  const std::string_view text = value.is(Kind::null) ? "null" : text_of(value, arena);
  pen.reserve(text.size() + 2);
  if (value.is(Kind::text) || value.is_moment()) return write_string(pen, text);
  pen.at = copy(pen.at, text);
}

// The cases of write_value() that make up nearly all of a file.
inline void write_cell(Pen& pen, std::string_view text, Style style, Arena& arena) {
  if (text.empty()) return write_value(pen, Value::of_cell(text, style), arena);
  if (style.content == Content::plain_numbers) {
    if (simple_mark(style) == '.' ? is_short_number(text)
                                  : is_short_number(text) && text.find('.') == std::string_view::npos) {
      pen.at = copy_padded(pen.at, text);
      return;
    }
  } else if (style.content < Content::plain_numbers || is_digit(text[0])) {
    return write_string(pen, text);
  }
  write_value(pen, Value::of_cell(text, style), arena);
}

class JsonEncoder final : public Encoder {
 public:
  JsonEncoder(const EncoderOptions& options, bool array) : line_end_(options.line_end()), array_(array) {}

  void begin(std::span<const std::string> /*fields*/, Bytes& out) override {
    if (array_) out.append('[');
  }

  void encode(Batch& batch, bool first, Bytes& out) const override {
    Arena names;
    std::vector<std::string_view> keys;
    for (const Column& column : batch.columns) {
      std::string key = ",";
      append_json_string(key, column.name);
      keys.push_back(names.copy(key + ":"));
    }

    Arena arena;
    Pen pen(out);
    // A few cells picked from long records lie far apart.
    const bool scattered = batch.columns.size() <= 8;
    for (const uint32_t& row : batch.rows) {
      if (scattered && &batch.rows.back() - &row >= 8) {
        for (const Column& column : batch.columns) {
          __builtin_prefetch(column.cells.index + size_t{(&row)[8]} * column.cells.stride);
          __builtin_prefetch(column.cells.raw((&row)[4]).data());
        }
      }
      pen.reserve(8);
      if (array_ && !std::exchange(first, false)) *pen.at++ = ',';
      if (array_) pen.at = copy(pen.at, line_end_);
      const size_t start = pen.position();
      batch.for_each_field(row, [&](uint32_t position) {
        write_member(pen, keys[position], batch.columns[position].cells, row, arena);
      });
      // The first member's comma becomes the brace.
      if (pen.position() == start) ++pen.at;
      out.data()[start] = '{';
      *pen.at++ = '}';
      if (!array_ && line_end_.size() > 1) *pen.at++ = '\r';
      if (!array_) *pen.at++ = '\n';
    }
  }

  void end(bool empty, Bytes& out) const override {
    if (!array_) return;
    if (!empty) out.append(line_end_);
    out.append(']');
    out.append(line_end_);
  }

 private:
  static void write_member(Pen& pen, std::string_view key, const Cells& cells, uint32_t row, Arena& arena) {
    const std::string_view raw = cells.raw(row);
    pen.reserve(key.size() + raw.size() + 8);
    pen.at = copy_padded(pen.at, key);
    if (cells.encoding == Encoding::csv) return write_cell(pen, csv_text(raw, arena), cells.style, arena);
    if (cells.encoding == Encoding::json && !raw.empty()) {
      pen.at = raw[0] == '{' || raw[0] == '[' ? write_minified(pen.at, raw) : copy_padded(pen.at, raw);
      return;
    }
    if (cells.encoding == Encoding::tagged &&
        (load<Tag>(raw.end()) == Tag::real || load<Tag>(raw.end()) == Tag::number)) {
      pen.at = copy_padded(pen.at, raw);
      return;
    }
    const Value value = cells.value(row, arena);
    if (value.is(Kind::cell)) return write_cell(pen, value.chars(), value.style(), arena);
    write_value(pen, value, arena);
  }

  std::string_view line_end_;
  bool array_;
};

}  // namespace

std::unique_ptr<Encoder> make_json_encoder(const EncoderOptions& options, bool array) {
  return std::make_unique<JsonEncoder>(options, array);
}

}  // namespace filter
