#include "libfilter/formats/json/splitter.hpp"

#include <algorithm>

#include "libfilter/base/error.hpp"
#include "libfilter/base/limits.hpp"
#include "libfilter/base/lines.hpp"
#include "libfilter/base/simd/kernels.hpp"
#include "libfilter/base/suggest.hpp"
#include "libfilter/base/unicode.hpp"
#include "libfilter/record/json_text.hpp"
#include "libfilter/record/json_tokens.hpp"

namespace filter {
namespace {

std::string_view without_leading_space(std::string_view text) {
  while (!text.empty() && is_space(text[0])) text.remove_prefix(1);
  return text;
}

bool starts_record(std::string_view text, size_t at) {
  if (text[at] != '{' || at == 0 || !is_line_end(text[at - 1])) return false;
  while (at > 0 && is_space(text[at - 1])) --at;
  return at > 0 && text[at - 1] == '}';
}

// The size of the strings, numbers and the like that some whole lines start with.
size_t leading_scalars(std::string_view lines) {
  for (size_t size = 0;;) {
    const std::string_view rest = without_leading_space(lines.substr(size));
    const bool is_string = rest.starts_with('"');
    const std::string_view token =
        rest.substr(0, is_string ? json_string_size(rest) : rest.find_first_of(" \t\r\n{[\""));
    if (token.empty() || (is_string ? count_line_ends(token) > 0 : !JsonTokens::is_json_atom(token)))
      return size;
    size = static_cast<size_t>(token.end() - lines.begin());
  }
}

}  // namespace

size_t whole_json_records(std::string_view text) {
  size_t start = text.size();
  while (start > 0 && (start = text.rfind('{', start - 1)) != std::string_view::npos &&
         !starts_record(text, start))
    continue;
  if (start == std::string_view::npos) start = 0;

  // What is left is usually one record. Whether it is complete matters to a live input.
  const std::string_view rest = text.substr(start);
  const size_t lines = whole_lines(rest);
  const size_t scalars = leading_scalars(rest.substr(0, lines));
  const std::string_view first = without_leading_space(rest.substr(scalars)).substr(0, 1);
  if (first != "{" && first != "[") return start + lines;
  const JsonScan scan = kernels().scan_json(rest.data(), start > 0 ? lines : rest.size());
  if (scan.unmatched != SIZE_MAX) return start + std::max(lines, scan.unmatched + 1);
  return start + (scan.last_close == SIZE_MAX ? scalars : scan.last_close + 1);
}

size_t next_json_record(std::string_view text, size_t from) {
  while (from < text.size() && !starts_record(text, from)) from = next_line(text, from);
  return from;
}

size_t JsonEnvelope::take(std::string_view text, bool last, std::vector<std::string_view>& parts) {
  text_ = rest_ = text;
  while (!(rest_ = without_leading_space(rest_)).empty()) {
    if (!(expect_ >= Expect::first_element ? take_elements(parts) : take_token(last, parts))) break;
  }
  if (last) check_end();
  // A CR stays with its LF, or the line would be counted twice.
  return text.size() - rest_.size() - (!last && rest_.empty() && text.ends_with('\r') ? 1 : 0);
}

bool JsonEnvelope::take_elements(std::vector<std::string_view>& parts) {
  if (rest_[0] == ']') {
    rest_.remove_prefix(1);
    end_value();
    return true;
  }
  std::string_view elements = rest_;
  if (expect_ == Expect::next_element) {
    if (rest_[0] != ',') refuse("a comma or a closing bracket is missing");
    elements = without_leading_space(rest_.substr(1));
  }
  const JsonScan scan = kernels().scan_json(elements.data(), elements.size());
  // SIZE_MAX + 1 is 0.
  const size_t size = scan.unmatched != SIZE_MAX
                          ? scan.unmatched
                          : std::max(scan.last_close + 1, scan.last_comma == SIZE_MAX ? 0 : scan.last_comma);
  if (size == 0 && (scan.unmatched == 0 || scan.last_comma == 0)) refuse("a value is missing");
  if (size == 0) return false;
  rest_ = elements.substr(size);
  if (trim(elements.substr(0, size)).ends_with(',')) refuse("a value is missing");
  parts.push_back(elements.substr(0, size));
  expect_ = Expect::next_element;
  return true;
}

bool JsonEnvelope::take_token(bool last, std::vector<std::string_view>& parts) {
  const char token = rest_[0];
  const bool may_close =
      expect_ == Expect::comma || expect_ == Expect::first_key || expect_ == Expect::first_value;
  if (may_close && token == open_.back().closer) {
    open_.pop_back();
    end_value();
  } else if (expect_ == Expect::comma) {
    if (token != ',') refuse("a comma or a closing bracket is missing");
    expect_ = open_.back().closer == '}' ? Expect::key : Expect::value;
    level_ = open_.back().level;
  } else if (expect_ == Expect::colon) {
    if (token != ':') refuse("a colon is missing");
    expect_ = Expect::value;
  } else {
    return expect_ == Expect::key || expect_ == Expect::first_key ? take_key(last) : take_value(last, parts);
  }
  rest_.remove_prefix(1);
  return true;
}

bool JsonEnvelope::take_key(bool last) {
  if (rest_[0] != '"') refuse("a key in double quotes is missing");
  const size_t size = json_string_size(rest_);
  if (size == rest_.size() && !last) return false;
  const int level = open_.back().level;
  level_ = -1;
  if (level >= 0 && size >= 2) {
    Arena arena;
    const std::string_view key = unescape_json(rest_.substr(1, size - 2), arena);
    if (key == path_[level]) level_ = level + 1;
    if (level > deepest_) keys_.clear();
    deepest_ = std::max(deepest_, level);
    if (level == deepest_ && keys_.size() < 1000) keys_.emplace(key);
  }
  rest_.remove_prefix(size);
  expect_ = Expect::colon;
  return true;
}

bool JsonEnvelope::take_value(bool last, std::vector<std::string_view>& parts) {
  const char first = rest_[0];
  const bool wanted = level_ == static_cast<int>(path_.size());
  found_ = found_ || wanted;
  if (first == '[' || (first == '{' && !wanted)) {
    // A list on the way is looked into: each of its elements may hold the rest of the path.
    if (!wanted) open_.push_back({first == '[' ? ']' : '}', level_});
    if (open_.size() > limits::nesting)
      refuse(fmt::format("lists and objects are nested over {} deep, which is the limit", limits::nesting));
    expect_ = wanted ? Expect::first_element : first == '[' ? Expect::first_value : Expect::first_key;
    rest_.remove_prefix(1);
    return true;
  }

  size_t size = 0;
  if (first == '{') {
    const size_t close = kernels().scan_json(rest_.data() + 1, rest_.size() - 1).unmatched;
    if (close == SIZE_MAX) return false;
    size = close + 2;
  } else {
    size = first == '"' ? json_string_size(rest_) : std::min(rest_.find_first_of(",]} \t\r\n"), rest_.size());
    if (size == rest_.size() && !last) return false;
    if (first != '"' && (size == 0 || !JsonTokens::is_json_atom(rest_.substr(0, size))))
      refuse("this is no JSON value");
  }
  // The path has met something that can have no keys.
  if (level_ == 0) deepest_ = std::max(deepest_, 0);
  // What stands where the array was expected is a record by itself.
  if (wanted && (path_.empty() || rest_.substr(0, size) != "null")) parts.push_back(rest_.substr(0, size));
  rest_.remove_prefix(size);
  end_value();
  return true;
}

void JsonEnvelope::end_value() {
  expect_ = open_.empty() ? Expect::value : Expect::comma;
  level_ = 0;
}

void JsonEnvelope::check_end() const {
  if (!rest_.empty() || !open_.empty() || expect_ != Expect::value)
    refuse("the input ends inside a list or an object; is the file cut short?");
  if (found_ || path_.empty() || deepest_ < 0) return;
  const std::vector<std::string> keys(keys_.begin(), keys_.end());
  const bool dead_end = keys_.contains(path_[deepest_]);
  fail_usage("--path finds no key {}{}", in_quotes(path_[deepest_ + (dead_end ? 1 : 0)]),
             dead_end ? "" : suggest(path_[deepest_], keys));
}

void JsonEnvelope::refuse(const std::string& problem) const {
  const std::string_view before = text_.substr(0, text_.size() - rest_.size());
  const std::string_view near = without_line_end(rest_.substr(0, next_line(rest_, 0)));
  throw Error(ErrorClass::parse,
              fmt::format("invalid JSON{}: {}", near.empty() ? "" : " at " + in_quotes(near), problem),
              {"", count_line_ends(rest_.empty() ? without_line_end(before) : before)});
}

}  // namespace filter
