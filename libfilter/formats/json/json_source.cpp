#include "libfilter/formats/json/json_source.hpp"

#include "libfilter/formats/json/block_parser.hpp"
#include "libfilter/formats/json/splitter.hpp"

namespace filter {
namespace {

class JsonParser final : public TextParser {
 public:
  JsonParser(const JsonOptions& options, bool elements)
      : envelope_(options.path), elements_(elements), strings_(options.reading.style(Content::string)) {}

  size_t cut(Block& block, Turn& /*turn*/) override {
    if (elements_) return envelope_.take(block.text, block.last, block.parts);
    return block.last ? block.text.size() : whole_json_records(block.text);
  }

  size_t parse(const Block& block, Batch& batch, const std::function<void()>& flush) const override {
    return parse_json_block(block, elements_, strings_, batch, flush);
  }

 private:
  JsonEnvelope envelope_;
  bool elements_;
  Style strings_;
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
    return std::make_unique<JsonParser>(options_, !options_.path.empty() || starts_with_array(input));
  }

  JsonOptions options_;
};

}  // namespace

std::unique_ptr<Source> make_json_source(TextOptions text, JsonOptions options) {
  return std::make_unique<JsonSource>(std::move(text), std::move(options));
}

}  // namespace filter
