#include "libfilter/formats/xml/xml_encoder.hpp"

#include "libfilter/base/limits.hpp"
#include "libfilter/base/unicode.hpp"
#include "libfilter/formats/xml/layout.hpp"
#include "libfilter/formats/xml/names.hpp"

namespace filter {
namespace {

// 0xEF begins U+FFFE and U+FFFF.
constexpr auto is_special = [](Sixteen bytes) {
  return (bytes < 0x20) | (bytes == '<') | (bytes == '>') | (bytes == '&') | (bytes == 0xEF);
};

// Each of these returns false at a character that XML cannot hold. Names and text have padding behind them.
class ElementWriter {
 public:
  explicit ElementWriter(Bytes& out) : pen(out) {}

  bool write_field(std::string_view name, const Cells& cells, uint32_t row) {
    if (cells.encoding == Encoding::csv) return write_text(name, cells.text(row, arena));
    const Value value = cells.value(row, arena);
    return value.is(Kind::nested) ? write_value(name, value, 0) : write_text(name, cells.text(row, arena));
  }

  void write(std::string_view text) {
    pen.reserve(text.size());
    pen.at = copy_padded(pen.at, text);
  }

  Pen pen;
  Arena arena;

 private:
  bool write_value(std::string_view name, Value value, size_t depth) {
    if (!value.is(Kind::nested)) return write_text(name, text_of(value, arena));
    if (depth > limits::nesting)
      fail(ErrorClass::system, "a value is nested over {} deep, which is the limit", limits::nesting);
    JsonItems items(value, arena);
    bool good = true;
    if (items.is_object()) write_tag("<", name, ">");
    while (good && items.next()) {
      if (items.is_object()) {
        good = write_value(arena.copy(escape_xml_name(items.key())), items.value(), depth + 1);
      } else if (items.token().starts_with('[')) {
        // Repeated alone, the elements of a list in a list would run together.
        write_tag("<", name, ">");
        good = write_value(arena.copy("value"), items.value(), depth + 1);
        write_tag("</", name, ">");
      } else {
        good = write_value(name, items.value(), depth + 1);
      }
    }
    if (items.is_object()) write_tag("</", name, ">");
    return good;
  }

  bool write_text(std::string_view name, std::string_view text) {
    if (text.empty()) {
      write_tag("<", name, "/>");
    } else if (find_padded(text, is_special) >= text.size()) {
      write_tag("<", name, ">");
      write(text);
      write_tag("</", name, ">");
    } else {
      write_tag("<", name, without_layout(text).size() == text.size() ? ">" : R"( xml:space="preserve">)");
      if (!write_escaped(text)) return false;
      write_tag("</", name, ">");
    }
    return true;
  }

  bool write_escaped(std::string_view text) {
    for (size_t plain = 0; (plain = find_padded(text, is_special)) < text.size();
         text.remove_prefix(plain + 1)) {
      write(text.substr(0, plain));
      pen.reserve(5);
      switch (const char c = text[plain]) {
        case '<': pen.at = copy(pen.at, "&lt;"); break;
        case '>': pen.at = copy(pen.at, "&gt;"); break;
        case '&': pen.at = copy(pen.at, "&amp;"); break;
        // A parser would turn it into a line feed.
        case '\r': pen.at = copy(pen.at, "&#13;"); break;
        case '\xEF':
          if (text.substr(plain, 3) == "\uFFFE" || text.substr(plain, 3) == "\uFFFF") return false;
          [[fallthrough]];
        case '\t':
        case '\n': *pen.at++ = c; break;
        default: return false;
      }
    }
    write(text);
    return true;
  }

  [[gnu::always_inline]] void write_tag(std::string_view before, std::string_view name,
                                        std::string_view after) {
    pen.reserve(before.size() + name.size() + after.size());
    pen.at = copy(copy_padded(copy(pen.at, before), name), after);
  }
};

std::string checked_name(std::string_view option, const std::string& name) {
  if (escape_xml_name(name) != name)
    fail_usage("--{} {} is no name for an element; use letters, digits and _", option, in_quotes(name));
  return name;
}

class XmlEncoder final : public Encoder {
 public:
  explicit XmlEncoder(const EncoderOptions& options)
      : root_(checked_name("root", options.root.value_or("records"))),
        record_(checked_name("record", options.record.value_or("record"))),
        line_end_(options.line_end()) {}

  void begin(std::span<const std::string> /*fields*/, Bytes& out) override {
    // The declaration may only come first, so after a --header there is none.
    if (out.size() == 0 || out.view() == "\uFEFF")
      out.append(fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>{})", line_end_));
    out.append(fmt::format("<{}>{}", root_, line_end_));
  }

  void encode(Batch& batch, bool /*first*/, Bytes& out) const override {
    ElementWriter writer(out);
    std::vector<std::string_view> names;
    names.reserve(batch.columns.size());
    for (const Column& column : batch.columns)
      names.push_back(writer.arena.copy(escape_xml_name(column.name)));
    const std::string_view open = writer.arena.copy(fmt::format("  <{}>", record_));
    const std::string_view close = writer.arena.copy(fmt::format("</{}>{}", record_, line_end_));

    for (const uint32_t row : batch.rows) {
      const size_t start = writer.pen.position();
      const Column* bad = nullptr;
      writer.write(open);
      batch.for_each_field(row, [&](uint32_t position) {
        const Column& column = batch.columns[position];
        if (bad == nullptr && !writer.write_field(names[position], column.cells, row)) bad = &column;
      });
      writer.write(close);
      if (bad == nullptr) continue;
      writer.pen.at = out.data() + start;
      batch.reject(
          row, ErrorClass::constraint,
          fmt::format("{} is {}, which has a character that XML cannot hold; replace it with fmap, or set "
                      "such records aside with --rejects FILE",
                      printable(bad->name), in_quotes(bad->cells.text(row, writer.arena))));
    }
  }

  void end(bool /*empty*/, Bytes& out) const override {
    out.append(fmt::format("</{}>{}", root_, line_end_));
  }

 private:
  std::string root_;
  std::string record_;
  std::string_view line_end_;
};

}  // namespace

std::unique_ptr<Encoder> make_xml_encoder(const EncoderOptions& options) {
  return std::make_unique<XmlEncoder>(options);
}

}  // namespace filter
