#include "libfilter/formats/csv/csv_encoder.hpp"

#include <algorithm>

#include "libfilter/record/reading.hpp"

namespace filter {
namespace {

class CsvEncoder final : public Encoder {
 public:
  CsvEncoder(const EncoderOptions& options, char delimiter)
      : options_(options), delimiter_(options.delimiter.value_or(delimiter)) {}

  bool has_columns() const override { return true; }

  void begin(std::span<const std::string> fields, Bytes& out) override {
    if (!options_.header || fields.empty()) return;
    Arena arena;
    Pen pen(out);
    const size_t start = pen.position();
    for (const std::string& name : fields) write_cell(pen, arena.copy(name), fields.size() == 1);
    end_row(pen, start);
  }

  void encode(Batch& batch, bool /*first*/, Bytes& out) const override {
    if (batch.columns.empty()) return;
    const bool alone = batch.columns.size() == 1;
    const std::vector<Piece> pieces = plan(batch);
    const Sixteen delimiter = Sixteen() + static_cast<uint8_t>(delimiter_);
    // With this much room at the start of a row, the short cells in it need not ask.
    const size_t room = pieces.size() * short_cell + 2;
    Arena arena;
    Pen pen(out);
    for (const uint32_t row : batch.rows) {
      pen.reserve(room);
      const size_t start = pen.position();
      char* to = pen.at;
      for (const auto& [cells, run, simple] : pieces) {
        const uint32_t* const entry = cells.index + size_t{row} * cells.stride;
        const char* from = cells.data + entry[0];
        size_t size = entry[std::max(run, 1U)] - entry[0] - 1;
        if (run > 0) {
          if (size >= short_cell) to = with_room(pen, to, size + room);
          to = store(copy_run(to, {from, size}), delimiter[0]);
          continue;
        }
        const bool quoted = cells.quoting == Quoting::loose && size >= 2 && *from == '"';
        const bool is_text =
            cells.encoding == Encoding::csv || load<Tag>(from + size) != Tag::cell_with_century;
        from += quoted ? 1 : 0;
        size -= quoted ? 2 : 0;
        const auto first = load<Sixteen>(from);
        const auto second = load<Sixteen>(from + 16);
        const size_t plain = first_set(is_special(first, delimiter));
        if (simple && is_text && size < short_cell &&
            (plain >= size || (plain == 16 && 16 + first_set(is_special(second, delimiter)) >= size))) {
          store(store(to, first), second);
          to = store(to + size, delimiter[0]);
          continue;
        }
        pen.at = to;
        write_cell(pen,
                   options_.decimal_mark ? with_decimal_mark(cells.value(row, arena), arena)
                                         : cells.text(row, arena),
                   alone);
        to = with_room(pen, pen.at, room);
      }
      pen.at = to;
      end_row(pen, start);
    }
  }

 private:
  // One column to be written cell by cell, or a run of them that can be copied as they stand in their file.
  struct Piece {
    Cells cells;
    uint32_t run;
    bool simple;  // a cell with nothing special in it is written as it is
  };

  static constexpr size_t short_cell = 32;

  static Sixteen is_special(Sixteen bytes, Sixteen delimiter) {
    return std::bit_cast<Sixteen>((bytes == delimiter) | (bytes == '"') | (bytes == '\n') | (bytes == '\r'));
  }

  static char* with_room(Pen& pen, char* to, size_t size) {
    pen.at = to;
    pen.reserve(size);
    return pen.at;
  }

  // In steps long enough that their number is the same for most rows, and so is predicted.
  static char* copy_run(char* to, std::string_view run) {
    size_t done = 0;
    do {
      std::memcpy(to + done, run.data() + done, padding);
    } while ((done += padding) < run.size());
    return to + run.size();
  }

  std::vector<Piece> plan(const Batch& batch) const {
    std::vector<Piece> pieces;
    for (size_t i = 0; i < batch.columns.size(); ++i) {
      const Cells& cells = batch.columns[i].cells;
      // TSV has other rules for quotes, so what is minimal for the scanner need not be so here.
      const bool as_written =
          cells.quoting == Quoting::none || (cells.quoting == Quoting::minimal && delimiter_ != '\t');
      const bool copies = cells.encoding == Encoding::csv && cells.delimiter == delimiter_ && as_written &&
                          !options_.decimal_mark && batch.columns.size() > 1;
      if (copies && i > 0 && pieces.back().run > 0 && batch.columns[i - 1].cells.is_followed_by(cells)) {
        ++pieces.back().run;
      } else {
        pieces.push_back(
            {cells, copies ? 1U : 0U,
             cells.encoding != Encoding::json && !options_.decimal_mark && batch.columns.size() > 1});
      }
    }
    return pieces;
  }

  // Adds a delimiter. `text` has padding behind it.
  void write_cell(Pen& pen, std::string_view text, bool alone) const {
    const auto needs_quotes = [this](Sixteen bytes) {
      return is_special(bytes, Sixteen() + static_cast<uint8_t>(delimiter_));
    };
    // With no delimiter in the file, a reader would take any other for it.
    const auto is_other_delimiter = [](Sixteen bytes) {
      return (bytes == ';') | (bytes == '|') | (bytes == '\t');
    };
    pen.reserve(2 * text.size() + 3);
    const bool quote =
        (find_padded(text, needs_quotes) < text.size() && (delimiter_ != '\t' || tsv_needs_quotes(text))) ||
        (alone && delimiter_ == ',' && find_padded(text, is_other_delimiter) < text.size());
    pen.at = quote ? write_csv_quoted_padded(pen.at, text) : copy_padded(pen.at, text);
    *pen.at++ = delimiter_;
  }

  // In TSV a quote means something only where it opens a cell and its partner ends it, or may be further on.
  static bool tsv_needs_quotes(std::string_view text) {
    if (text.find_first_of("\t\r\n") != std::string_view::npos) return true;
    if (!text.starts_with('"')) return false;
    size_t close = text.find('"', 1);
    while (close != std::string_view::npos && text.substr(close, 2) == "\"\"")
      close = text.find('"', close + 2);
    return close == std::string_view::npos || close + 1 == text.size();
  }

  // Turns the last delimiter into a line end.
  [[gnu::always_inline]] void end_row(Pen& pen, size_t start) const {
    --pen.at;
    const size_t size = pen.position() - start;
    const char first = *(pen.at - size);
    if (static_cast<signed char>(first) <= ' ' || first == delimiter_) [[unlikely]]
      quote_if_blank(pen, size);
    if (options_.crlf) *pen.at++ = '\r';
    *pen.at++ = '\n';
  }

  // A row of nothing but separators and spaces would be read back as no record.
  void quote_if_blank(Pen& pen, size_t size) const {
    std::string_view rest(pen.at - size, size);
    while (!rest.empty() && (rest[0] == delimiter_ || leading_space(rest) > 0))
      rest.remove_prefix(std::max<size_t>(leading_space(rest), 1));
    if (!rest.empty()) return;
    std::string row(pen.at - size, size);
    row.insert(std::min(row.find(delimiter_), row.size()), "\"").insert(0, "\"");
    pen.reserve(4);
    pen.at = copy(pen.at - size, row);
  }

  std::string_view with_decimal_mark(Value value, Arena& arena) const {
    const Value typed = as_typed(value, arena);
    if (!typed.is_number() && !typed.is(Kind::spelled)) return text_of(value, arena);
    std::string text(text_of(typed, arena));
    std::ranges::replace(text, '.', *options_.decimal_mark);
    return arena.copy(text);
  }

  EncoderOptions options_;
  char delimiter_;
};

}  // namespace

std::unique_ptr<Encoder> make_csv_encoder(const EncoderOptions& options, char delimiter) {
  return std::make_unique<CsvEncoder>(options, delimiter);
}

}  // namespace filter
