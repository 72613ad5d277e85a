#pragma once

#include <vector>

#include "libfilter/cli/arguments.hpp"
#include "libfilter/driver/stage.hpp"
#include "libfilter/io/compression.hpp"

namespace filter {

// What fgzip and fzstd share, which is all but the codec.
std::vector<Option> archive_options();
Stages make_archiver(const Arguments& arguments, Compression compression);

}  // namespace filter
