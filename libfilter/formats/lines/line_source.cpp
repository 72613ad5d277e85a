#include "libfilter/formats/lines/line_source.hpp"

#include "libfilter/base/lines.hpp"
#include "libfilter/base/unicode.hpp"
#include "libfilter/formats/lines/line_splitter.hpp"
#include "libfilter/record/builder.hpp"

namespace filter {
namespace {

// Null for plain lines.
std::unique_ptr<LineSplitter> make_splitter(const LineOptions& options) {
  if (options.regex) return make_regex_splitter(*options.regex);
  return options.widths.empty() ? nullptr : make_width_splitter(options.widths);
}

// Makes batches whose cells stay where they are in a block.
class CellIndexer {
 public:
  CellIndexer(const Block& block, size_t width) : block_(block), quoted_(width) {}

  void add(std::span<const std::string_view> cells, size_t line) {
    char* to = index_.reserve(cells.size() * 2 * sizeof(uint32_t));
    for (size_t i = 0; i < cells.size(); ++i) {
      const auto begin = static_cast<uint32_t>(cells[i].data() - block_.text.data());
      to = store(store(to, begin), static_cast<uint32_t>(begin + cells[i].size() + 1));
      if (cells[i].starts_with('"')) quoted_[i] = true;
    }
    index_.advance_to(to);
    if (line != rows_) {
      while (lines_.size() < rows_) lines_.push_back(lines_.size());
      lines_.push_back(line);
    }
    ++rows_;
  }

  uint32_t rows() const { return rows_; }
  bool is_full() const { return index_.size() >= usual_size; }

  void finish(Batch& batch, const std::vector<std::string>& names, const std::vector<Style>& styles) {
    batch.select_all(std::exchange(rows_, 0));
    batch.origin.of_row = std::exchange(lines_, {});
    batch.buffers = {block_.buffer, index_.buffer()};
    for (size_t i = 0; i < names.size(); ++i) {
      const Cells cells = {.data = block_.text.data(),
                           .index = reinterpret_cast<const uint32_t*>(index_.data()) + 2 * i,
                           .stride = static_cast<uint32_t>(2 * names.size()),
                           .encoding = Encoding::csv,
                           .quoting = Quoting::loose,
                           .delimiter = ',',
                           .style = styles[i]};
      batch.columns.push_back({names[i], quoted_[i] ? copied(cells, batch) : cells});
    }
  }

  void restart() { index_ = Bytes(usual_size); }

 private:
  static constexpr size_t usual_size = 1000 << 10;

  // In place, a cell that starts with a quote would pass for a quoted one.
  static Cells copied(const Cells& cells, Batch& batch) {
    ColumnBuilder column(batch.row_count);
    for (const uint32_t row : batch.rows) column.set(row, Value::of_cell(cells.raw(row), cells.style));
    return column.finish(batch);
  }

  const Block& block_;
  Bytes index_{usual_size};
  std::vector<bool> quoted_;
  std::vector<uint64_t> lines_;  // empty while row N is on line N
  uint32_t rows_ = 0;
};

class LineParser final : public TextParser {
 public:
  LineParser(const LineOptions& options, std::vector<std::string> names, Style style)
      : options_(options), names_(std::move(names)), styles_(names_.size(), style) {}

  void take_styles_from(std::string_view lines) {
    Batch sample;
    std::optional<Batch> first;
    parse({.buffer = nullptr, .text = lines, .parts = {}}, sample, [&] {
      if (!first) first = sample;
      sample = {};
    });
    styles_ = decide_styles(first ? *first : sample, options_.reading, false);
  }

  size_t cut(Block& block, Turn& /*turn*/) override {
    return block.last ? block.text.size() : whole_lines(block.text);
  }

  size_t parse(const Block& block, Batch& batch, const std::function<void()>& flush) const override {
    // One for each block, as threads cannot share a regex.
    const std::unique_ptr<LineSplitter> splitter = make_splitter(options_);
    const bool check_encoding = !is_valid_utf8(block.text);
    std::vector<std::string_view> cells(names_.size());
    CellIndexer records(block, cells.size());
    const auto finish = [&] {
      records.finish(batch, names_, styles_);
      batch.dress = splitter ? Dress::csv : Dress::lines;
    };

    size_t number = 0;
    for (std::string_view rest = block.text; !rest.empty(); ++number) {
      const std::string_view line = take_line(rest);
      if (!options_.comment.empty() && line.starts_with(options_.comment)) continue;
      if (splitter && trim(line).empty()) continue;
      cells[0] = line;
      if (check_encoding && !is_valid_utf8(line)) {
        reject_text(batch, records.rows(), number, line, describe_bad_encoding(line));
      } else if (splitter && !splitter->split(line, cells)) {
        reject_text(batch, records.rows(), number, line, splitter->describe_misfit(line));
      } else {
        records.add(cells, number);
      }
      if (records.is_full() || batch.rejects.size() >= most_rejects) {
        finish();
        flush();
        records.restart();
      }
    }
    finish();
    return number;
  }

 private:
  static constexpr size_t most_rejects = 8192;

  static std::string_view take_line(std::string_view& rest) {
    const std::string_view line =
        rest.substr(0, find_padded(rest, [](Sixteen bytes) { return (bytes == '\n') | (bytes == '\r'); }));
    rest.remove_prefix(line.size());
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : std::min<size_t>(rest.size(), 1));
    return line;
  }

  const LineOptions& options_;
  std::vector<std::string> names_;
  std::vector<Style> styles_;
};

class LineSource final : public TextSource {
 public:
  LineSource(TextOptions text, LineOptions options)
      : TextSource(std::move(text)), options_(std::move(options)), splitter_(make_splitter(options_)) {
    Batch fields;
    fields.conform(splitter_ ? splitter_->names : std::vector<std::string>{"line"});
    for (const Field& field : options_.reading.verbatim) field.require(fields);
    names_ = fields.names();
  }

 private:
  std::unique_ptr<TextParser> begin_file(size_t /*position*/, Input& input, uint64_t& /*line*/) override {
    // A blank line is empty text rather than null, so that conditions on it work as they do in grep.
    const Content content = options_.reading.verbatim.empty() ? Content::string : Content::verbatim;
    auto parser = std::make_unique<LineParser>(options_, names_, options_.reading.style(content));
    if (splitter_) parser->take_styles_from(sample_lines(input));
    return parser;
  }

  std::string_view sample_lines(Input& input) const {
    const size_t size = peek_sample(input).size();
    const bool whole = input.exhausted() && input.peek(size + 1).size() == size;
    const std::string_view sample = input.peek(size);
    return sample.substr(0,
                         whole ? without_last_lines(sample, text_options().skip_last) : whole_lines(sample));
  }

  LineOptions options_;
  std::unique_ptr<LineSplitter> splitter_;
  std::vector<std::string> names_;
};

}  // namespace

std::unique_ptr<Source> make_line_source(TextOptions text, LineOptions options) {
  return std::make_unique<LineSource>(std::move(text), std::move(options));
}

}  // namespace filter
