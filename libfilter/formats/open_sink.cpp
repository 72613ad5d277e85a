#include "libfilter/formats/open_sink.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "libfilter/base/suggest.hpp"
#include "libfilter/base/unicode.hpp"
#include "libfilter/formats/by/keyed_sink.hpp"
#include "libfilter/formats/csv/csv_encoder.hpp"
#include "libfilter/formats/field_gatherer.hpp"
#include "libfilter/formats/file_sink.hpp"
#include "libfilter/formats/json/json_encoder.hpp"
#include "libfilter/formats/lines/line_encoders.hpp"
#include "libfilter/formats/md/md_encoder.hpp"
#include "libfilter/formats/rec/rec_encoder.hpp"
#include "libfilter/formats/table/table.hpp"
#include "libfilter/formats/xml/xml_encoder.hpp"
#include "libfilter/io/output.hpp"

namespace filter {
namespace {

struct Format {
  std::string_view name;
  std::string_view other_name;
  std::string_view options;  // those that apply to it
  std::unique_ptr<Encoder> (*make)(const EncoderOptions&);
};

constexpr std::string_view csv_options = "delimiter decimal-mark no-header crlf bom header footer";
constexpr std::string_view text_options = "crlf bom header footer";

constexpr std::array formats = {
    Format{"csv", "", csv_options,
           [](const EncoderOptions& options) { return make_csv_encoder(options, ','); }},
    Format{"tsv", "tab", csv_options,
           [](const EncoderOptions& options) { return make_csv_encoder(options, '\t'); }},
    Format{"jsonl", "ndjson", text_options,
           [](const EncoderOptions& options) { return make_json_encoder(options, false); }},
    Format{"json", "", text_options,
           [](const EncoderOptions& options) { return make_json_encoder(options, true); }},
    Format{"xml", "", "root record crlf bom header footer", make_xml_encoder},
    Format{"md", "markdown", text_options, make_md_encoder},
    Format{"table", "", "no-header bom header footer", make_table_encoder},
    Format{"lines", "", text_options, make_line_encoder},
    Format{"fixed", "", "widths crlf bom header footer", make_fixed_encoder},
    Format{"rec", "", "", [](const EncoderOptions& /*none apply*/) { return make_rec_encoder(); }},
};

// Of the options that only some formats take.
std::vector<std::string> given_options(const SinkOptions& options) {
  const EncoderOptions& encoder = options.encoder;
  std::vector<std::string> given;
  for (const auto& [name, is_given] : {std::pair{"delimiter", encoder.delimiter.has_value()},
                                       {"decimal-mark", encoder.decimal_mark.has_value()},
                                       {"widths", encoder.widths.has_value()},
                                       {"root", encoder.root.has_value()},
                                       {"record", encoder.record.has_value()},
                                       {"no-header", !encoder.header},
                                       {"crlf", encoder.crlf},
                                       {"bom", options.byte_order_mark},
                                       {"header", !options.header.empty()},
                                       {"footer", !options.footer.empty()}}) {
    if (is_given) given.emplace_back(name);
  }
  return given;
}

std::unique_ptr<Encoder> make_encoder(const Format& format, const SinkOptions& options) {
  const std::vector<std::string> taken = split(format.options, ' ');
  for (const std::string& option : given_options(options)) {
    if (std::ranges::find(taken, option) == taken.end())
      fail_usage("--{} does not apply to {}; leave it out, or name another format with -t", option,
                 format.name);
  }
  return format.make(options.encoder);
}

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
    names.reserve(formats.size());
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
  const EncoderOptions& encoder = options.encoder;
  if (encoder.widths) return find_format("fixed");
  if (encoder.root || encoder.record) return find_format("xml");
  return encoder.delimiter || encoder.decimal_mark ? find_format("csv") : nullptr;
}

const Format* format_of(Dress dress) {
  return find_format(dress == Dress::csv ? "csv" : dress == Dress::jsonl ? "jsonl" : "lines");
}

}  // namespace

Stages open_sink(const SinkOptions& given) {
  SinkOptions options = given;
  const Format* format = choose_format(options);
  if (options.path == "-" && options.by.empty() && isatty(STDOUT_FILENO) != 0) {
    if (format == nullptr && !options.encoder.crlf) format = find_format("table");
    if (format == find_format("rec") || options.compression != Compression::none)
      fail_usage("this would write binary data to the terminal; name a file, or redirect it");
    if (format == find_format("table") && given_options(options).empty()) return make_terminal_sink();
  }
  // Wrong options are refused before any input is awaited.
  if (format != nullptr) make_encoder(*format, options);

  const auto document = std::make_shared<Document>(options, [format, options](Dress dress) {
    return make_encoder(*(format != nullptr ? format : format_of(dress)), options);
  });
  Stages stages = make_field_gatherer(
      [document](const Batch& batch) {
        const Encoder& encoder = document->encoder(batch);
        return encoder.measures() || (encoder.has_columns() && !batch.fields_known);
      },
      [document](const Batch& batch) { document->encoder(batch).measure(batch); });
  stages.append(options.by.empty() ? make_file_sink(options.path, document)
                                   : make_keyed_sink(options.path, options.by, document));
  return stages;
}

}  // namespace filter
