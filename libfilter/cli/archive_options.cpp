#include "libfilter/cli/archive_options.hpp"

#include <array>

#include "libfilter/stages/archive.hpp"

namespace filter {
namespace {

constexpr std::array levels = {
    Option{"fast", '1', "", "compress fastest; -2 to -8 lie in between"},
    Option{"level-2", '2'},
    Option{"level-3", '3'},
    Option{"level-4", '4'},
    Option{"level-5", '5'},
    Option{"level-6", '6'},
    Option{"level-7", '7'},
    Option{"level-8", '8'},
    Option{"best", '9', "", "compress smallest"},
};

}  // namespace

std::vector<Option> archive_options() {
  std::vector<Option> options = {
      {"decompress", 'd', "", "unpack"},
      {"to", 't', "FORMAT", "for records: csv tsv jsonl json xml md lines rec"},
  };
  options.insert(options.end(), levels.begin(), levels.end());
  return options;
}

Stages make_archiver(const Arguments& arguments, Compression compression) {
  if (!arguments.operands().empty()) fail_usage("this takes no file names; give < FILE and > FILE");
  arguments.exclusive({"decompress", "to"});
  int level = 0;
  for (const Option& option : levels) {
    if (!arguments.has(option.name)) continue;
    // Also what zstd's -19 comes to.
    if (level != 0) fail_usage("give one level, from -1 to -9");
    level = option.letter - '0';
  }
  if (arguments.has("decompress")) return make_unpacker(compression);
  return make_packer(compression, level, arguments.text("to").value_or(""));
}

}  // namespace filter
