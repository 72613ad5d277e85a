#pragma once

#include <string>

#include "libfilter/driver/stage.hpp"
#include "libfilter/formats/encoder.hpp"
#include "libfilter/io/compression.hpp"

namespace filter {

struct SinkOptions {
  std::string path = "-";
  std::string
      format;  // such as "csv" or "jsonl.gz"; by default the path's extension, or what suits the records
  Compression compression = Compression::none;  // if the name and the format ask for none
  int level = 0;
  bool byte_order_mark = false;
  std::string header;  // text before everything else
  std::string footer;  // and after it, with {count} for the number of records
  EncoderOptions encoder;
};

// A sink that writes a file or standard output, with the filter that some formats need before it.
Stages open_sink(const SinkOptions& options);

}  // namespace filter
