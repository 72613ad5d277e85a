#pragma once

#include "libfilter/formats/sql/database.hpp"
#include "libfilter/formats/sqlite/connection.hpp"

namespace filter::sqlite {

// `for_one` takes the values of one row. `for_many`, if there is one, takes those of several.
std::unique_ptr<Writer> make_writer(const Connection& connection, std::vector<TableColumn> columns,
                                    Statement for_one, Statement for_many);

}  // namespace filter::sqlite
