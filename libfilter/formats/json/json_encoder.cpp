#include "libfilter/formats/json/json_encoder.hpp"

#include "libfilter/record/reading.hpp"

namespace filter {
namespace {

// Digits with at most one point among them, in JSON's grammar: what nearly every plain number is.
inline bool is_short_number(std::string_view text, bool with_point) {
  if (text.starts_with('-')) text.remove_prefix(1);
  if (text.size() - 1 >= 16) return false;
  const auto bytes = load<Sixteen>(text.data());
  const uint32_t all = (1U << text.size()) - 1;
  const uint32_t others = lane_bits(bytes - '0' > 9) & all;
  const uint32_t inner_points = with_point ? lane_bits(bytes == '.') & all >> 1 & ~1U : 0;
  const uint32_t leading_zero = lane_bits(bytes == '0') & (all & ~others) >> 1 & 1;
  return ((others & ~inner_points) | (others & (others - 1)) | leading_zero) == 0;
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
    if (is_short_number(text, simple_mark(style) == '.')) {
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
    std::vector<Member> members;
    members.reserve(batch.columns.size());
    for (const Column& column : batch.columns) members.emplace_back(column, names);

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
      if (batch.shapes.vary()) {
        for (const uint32_t position : batch.shapes.list_of(row))
          write_member(pen, members[position], row, arena);
      } else {
        write_members(pen, members, row, arena);
      }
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
  struct Member {
    Member(const Column& column, Arena& names) : cells(column.cells) {
      std::string text = ",";
      append_json_string(text, column.name);
      key = names.copy(text + ":");
      if (cells.encoding != Encoding::csv || key.size() > short_text) return;
      const Content content = cells.style.content;
      if (content != Content::plain_numbers) {
        usual = content < Content::plain_numbers ? Usual::text : Usual::text_from_a_digit;
      } else if (simple_mark(cells.style) == '.') {
        usual = Usual::number;
      }
    }

    // What a short cell is, if nothing in it needs care.
    enum class Usual : uint8_t { unknown, number, text, text_from_a_digit };

    Cells cells;
    std::string_view key;  // with the comma before it and the colon
    Usual usual = Usual::unknown;
  };

  static constexpr size_t short_text = 32;

  // As write_member() for each, but with the usual cells of a CSV file moved in a few fixed steps.
  static void write_members(Pen& pen, std::span<const Member> members, uint32_t row, Arena& arena) {
    const size_t room = members.size() * (2 * short_text + 2) + 8;
    pen.reserve(room);
    char* to = pen.at;
    for (const Member& member : members) {
      const std::string_view raw = member.cells.raw(row);
      const auto first = load<Sixteen>(raw.data());
      const auto second = load<Sixteen>(raw.data() + 16);
      std::memcpy(to, member.key.data(), short_text);
      char* const value = to + std::min(member.key.size(), short_text);
      if (member.usual == Member::Usual::number) {
        if (is_short_number(raw, true)) {
          store(store(value, first), second);
          to = value + raw.size();
          continue;
        }
      } else if (member.usual != Member::Usual::unknown && raw.size() - 1 < short_text) {
        const uint64_t escapes = lane_bits(needs_json_escape(first)) | lane_bits(needs_json_escape(second))
                                                                           << 16;
        if (escapes << (64 - raw.size()) == 0 && (member.usual == Member::Usual::text || is_digit(raw[0]))) {
          store(store(store(value, '"'), first), second);
          to = store(value + 1 + raw.size(), '"');
          continue;
        }
      }
      pen.at = to;
      write_member(pen, member, row, arena);
      pen.reserve(room);
      to = pen.at;
    }
    pen.at = to;
  }

  static void write_member(Pen& pen, const Member& member, uint32_t row, Arena& arena) {
    const Cells& cells = member.cells;
    const std::string_view key = member.key;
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
