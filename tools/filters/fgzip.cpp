#include "libfilter/cli/archive_options.hpp"
#include "libfilter/cli/tool.hpp"

namespace filter {

// Its role is a sink's, as what it writes is never the record stream.
Tool fgzip_tool() {
  return {"fgzip",
          Role::sink,
          "compress bytes or records with gzip, on all cores",
          "",
          "fgzip < orders.csv > orders.csv.gz\n"
          "csvsrc orders.csv | fsort price | fgzip -t jsonl > orders.jsonl.gz\n"
          "fgzip -d < orders.csv.gz | less",
          archive_options(),
          [](const Arguments& arguments) { return make_archiver(arguments, Compression::gzip); },
          [](const Arguments& /*any*/) { return true; }};
}

}  // namespace filter
