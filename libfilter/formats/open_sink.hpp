#pragma once

#include <string>
#include <vector>

#include "libfilter/driver/stage.hpp"
#include "libfilter/formats/encoder.hpp"
#include "libfilter/io/compression.hpp"
#include "libfilter/record/field.hpp"

namespace filter {

struct SinkOptions {
  std::string path = "-";
  std::vector<Field> by;  // a file for each key; the path then has each of these in braces
  // Such as "csv" or "jsonl.gz"; by default the path's extension, or what suits the records.
  std::string format;
  Compression compression = Compression::none;  // if the name and the format ask for none
  int level = 0;
  bool byte_order_mark = false;
  std::string header;  // text before everything else
  std::string footer;  // and after it, with {count} for the number of records
  EncoderOptions encoder;
};

// A sink that writes a file or standard output, with the filter that some formats need before it.
Stages open_sink(const SinkOptions& given);

}  // namespace filter
