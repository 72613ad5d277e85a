#pragma once

#include <memory>
#include <string>

#include "libfilter/formats/sql/database.hpp"
#include "libfilter/formats/sql/sql_source.hpp"

namespace filter {

// The file is made when the first transaction begins, if there is none.
std::unique_ptr<Database> open_sqlite_database(const std::string& path);

std::unique_ptr<Cursor> open_sqlite_cursor(const std::string& path);

}  // namespace filter
