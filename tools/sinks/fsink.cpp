#include "libfilter/cli/tool.hpp"
#include "libfilter/formats/open_sink.hpp"

namespace filter {
namespace {

Stages make(const Arguments& arguments) {
  SinkOptions options;
  if (const auto& file = arguments.operands(0, 1); !file.empty()) options.path = file[0];
  options.format = arguments.text("to").value_or("");
  options.byte_order_mark = arguments.has("bom");
  options.header = arguments.text("header").value_or("");
  options.footer = arguments.text("footer").value_or("");
  options.encoder.delimiter = arguments.character("delimiter");
  if (options.encoder.delimiter == '"') fail_usage("the delimiter must differ from the quote");
  if (const auto mark = arguments.choice("decimal-mark", {".", ","}))
    options.encoder.decimal_mark = ".,"[*mark];
  options.encoder.header = !arguments.has("no-header");
  options.encoder.crlf = arguments.has("crlf");
  options.encoder.widths = arguments.text("widths");
  options.encoder.root = arguments.text("root");
  options.encoder.record = arguments.text("record");
  options.by = arguments.fields("by");
  return open_sink(options);
}

}  // namespace

Tool fsink_tool() {
  return {"fsink",
          Role::sink,
          "write records; a file appears whole or not at all",
          "[FILE]",
          "csvsrc orders.csv | fsink orders.jsonl.gz\n"
          "csvsrc orders.csv | fsink --by country 'out/{country}.csv'",
          {
              {"to", 't', "FORMAT", "csv tsv jsonl json xml md table lines fixed rec"},
              {"by", 0, "KEYS", "a file for each key; FILE has each in braces"},
              {"delimiter", 'd', "CHAR", "between the cells of CSV"},
              {"no-header", 0, "", "leave out the names"},
              {"crlf", 0, "", "end lines as Windows does"},
              {"bom", 0, "", "start with a byte order mark, for Excel"},
              {"decimal-mark", 0, "MARK", "write numbers with . or , in CSV"},
              {"widths", 0, "A:N,B:N", "the columns of fixed, in characters"},
              {"root", 0, "NAME", "XML's outer element (default: records)"},
              {"record", 0, "NAME", "XML's element for a record (default: record)"},
              {"header", 0, "TEXT", "a line before everything else"},
              {"footer", 0, "TEXT", "a last line; {count} is the number of records"},
          },
          make};
}

}  // namespace filter
