#include "tools/jobs/store/passwords.hpp"

#include "libfilter/base/unicode.hpp"

namespace filter {
namespace {

constexpr size_t none = std::string_view::npos;

// `rest` follows the :// of a URL.
void drop_user_password(std::string& rest) {
  const size_t colon = rest.find(':');
  if (colon == none || colon > rest.find_first_of("/?#[")) return;
  const std::string port = rest.substr(colon + 1, rest.find_first_of("/?#,", colon) - colon - 1);
  const bool is_port = !port.empty() && port.find_first_not_of("0123456789") == none;
  const size_t first_at = rest.find('@', colon);
  if (first_at == none || (is_port && rest.find_first_of("/?#", colon) < first_at)) return;
  // People leave an @ or a / in a password unescaped, so the last @ before the query ends it.
  rest.erase(colon, rest.rfind('@', rest.find('?', first_at)) - colon);
}

void drop_password_parameters(std::string& rest) {
  const size_t query = rest.find('?');
  if (query == none) return;
  std::string kept;
  for (const std::string& parameter : split(std::string_view(rest).substr(query + 1), '&')) {
    if (!folded(parameter.substr(0, parameter.find('='))).ends_with("password"))
      kept += (kept.empty() ? '?' : '&') + parameter;
  }
  rest.replace(query, none, kept);
}

}  // namespace

std::string without_passwords(std::string_view text) {
  std::string result;
  for (size_t scheme = text.find("://"); scheme != none; scheme = text.find("://")) {
    result += text.substr(0, scheme + 3);
    text.remove_prefix(scheme + 3);
    // A URL ends at white space, or where the next one in a list begins.
    const std::string_view before_next = text.substr(0, text.find("://"));
    const std::string_view word = before_next.substr(0, before_next.find_first_of(" \t\r\n"));
    // So does a quote, but not before its @.
    std::string rest(word.substr(0, word.find_first_of("\"'", word.rfind('@') + 1)));
    text.remove_prefix(rest.size());
    drop_user_password(rest);
    drop_password_parameters(rest);
    result += rest;
  }
  return result += text;
}

}  // namespace filter
