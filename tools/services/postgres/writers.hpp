#pragma once

#include "libfilter/formats/sql/database.hpp"
#include "tools/services/postgres/connection.hpp"

namespace filter::postgres {

// Sends rows to `copy`, a COPY ... FROM STDIN, and runs `afterwards`, if there is any, behind each run of
// them.
std::unique_ptr<Writer> make_copy_writer(const Connection& connection, std::vector<TableColumn> columns,
                                         std::string copy, std::string afterwards);

// Runs `sql` with each row as its parameters.
std::unique_ptr<Writer> make_statement_writer(const Connection& connection, std::vector<TableColumn> columns,
                                              std::string sql);

}  // namespace filter::postgres
