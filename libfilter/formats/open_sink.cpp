#include "libfilter/formats/open_sink.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "libfilter/base/suggest.hpp"
#include "libfilter/base/unicode.hpp"
#include "libfilter/formats/csv/csv_encoder.hpp"
#include "libfilter/formats/field_gatherer.hpp"
#include "libfilter/formats/file_sink.hpp"
#include "libfilter/formats/json/json_encoder.hpp"
#include "libfilter/formats/rec/rec_encoder.hpp"
#include "libfilter/formats/table/table.hpp"
#include "libfilter/io/output.hpp"

namespace filter {
namespace {

struct Format {
  std::string_view name;
  std::string_view other_name;
  std::unique_ptr<Encoder> (*make)(const EncoderOptions&);
};

constexpr std::array formats = {
    Format{"csv", "", [](const EncoderOptions& options) { return make_csv_encoder(options, ','); }},
    Format{"tsv", "tab", [](const EncoderOptions& options) { return make_csv_encoder(options, '\t'); }},
    Format{"jsonl", "ndjson",
           [](const EncoderOptions& options) { return make_json_encoder(options, false); }},
    Format{"json", "", [](const EncoderOptions& options) { return make_json_encoder(options, true); }},
    Format{"table", "", make_table_encoder},
    Format{"rec", "", [](const EncoderOptions& /*none apply*/) { return make_rec_encoder(); }},
};

const Format* find_format(std::string_view name) {
  const std::string wanted = folded(name);
  const auto* const found = std::ranges::find_if(
      formats, [&](const Format& format) { return format.name == wanted || format.other_name == wanted; });
  return found == formats.end() || wanted.empty() ? nullptr : found;
}

// Settles the compression too. Null leaves the choice to the records.
const Format* choose_format(SinkOptions& options) {
  const std::string file = options.path == "-" ? standard_output_name() : options.path;
  std::string_view name = file;
  std::string_view asked = options.format;
  for (const Compression compression : {strip_compression_suffix(name), strip_compression_suffix(asked)}) {
    if (options.compression == Compression::none) options.compression = compression;
  }
  if (!options.format.empty()) {
    if (const Format* const format = find_format(asked)) return format;
    std::vector<std::string> names;
    for (const Format& format : formats) names.emplace_back(format.name);
    fail_usage("no format is named {}{}", in_quotes(asked), suggest(asked, names));
  }
  const std::string extension = folded(std::filesystem::path(name).extension().string());
  for (const std::string_view foreign :
       {".xlsx", ".xls", ".ods", ".parquet", ".zip", ".bz2", ".xz", ".db", ".sqlite"}) {
    if (extension == foreign)
      fail_usage("{} files cannot be written here; choose another extension, or name a text format with -t",
                 extension);
  }
  if (const Format* const format = extension.empty() ? nullptr : find_format(extension.substr(1)))
    return format;
  return options.encoder.delimiter ? find_format("csv") : nullptr;
}

}  // namespace

Stages open_sink(const SinkOptions& given) {
  SinkOptions options = given;
  const Format* const format = choose_format(options);
  const std::string_view name = format == nullptr ? "" : format->name;
  const bool terminal = options.path == "-" && isatty(STDOUT_FILENO) != 0;
  if (terminal && (name == "rec" || options.compression != Compression::none))
    fail_usage("this would write binary data to the terminal; name a file, or redirect it");
  if (terminal && (name.empty() || name == "table")) return make_terminal_sink();
  if (name == "rec" && (options.byte_order_mark || !options.header.empty() || !options.footer.empty())) {
    fail_usage("--bom, --header and --footer are for text formats, and would damage a .rec file");
  }

  const auto document = std::make_shared<Document>(options, [format, encoder = options.encoder](Dress dress) {
    return (format != nullptr ? format
                              : find_format(dress == Dress::csv     ? "csv"
                                            : dress == Dress::jsonl ? "jsonl"
                                                                    : "lines"))
        ->make(encoder);
  });
  Stages stages = make_field_gatherer(
      [document](const Batch& batch) {
        const Encoder& encoder = document->encoder(batch.dress);
        return encoder.measures() || (encoder.has_columns() && !batch.fields_known);
      },
      [document](const Batch& batch) { document->encoder(batch.dress).measure(batch); });
  stages.append(make_file_sink(options.path, document));
  return stages;
}

}  // namespace filter
