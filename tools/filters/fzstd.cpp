#include "libfilter/cli/archive_options.hpp"
#include "libfilter/cli/tool.hpp"

namespace filter {

// Its role is a sink's, as what it writes is never the record stream.
Tool fzstd_tool() {
  return {"fzstd",
          Role::sink,
          "compress bytes or records with zstd, on all cores",
          "",
          "fzstd < orders.csv > orders.csv.zst\n"
          "csvsrc orders.csv | fsort price | fzstd -t jsonl > orders.jsonl.zst\n"
          "fzstd -d < orders.csv.zst | less",
          archive_options(),
          [](const Arguments& arguments) { return make_archiver(arguments, Compression::zstd); },
          [](const Arguments& /*any*/) { return true; }};
}

}  // namespace filter
