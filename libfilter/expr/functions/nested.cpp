// Lists and objects.

#include <array>

#include "libfilter/base/search.hpp"
#include "libfilter/expr/function.hpp"
#include "libfilter/expr/functions/arithmetic.hpp"
#include "libfilter/expr/functions/size_limit.hpp"
#include "libfilter/record/compare.hpp"
#include "libfilter/record/json_tokens.hpp"

namespace filter {
namespace {

Value not_nested(Value value) {
  const std::string_view text = value.is_textual() ? trim(value.chars()) : "";
  return text.starts_with('{') || text.starts_with('[')
             ? Value::fault("is text; parse_json(x) reads JSON out of it")
             : Value::fault("is not a list or an object");
}

Value element(Value list, Value position, Arena& arena) {
  const Value number = as_number(position, arena);
  const Value whole = number.is_number() ? round_number(number, 0, Rounding::down, arena) : number;
  if (!whole.is(Kind::decimal) || compare_numbers(whole, number) != 0)
    return Value::fault("is not a position in a list").blaming(1);
  int64_t wanted = whole.units();
  if (wanted < 0) {
    for (JsonItems items(list, arena); items.next();) ++wanted;
  }
  for (JsonItems items(list, arena); wanted >= 0 && items.next();) {
    if (wanted-- == 0) return items.value();
  }
  return Value::null();
}

bool is_alike(std::string_view name, std::string_view key) {
  if (name.size() != key.size()) return false;
  const bool starts_otherwise =
      is_letter(name[0]) && is_letter(key[0]) && (name[0] | 0x20) != (key[0] | 0x20);
  return !starts_otherwise && folded(name) == folded(key);
}

// As with fields, a key that differs only in case will do if it is the only one.
Value member(Value object, std::string_view key, Arena& arena) {
  Value exact = Value::null();
  Value similar = Value::null();
  bool found = false;
  size_t similar_count = 0;
  for (JsonItems items(object, arena); items.next();) {
    const std::string_view name = items.key();
    if (name == key) {
      exact = items.value();
      found = true;
    } else if (!found && is_alike(name, key)) {
      similar = items.value();
      ++similar_count;
    }
  }
  return found || similar_count != 1 ? exact : similar;
}

Value look_up(const RowArguments& given) {
  if (!given[0].is(Kind::nested)) return not_nested(given[0]);
  if (given.text(0).starts_with('[')) return element(given[0], given[1], given.arena);
  return member(given[0], text_of(given[1], given.arena), given.arena);
}

// One value may be given any number of times, so this is asked before anything is copied.
bool are_too_long(const RowArguments& given) {
  size_t size = 0;
  for (const Value value : given.values)
    size += value.is_textual() || value.is(Kind::nested) ? value.chars().size() : 0;
  return size > limits::record_bytes;
}

Value make_list(const RowArguments& given) {
  if (are_too_long(given)) return too_long();
  JsonBuilder list(false, given.arena);
  for (const Value value : given.values) list.add(value);
  return within_limit(list.finish());
}

Value make_object(const RowArguments& given) {
  if (are_too_long(given)) return too_long();
  JsonBuilder object(true, given.arena);
  for (size_t i = 0; i < given.size(); i += 2) object.add(given.text(i), given[i + 1]);
  return within_limit(object.finish());
}

// An empty separator splits into characters.
Value split_text(const RowArguments& given) {
  const std::string_view separator = given.text(1);
  std::string_view rest = given.text(0);
  const bool plain = find_padded(rest, needs_json_escape) >= rest.size();
  const size_t most_parts = rest.size() / std::max<size_t>(separator.size(), 1) + 1;
  char* const start =
      given.arena.allocate((plain ? rest.size() : longest_json_string(rest)) + 3 * most_parts + padding);
  char* to = store(start, '[');
  for (bool more = !rest.empty(); more;) {
    const size_t end = separator.empty() ? first_characters(rest, 1).size() : search_padded(rest, separator);
    const std::string_view part = rest.substr(0, end);
    to = plain ? store(copy_padded(store(to, '"'), part), '"') : write_json_string(to, part);
    more = end < rest.size();
    if (!more) break;
    *to++ = ',';
    rest.remove_prefix(end + separator.size());
  }
  return within_limit(Value::of_text({start, store(to, ']')}, Kind::nested));
}

Value join(const RowArguments& given) {
  if (!given[0].is(Kind::nested)) return not_nested(given[0]);
  const std::string_view list = given.text(0);
  const std::string_view separator = given.size() > 1 ? given.text(1) : ",";
  // No element is longer than its JSON, where a comma follows it.
  size_t size = list.size();
  for (JsonItems items(given[0], given.arena); separator.size() > 1 && items.next();)
    size += items.token() == "null" ? 0 : separator.size();
  if (size > list.size() + separator.size() + limits::record_bytes) return too_long();
  char* const start = given.arena.allocate(size + padding);
  char* to = start;
  const bool has_escapes = find_padded(list, [](Sixteen bytes) { return bytes == '\\'; }) < list.size();
  bool first = true;
  for (JsonItems items(given[0], given.arena); items.next();) {
    const std::string_view token = items.token();
    const bool plain = !has_escapes && token.size() >= 2 && token[0] == '"';
    const Value item = plain ? Value::of_text(token.substr(1, token.size() - 2)) : items.value();
    if (item.is(Kind::null)) continue;
    if (!std::exchange(first, false))
      to = separator.size() == 1 ? store(to, separator[0]) : copy(to, separator);
    to = copy_padded(to, text_of(item, given.arena).substr(0, token.size()));
  }
  return within_limit(Value::of_text({start, to}));
}

Value keys(const RowArguments& given) {
  if (!given[0].is(Kind::nested)) return not_nested(given[0]);
  if (!given.text(0).starts_with('{')) return Value::fault("is not an object");
  JsonBuilder list(false, given.arena);
  for (JsonItems items(given[0], given.arena); items.next();) list.add(Value::of_text(items.key()));
  return list.finish();
}

Value parse_json(const RowArguments& given) {
  const std::string_view text = trim(given.text(0));
  return is_json(text) ? value_of_json(text, {Content::string}, given.arena) : Value::fault("is not JSON");
}

Value to_json(const RowArguments& given) {
  if (given[0].is(Kind::nested)) return Value::of_text(given.text(0));
  std::string text;
  append_json(text, given[0], given.arena);
  return text_within_limit(text, given.arena);
}

constexpr std::array functions = {
    Function{"[]", "aa", each<look_up>},
    Function{"[list]", "|a*", each<make_list, true>},
    Function{"{object}", "|a*", each<make_object, true>},
    Function{"split", "tt", each<split_text>},
    Function{"join", "a|t", each<join>},
    Function{"keys", "a", each<keys>},
    Function{"parse_json", "t", each<parse_json>},
    Function{"to_json", "a", each<to_json, true>},
};

}  // namespace

std::span<const Function> nested_functions() { return functions; }

}  // namespace filter
