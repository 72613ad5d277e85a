#include "libfilter/formats/lines/line_encoders.hpp"

#include <algorithm>

#include "libfilter/formats/lines/widths.hpp"
#include "libfilter/record/field.hpp"
#include "libfilter/record/reading.hpp"

namespace filter {
namespace {

// `text` has padding behind it.
bool has_line_break(std::string_view text) {
  return find_padded(text, [](Sixteen bytes) { return (bytes == '\n') | (bytes == '\r'); }) < text.size();
}

void reject_line_break(Batch& batch, uint32_t row, std::string_view name, std::string_view text) {
  batch.reject(
      row, ErrorClass::constraint,
      fmt::format("{} is {}, whose line break would end the record; replace it with fmap, write CSV, "
                  "or set such records aside with --rejects FILE",
                  printable(name), in_quotes(text)));
}

class LineEncoder final : public Encoder {
 public:
  explicit LineEncoder(const EncoderOptions& options) : crlf_(options.crlf) {}

  void encode(Batch& batch, bool /*first*/, Bytes& out) const override {
    Arena arena;
    Pen pen(out);
    for (const uint32_t row : batch.rows) {
      const Column* const column = only_field(batch, row);
      const std::string_view text = column == nullptr ? arena.copy("") : column->cells.text(row, arena);
      if (column != nullptr && has_line_break(text)) {
        reject_line_break(batch, row, column->name, text);
        continue;
      }
      pen.reserve(text.size() + 2);
      pen.at = copy_padded(pen.at, text);
      if (crlf_) *pen.at++ = '\r';
      *pen.at++ = '\n';
    }
  }

 private:
  static const Column* only_field(const Batch& batch, uint32_t row) {
    const Column* only = nullptr;
    batch.for_each_field(row, [&](uint32_t position) {
      if (only != nullptr) {
        fail_usage(
            "a line holds one field, and there are both {} and {}; choose one with fcut, or give -t tsv "
            "--no-header",
            in_quotes(only->name), in_quotes(batch.columns[position].name));
      }
      only = &batch.columns[position];
    });
    return only;
  }

  bool crlf_;
};

class FixedEncoder final : public Encoder {
 public:
  explicit FixedEncoder(const EncoderOptions& options) : line_end_(options.line_end()) {
    if (!options.widths) fail_usage("fixed needs --widths, such as --widths isin:12,qty:3");
    widths_ = parse_widths(*options.widths);
  }

  bool has_columns() const override { return true; }

  void begin(std::span<const std::string> fields, Bytes& /*out*/) override {
    if (fields.empty()) return;
    Batch batch;
    batch.conform(fields);
    size_t next = 0;
    for (const Width& width : widths_) {
      positions_.push_back(width.gap ? none : position_of(width, next++, batch));
    }
    for (uint32_t position = 0; position < fields.size(); ++position) {
      if (std::ranges::find(positions_, position) == positions_.end())
        fail_usage("--widths has none for {}; add it, or drop the field with fcut -x",
                   in_quotes(fields[position]));
    }
  }

  void encode(Batch& batch, bool /*first*/, Bytes& out) const override {
    Arena arena;
    for (const uint32_t row : batch.rows) {
      const size_t start = out.size();
      if (!write_record(batch, row, out, arena)) out.truncate(start);
    }
  }

 private:
  static constexpr uint32_t none = UINT32_MAX;

  static uint32_t position_of(const Width& width, size_t place, const Batch& batch) {
    if (width.name.empty()) {
      if (place >= batch.columns.size())
        fail_usage("--widths has more widths than the {} fields", batch.columns.size());
      return static_cast<uint32_t>(place);
    }
    const Field field(width.name);
    const std::vector<uint32_t> found = field.positions(batch);
    if (found.empty()) field.fail_unknown(batch.names());
    return found[0];
  }

  // By the column's sample, so that 007 lines up with its neighbours.
  static bool goes_right(Value value) {
    if (!value.is(Kind::cell)) return value.is_number() || value.is(Kind::spelled);
    return value.style().content == Content::plain_numbers || value.style().content == Content::numbers;
  }

  bool write_record(Batch& batch, uint32_t row, Bytes& out, Arena& arena) const {
    for (size_t i = 0; i < positions_.size(); ++i) {
      const size_t width = widths_[i].characters;
      if (positions_[i] == none) {
        out.append(width, ' ');
        continue;
      }
      const auto& [name, cells] = batch.columns[positions_[i]];
      const std::string_view text = cells.text(row, arena);
      if (has_line_break(text)) {
        reject_line_break(batch, row, name, text);
        return false;
      }
      const bool ascii = find_padded(text, [](Sixteen bytes) { return bytes >= 0x80; }) >= text.size();
      const size_t size = ascii ? text.size() : count_characters(text);
      if (size > width) {
        batch.reject(
            row, ErrorClass::constraint,
            fmt::format("{} is {}, which has {} characters where {} fit; widen it in --widths, or set "
                        "such records aside with --rejects FILE",
                        printable(name), in_quotes(text), size, width));
        return false;
      }
      const size_t start = out.size();
      out.append(text.size() + width - size, ' ');
      copy(out.data() + start + (goes_right(cells.value(row, arena)) ? width - size : 0), text);
    }
    out.append(line_end_);
    return true;
  }

  std::string_view line_end_;
  std::vector<Width> widths_;
  std::vector<uint32_t> positions_;  // of each width's column
};

}  // namespace

std::unique_ptr<Encoder> make_line_encoder(const EncoderOptions& options) {
  return std::make_unique<LineEncoder>(options);
}

std::unique_ptr<Encoder> make_fixed_encoder(const EncoderOptions& options) {
  return std::make_unique<FixedEncoder>(options);
}

}  // namespace filter
