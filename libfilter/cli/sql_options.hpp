#pragma once

// The command line that the tools of all databases share. The first operand names the database.

#include <vector>

#include "libfilter/cli/arguments.hpp"
#include "libfilter/formats/sql/load.hpp"
#include "libfilter/formats/sql/sql_source.hpp"

namespace filter {

std::vector<Option> query_options();
QueryOptions read_query_options(const Arguments& arguments);

std::vector<Option> load_options();
LoadOptions read_load_options(const Arguments& arguments);

}  // namespace filter
