#include "libfilter/formats/sql/syntax.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "libfilter/base/bytes.hpp"
#include "libfilter/base/error.hpp"
#include "libfilter/base/unicode.hpp"

namespace filter {
namespace {

bool is_word_byte(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || byte >= 0x80;
}

size_t word_size(std::string_view text) {
  return std::ranges::find_if_not(text, is_word_byte) - text.begin();
}

size_t size_through(std::string_view text, std::string_view closer, size_t from) {
  const size_t found = text.find(closer, from);
  return found == std::string_view::npos ? text.size() : found + closer.size();
}

size_t quoted_size(std::string_view text, bool backslashes) {
  for (size_t at = 1; at < text.size(); ++at) {
    if (text[at] == text[0] && !text.substr(at + 1).starts_with(text[0])) return at + 1;
    if (text[at] == text[0] || (backslashes && text[at] == '\\')) ++at;
  }
  return text.size();
}

bool is_comment(std::string_view text) { return text.starts_with("--") || text.starts_with("/*"); }

// Of the comment, string, name or word that `text` starts with; else 1.
size_t token_size(std::string_view text) {
  if (is_comment(text)) return size_through(text, text[0] == '-' ? "\n" : "*/", 2);
  if (text.starts_with("::")) return 2;
  if (text[0] == '\'' || text[0] == '"' || text[0] == '`') return quoted_size(text, false);
  if (text.starts_with("E'") || text.starts_with("e'")) return 1 + quoted_size(text.substr(1), true);
  if (text[0] == '$') {
    const std::string_view opener = text.substr(0, word_size(text.substr(1)) + 2);
    if (opener.size() > 1 && opener.ends_with('$')) return size_through(text, opener, opener.size());
  }
  return std::max<size_t>(word_size(text), 1);
}

std::string unquote_name(std::string_view token) {
  if (!token.starts_with('"')) return std::string(token);
  std::string name;
  for (size_t at = 1; at + 1 < token.size(); at += token[at] == '"' ? 2 : 1) name += token[at];
  return name;
}

}  // namespace

std::string quote_name(std::string_view name) {
  if (name.empty() || name.find('\0') != std::string_view::npos)
    fail(ErrorClass::system, "a database cannot have the name {}; choose another", in_quotes(name));
  std::string quoted = "\"";
  for (const char c : name) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string quote_names(std::span<const std::string> names) {
  std::string list;
  for (const std::string& name : names) list += (list.empty() ? "" : ", ") + quote_name(name);
  return list;
}

std::string upsert_clause(std::span<const std::string> columns, std::span<const std::string> keys) {
  if (keys.empty()) return "";
  std::vector<std::string> updates;
  for (const std::string& column : columns) {
    if (std::ranges::find(keys, column) == keys.end())
      updates.push_back(fmt::format("{0} = excluded.{0}", quote_name(column)));
  }
  return fmt::format(" ON CONFLICT ({}) DO {}{}", quote_names(keys),
                     updates.empty() ? "NOTHING" : "UPDATE SET ", fmt::join(updates, ", "));
}

void fail_without_index(std::string_view table, std::span<const std::string> keys) {
  fail(ErrorClass::system,
       "--upsert needs its keys to be unique in the table: CREATE UNIQUE INDEX name ON {} ({})",
       printable(table), printable(quote_names(keys)));
}

RecordStatement parse_record_statement(std::string_view sql, char sigil) {
  RecordStatement statement;
  while (!sql.empty()) {
    const bool is_field =
        sql.size() > 1 && sql[0] == ':' && (sql[1] == '"' || (is_word_byte(sql[1]) && !is_digit(sql[1])));
    if (is_field) sql.remove_prefix(1);
    const std::string_view token = sql.substr(0, token_size(sql));
    sql.remove_prefix(token.size());
    if (!is_field) {
      statement.sql += token;
      continue;
    }
    const std::string name = unquote_name(token);
    const auto position = std::ranges::find(statement.fields, name) - statement.fields.begin();
    if (position == std::ssize(statement.fields)) statement.fields.push_back(name);
    statement.sql += fmt::format("{}{}", sigil, position + 1);
  }
  return statement;
}

void check_parameters(size_t parameters, size_t fields) {
  if (parameters != fields || fields == 0)
    fail_usage(R"(the parameters of --sql are fields; write them as :name, or :"Other Name")");
}

std::string_view without_terminator(std::string_view query) {
  size_t end = 0;
  for (size_t at = 0; at < query.size();) {
    const std::string_view rest = query.substr(at);
    at += token_size(rest);
    if (!is_comment(rest) && rest[0] != ';' && leading_space(rest) == 0 && !is_line_end(rest[0])) end = at;
  }
  return query.substr(0, end);
}

}  // namespace filter
