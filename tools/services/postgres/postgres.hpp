#pragma once

#include <memory>
#include <string>

#include "libfilter/formats/sql/database.hpp"
#include "libfilter/formats/sql/sql_source.hpp"

namespace filter {

// `url` is anything that libpq takes: postgresql://..., or KEY=VALUE pairs.
std::unique_ptr<Database> open_postgres_database(const std::string& url);
std::unique_ptr<Cursor> open_postgres_cursor(const std::string& url);

}  // namespace filter
