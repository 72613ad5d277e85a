#include "libfilter/formats/open_source.hpp"

#include <filesystem>

#include "libfilter/base/unicode.hpp"
#include "libfilter/formats/csv/csv_source.hpp"
#include "libfilter/formats/json/json_source.hpp"
#include "libfilter/formats/rec/rec_source.hpp"
#include "libfilter/formats/xml/xml_source.hpp"

namespace filter {

std::unique_ptr<Source> open_source(const std::string& path) {
  const std::string lower = folded(path);
  std::string_view name = lower;
  strip_compression_suffix(name);
  const std::string extension = std::filesystem::path(name).extension();
  if (extension == ".rec") return make_rec_source(path);
  TextOptions text = {.paths = {path}};
  if (extension == ".json" || extension == ".jsonl" || extension == ".ndjson")
    return make_json_source(std::move(text));
  if (extension == ".xml") return make_xml_source(std::move(text));
  return make_csv_source(std::move(text));
}

}  // namespace filter
