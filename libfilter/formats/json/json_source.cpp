#include "libfilter/formats/json/json_source.hpp"

#include <unordered_map>

#include "libfilter/formats/json/block_parser.hpp"
#include "libfilter/formats/json/splitter.hpp"
#include "libfilter/record/dates.hpp"
#include "libfilter/record/reading.hpp"

namespace filter {
namespace {

// Most files have no strings that a sample could settle, and their first records show it.
constexpr size_t glance_size = 32 << 10;

bool needs_sample(const Batch& records) {
  Arena arena;
  for (const Column& column : records.columns) {
    for (const uint32_t row : records.rows) {
      const Value value = column.cells.value(row, arena);
      if (!value.is(Kind::cell)) continue;
      const std::string_view text = trim(value.chars());
      const NumberReadings number = parse_number(text, arena);
      const std::optional<DateText> date = scan_date(text);
      if ((number.has_marks && (number.by_point.is_number() || number.by_comma.is_number())) ||
          (date && date->order_open))
        return true;
    }
  }
  return records.rows.empty();
}

class JsonParser final : public TextParser {
 public:
  JsonParser(const JsonOptions& options, bool elements, std::string_view sample)
      : envelope_(options.path), elements_(elements), strings_(options.reading.style(Content::string)) {
    Batch records = parse_sample(sample.substr(0, glance_size));
    if (sample.size() > glance_size && needs_sample(records)) records = parse_sample(sample);
    // A block with too many holes is passed on in pieces, and all but the first are then parsed in turn.
    usual_lines = std::min(usual_lines, 100'000 / (records.columns.size() + 1) + 1);
    const std::vector<Style> styles = decide_styles(records, options.reading, false);
    for (size_t i = 0; i < styles.size(); ++i) {
      // Strings stay strings; the sample only tells how to read one that is used as a number or a date.
      Style style = styles[i];
      if (style.content != Content::verbatim) style.content = Content::string;
      if (style != strings_) styles_.emplace(records.columns[i].name, style);
    }
  }

  size_t cut(Block& block, Turn& /*turn*/) override {
    if (elements_) return envelope_.take(block.text, block.last, block.parts);
    return block.last ? block.text.size() : whole_json_records(block.text);
  }

  size_t parse(const Block& block, Batch& batch, const std::function<void()>& flush) const override {
    const size_t lines = parse_json_block(block, elements_, strings_, batch, [&] {
      set_styles(batch);
      flush();
    });
    set_styles(batch);
    return lines;
  }

 private:
  Batch parse_sample(std::string_view text) const {
    Block block;
    block.buffer = Buffer::allocate(text.size() + 1);
    block.text = {block.buffer->data(), store(copy(block.buffer->data(), text), '\n')};
    Batch batch;
    std::optional<Batch> first;
    try {
      if (elements_)
        block.text = block.text.substr(0, JsonEnvelope(envelope_).take(block.text, false, block.parts));
      parse_json_block(block, elements_, strings_, batch, [&] {
        if (!first) first = batch;
        batch = {};
      });
    } catch (const Error& error) {
      // Its block will meet it again, and know the place.
      if (error.kind != ErrorClass::parse) throw;
    }
    return first ? *first : batch;
  }

  void set_styles(Batch& batch) const {
    for (Column& column : batch.columns) {
      if (const auto found = styles_.find(column.name); found != styles_.end())
        column.cells.style = found->second;
    }
  }

  JsonEnvelope envelope_;
  bool elements_;
  Style strings_;
  std::unordered_map<std::string, Style> styles_;  // of the fields that differ from that
};

bool starts_with_array(Input& input) {
  for (size_t size = 1;; ++size) {
    const std::string_view start = input.peek(size);
    if (start.size() < size || !is_space(start.back()) || size > 4096) return start.ends_with('[');
  }
}

class JsonSource final : public TextSource {
 public:
  JsonSource(TextOptions text, JsonOptions options)
      : TextSource(std::move(text)), options_(std::move(options)) {}

 private:
  std::unique_ptr<TextParser> begin_file(size_t /*position*/, Input& input, uint64_t& /*line*/) override {
    const bool elements = !options_.path.empty() || starts_with_array(input);
    return std::make_unique<JsonParser>(options_, elements, peek_sample(input));
  }

  JsonOptions options_;
};

}  // namespace

std::unique_ptr<Source> make_json_source(TextOptions text, JsonOptions options) {
  return std::make_unique<JsonSource>(std::move(text), std::move(options));
}

}  // namespace filter
