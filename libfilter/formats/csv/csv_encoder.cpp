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
    std::vector<std::string_view> texts;
    size_t size = 0;
    for (const std::string& name : fields)
      size += texts.emplace_back(spelled(arena.copy(name), fields.size() == 1, arena)).size();
    write_rows(texts, std::vector<Piece>(fields.size()), size, out);
  }

  // The texts of some rows are found column by column, and then joined: short loops run much the quicker.
  void encode(Batch& batch, bool /*first*/, Bytes& out) const override {
    if (batch.columns.empty()) return;
    const std::vector<Piece> pieces = plan(batch);
    const size_t step = std::max<size_t>(1024 / pieces.size(), 16);
    std::vector<std::string_view> texts;
    Arena arena;
    for (size_t done = 0; done < batch.rows.size(); done += step, arena.clear()) {
      const auto rows = std::span(batch.rows).subspan(done, std::min(step, batch.rows.size() - done));
      texts.resize(rows.size() * pieces.size());
      size_t size = 0;
      for (size_t i = 0; i < pieces.size(); ++i)
        size += find_texts(pieces[i], rows, {&texts[i], pieces.size()}, batch.columns.size() == 1, arena);
      write_rows(texts, pieces, size, out);
    }
  }

 private:
  enum class Way : uint8_t {
    copied,   // as the cells stand
    bare,     // likewise, if a cell has no quotes around it
    checked,  // likewise, if a cell has nothing special in it
    spelled,
  };

  // A column, or a run of them that can be copied as they stand in their file.
  struct Piece {
    Cells cells;
    uint32_t count = 1;
    Way way = Way::spelled;
  };

  struct Places {
    std::string_view* first;
    size_t stride;
  };

  // Returns their size.
  size_t find_texts(const Piece& piece, std::span<const uint32_t> rows, Places places, bool alone,
                    Arena& arena) const {
    // Copies, which the compiler can keep in registers across the stores.
    const CellRun run = {piece.cells, piece.count};
    const char delimiter = delimiter_;
    const auto find_each = [&](auto text_of_row) {
      size_t size = 0;
      std::string_view* place = places.first;
      for (const uint32_t row : rows) {
        const std::string_view text = text_of_row(row);
        __builtin_prefetch(text.data());
        __builtin_prefetch(run.entries(row + 64));
        *place = text;
        place += places.stride;
        size += text.size();
      }
      return size;
    };
    const auto spell = [&](uint32_t row) __attribute__((noinline)) {
      return spelled(options_.decimal_mark ? with_decimal_mark(piece.cells.value(row, arena), arena)
                                           : piece.cells.text(row, arena),
                     alone, arena);
    };
    if (piece.way == Way::spelled) return find_each(spell);
    if (piece.way == Way::copied)
      return find_each([&](uint32_t row) {
        return std::string_view(run.first.data + *run.entries(row), run.size(row) - 1);
      });
    if (piece.way == Way::bare) {
      return find_each([&](uint32_t row) {
        const std::string_view text = run.first.raw(row);
        return *text.data() != '"' ? text : spell(row);
      });
    }
    return find_each([&](uint32_t row) {
      std::string_view text = run.first.raw(row);
      if (run.first.quoting == Quoting::loose && text.size() >= 2 && text[0] == '"')
        text = {text.begin() + 1, text.end() - 1};
      const bool is_text =
          run.first.encoding == Encoding::csv || load<Tag>(text.end()) != Tag::cell_with_century;
      const size_t plain =
          find_padded(text, [delimiter](Sixteen bytes) { return needs_csv_quotes(bytes, delimiter); });
      return is_text && plain >= text.size() ? text : spell(row);
    });
  }

  // `texts` are row by row, have padding behind them, and are `size` bytes together.
  void write_rows(std::span<const std::string_view> texts, std::span<const Piece> pieces, size_t size,
                  Bytes& out) const {
    const char delimiter = delimiter_;
    const bool crlf = options_.crlf;
    char* to = out.reserve(size + 4 * texts.size());
    for (auto next = texts.begin(); next != texts.end();) {
      char* const start = to;
      for (const Piece& piece : pieces) {
        const std::string_view text = *next++;
        to = store(piece.count > 2 ? copy_long_padded(to, text) : copy_padded(to, text), delimiter);
      }
      --to;
      if (static_cast<signed char>(*start) <= ' ' || *start == delimiter) [[unlikely]]
        to = quote_if_blank(start, to);
      to = store(crlf ? store(to, '\r') : to, '\n');
    }
    out.advance_to(to);
  }

  // One look at all the cells of a run is quicker than one at each, where they lie in the order of the rows.
  Way way_for(const CellRun& run, std::span<const uint32_t> rows) const {
    const Cells& first = run.first;
    if (first.encoding == Encoding::json) return Way::spelled;
    if (rows.empty() || (run.count == 1 && first.stride != 1) || first.quoting == Quoting::loose)
      return Way::checked;
    const std::string_view all(first.raw(rows.front()).data(),
                               first.data + run.entries(rows.back())[run.count]);
    if (first.encoding == Encoding::csv)
      return all.find(delimiter_) == std::string_view::npos ? Way::bare : Way::checked;
    const auto is_special = [delimiter = delimiter_](Sixteen bytes) {
      return needs_csv_quotes(bytes, delimiter) |
             std::bit_cast<Sixteen>(bytes == static_cast<uint8_t>(Tag::cell_with_century));
    };
    return find_padded(all, is_special) >= all.size() ? Way::copied : Way::checked;
  }

  std::vector<Piece> plan(const Batch& batch) const {
    const bool may_copy = !options_.decimal_mark && batch.columns.size() > 1;
    std::vector<Piece> pieces;
    auto column = batch.columns.begin();
    for (const CellRun& run : runs_of(batch.columns)) {
      const Cells& first = run.first;
      // TSV has other rules for quotes, so what is minimal for the scanner need not be so here.
      const bool as_written =
          first.quoting == Quoting::none || (first.quoting == Quoting::minimal && delimiter_ != '\t');
      if (may_copy && first.encoding == Encoding::csv && first.delimiter == delimiter_ && as_written) {
        pieces.push_back({first, run.count, Way::copied});
        column += run.count;
        continue;
      }
      const Way way = may_copy ? way_for(run, batch.rows) : Way::spelled;
      for (uint32_t i = 0; i < run.count; ++i) pieces.push_back({column++->cells, 1, way});
    }
    return pieces;
  }

  // With quotes, if it needs them. Both have padding behind them.
  std::string_view spelled(std::string_view text, bool alone, Arena& arena) const {
    const auto needs_quotes = [this](Sixteen bytes) { return needs_csv_quotes(bytes, delimiter_); };
    // With no delimiter in the file, a reader would take any other for it.
    const auto is_other_delimiter = [](Sixteen bytes) {
      return (bytes == ';') | (bytes == '|') | (bytes == '\t');
    };
    const bool quote =
        (find_padded(text, needs_quotes) < text.size() && (delimiter_ != '\t' || tsv_needs_quotes(text))) ||
        (alone && delimiter_ == ',' && find_padded(text, is_other_delimiter) < text.size());
    if (!quote) return text;
    // The gap keeps it clear of what is read behind a text in the same arena.
    char* const start = arena.allocate(padding + 2 * text.size() + 2) + padding;
    return {start, write_csv_quoted_padded(start, text)};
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

  // A row of nothing but separators and spaces would be read back as no record. Returns its new end.
  char* quote_if_blank(char* start, char* end) const {
    std::string_view rest(start, end);
    while (!rest.empty() && (rest[0] == delimiter_ || leading_space(rest) > 0))
      rest.remove_prefix(std::max<size_t>(leading_space(rest), 1));
    if (!rest.empty()) return end;
    std::string row(start, end);
    row.insert(std::min(row.find(delimiter_), row.size()), "\"").insert(0, "\"");
    return copy(start, row);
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
