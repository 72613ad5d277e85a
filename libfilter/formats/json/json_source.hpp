#pragma once

#include <memory>
#include <string>
#include <vector>

#include "libfilter/formats/text_source.hpp"
#include "libfilter/record/sample.hpp"

namespace filter {

struct JsonOptions {
  std::vector<std::string> path;  // of keys, to the array of records
  ReadingOptions reading;         // for strings
};

std::unique_ptr<Source> make_json_source(TextOptions text, JsonOptions options = {});

}  // namespace filter
