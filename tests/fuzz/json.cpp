// The first line holds switches, and the rest is a JSON file.

#include "libfilter/formats/json/block_parser.hpp"
#include "libfilter/formats/json/json_source.hpp"
#include "libfilter/formats/json/splitter.hpp"
#include "tests/fuzz/harness.hpp"

namespace filter {
namespace {

struct Parsed {
  std::string records;
  size_t lines = 0;

  bool operator==(const Parsed&) const = default;
};

// As a source does with an input that pauses after `pause` bytes. Returns nothing if any of it is bad.
std::optional<Parsed> parse(std::string_view text, size_t pause, const JsonOptions& options, bool elements) {
  JsonEnvelope envelope(options.path);
  Parsed parsed;
  Batch batch;
  bool good = true;
  const auto take = [&] {
    parsed.records += as_json_lines(batch);
    good = good && batch.rejects.empty();
    batch = {};
  };
  const auto parse_block = [&](Block block, bool last) {
    const size_t size = elements ? envelope.take(block.text, last, block.parts)
                        : last   ? block.text.size()
                                 : whole_json_records(block.text);
    block.text = block.text.substr(0, size);
    text.remove_prefix(size);
    parsed.lines += parse_json_block(block, elements, {Content::string}, batch, take);
    take();
  };
  const bool finished = succeeds([&] {
    parse_block(block_with(text.substr(0, pause)), false);
    parse_block(block_with(text), true);
  });
  return finished && good ? std::optional(parsed) : std::nullopt;
}

}  // namespace

void fuzz(std::string_view input) {
  const Switches switches(input);
  JsonOptions options;
  if (switches.has('a')) options.path.emplace_back("a");
  if (switches.has('b')) options.path.emplace_back("b");
  drain(make_json_source({.paths = {file_with(input)}}, options), check_records);

  const std::string text = std::string(input) + '\n';
  const bool elements = !options.path.empty() || text.starts_with('[');
  require(parse(text, switches.place_in(text), options, elements) == parse(text, 0, options, elements),
          "it makes no difference where a block ends");
}

}  // namespace filter
