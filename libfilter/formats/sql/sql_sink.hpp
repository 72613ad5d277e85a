#pragma once

#include <memory>

#include "libfilter/formats/sql/load.hpp"

namespace filter {

// A sink that loads a database, with a filter before it that spools each transaction. So the write lock is
// never held while waiting for input, and a new table's types are chosen with all its values known.
Stages make_sql_sink(std::unique_ptr<Database> database, LoadOptions options);

}  // namespace filter
