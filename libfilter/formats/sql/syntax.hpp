#pragma once

// The little SQL that is put together or taken apart here. Values never appear in it.

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace filter {

// In double quotes. Throws for a name that no database takes.
std::string quote_name(std::string_view name);
// "a", "b"
std::string quote_names(std::span<const std::string> names);

// What follows an INSERT of `columns` to make it an upsert; empty if there are no keys.
std::string upsert_clause(std::span<const std::string> columns, std::span<const std::string> keys);

[[noreturn]] void fail_without_index(std::string_view table, std::span<const std::string> keys);

// A user's statement, with each :field or :"Field Name" turned into a numbered parameter.
struct RecordStatement {
  std::string sql;
  std::vector<std::string> fields;  // by parameter, from the first
};
// `sigil` goes before each parameter's number.
RecordStatement parse_record_statement(std::string_view sql, char sigil);
// Throws if the database has found parameters besides the fields.
void check_parameters(size_t parameters, size_t fields);

// Without the semicolon and comments at its end, so that it can be a subquery.
std::string_view without_terminator(std::string_view query);

}  // namespace filter
