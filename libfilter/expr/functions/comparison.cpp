// Everything that yields true or false and nothing else: comparisons and the logical operators.

#include <algorithm>
#include <array>
#include <bitset>
#include <functional>
#include <unordered_set>

#include "libfilter/expr/function.hpp"
#include "libfilter/record/compare.hpp"
#include "libfilter/record/dates.hpp"

namespace filter {
namespace {

// The number that a value is, if that is quick to tell; else null.
inline Value quick_number(Value value) {
  if (value.is_number()) return value;
  if (!value.has_chars() || value.style().content == Content::verbatim) return Value::null();
  return parse_simple_number(value.chars(), simple_mark(value.style()));
}

template <typename Test>
void ordered(const Call& call) {
  const Values left = call.arguments[0];
  const Values right = call.arguments[1];
  for (size_t i = 0; i < call.out.size(); ++i) {
    const Value a = quick_number(left[i]);
    const Value b = quick_number(right[i]);
    if (a.is_number() && b.is_number()) {
      call.out[i] = Value::of_boolean(Test()(compare_numbers(a, b), 0));
      continue;
    }
    const Value sign = order(left[i], right[i], call.scope.arena);
    call.out[i] =
        sign.is(Kind::fault) ? sign : Value::of_boolean(sign.is(Kind::decimal) && Test()(sign.units(), 0));
  }
}

// Text whose equality with a cell comes down to its bytes: no date, no spaces around it, and no other normal
// form.
bool is_plain_word(Value value) {
  const std::string_view text = value.is(Kind::text) ? value.chars() : "";
  return !text.empty() && is_ascii(text) && trim(text) == text && !is_iso_date(text);
}

template <bool wanted>
void equals(const Call& call) {
  const Values left = call.arguments[0];
  const Values right = call.arguments[1];
  const bool word = right.is_constant() && is_plain_word(right[0]);
  for (size_t i = 0; i < call.out.size(); ++i) {
    const Value a = left[i];
    const Value b = right[i];
    if (word && a.is(Kind::cell)) {
      const std::string_view cell = trim(a.chars());
      const size_t size = b.chars().size();
      // Text in an expression has padding behind it, so a short word takes one comparison and no branch.
      const size_t alike = first_set(load<Sixteen>(cell.data()) != load<Sixteen>(b.chars().data()));
      const bool same =
          size <= 16 ? std::min(alike, size) + (cell.size() == size ? 1 : 0) > size : cell == b.chars();
      call.out[i] = Value::of_boolean(same == wanted);
    } else if (const Value number = b.is_number() ? quick_number(a) : Value::null(); number.is_number()) {
      call.out[i] = Value::of_boolean((compare_numbers(number, b) == 0) == wanted);
    } else {
      const Value same = equal(a, b, call.scope.arena);
      call.out[i] = same.is(Kind::fault) ? same : Value::of_boolean(same.boolean() == wanted);
    }
  }
}

// A constant is read once, not for each record.
template <bool ordering>
void read_constants(Node& node, Arena& constants) {
  for (Node& side : node.children) {
    if (!side.is_constant() || !side.constant.is_textual()) continue;
    const bool variable = side.constant.is(Kind::cell);
    const Value found = as_found(side.constant, constants);
    if ((found.is_moment() && is_iso_date(side.constant.chars())) ||
        (ordering && variable && found.is_number()))
      side.constant = found;
    // Unless it is plainly a number, a variable is matched as text is: 007 is then not 7.
    if (!ordering && side.constant.is(Kind::cell) && side.constant.style().content == Content::text &&
        !is_null(side.constant)) {
      side.constant = Value::of_text(trim(side.constant.chars()));
    }
  }
}

Value is_among(const RowArguments& given) {
  Value list = given[1];
  if (is_null(list)) return Value::of_boolean(false);
  if (!list.is(Kind::nested)) return Value::fault("is not a list").blaming(1);
  for (JsonItems items(list, given.arena); items.next();) {
    const Value same =
        equal(given[0], items.is_object() ? Value::of_text(items.key()) : items.value(), given.arena);
    if (same.is(Kind::fault) || same.boolean()) return same;
  }
  return Value::of_boolean(false);
}

// The elements of a list that is written out in the expression.
struct Choices {
  std::unordered_set<std::string_view> words;
  std::bitset<256> initials;   // of the words, which rules out most cells at a glance
  std::vector<Value> numbers;  // sorted
  std::vector<Value> all;
};

bool number_less(Value a, Value b) { return compare_numbers(a, b) < 0; }

Value is_among_choices(const RowArguments& given) {
  const auto& choices = *static_cast<const Choices*>(given.node.prepared.get());
  const Value value = given[0];
  if (value.is(Kind::cell) && choices.words.size() == choices.all.size()) {
    const std::string_view text = trim(value.chars());
    return Value::of_boolean(!text.empty() && choices.initials[static_cast<uint8_t>(text[0])] &&
                             choices.words.contains(text));
  }
  if (const Value number = quick_number(value);
      number.is_number() && choices.numbers.size() == choices.all.size()) {
    return Value::of_boolean(std::ranges::binary_search(choices.numbers, number, number_less));
  }
  for (const Value choice : choices.all) {
    const Value same = equal(value, choice, given.arena);
    if (same.is(Kind::fault) || same.boolean()) return same;
  }
  return Value::of_boolean(false);
}

void prepare_choices(Node& node, Arena& constants) {
  const Node& list = node.children[1];
  if (!list.is_constant() || !list.constant.is(Kind::nested) || !list.constant.chars().starts_with('['))
    return;
  const auto choices = std::make_shared<Choices>();
  for (JsonItems items(list.constant, constants); items.next();) {
    // As in ==, text in the expression is text, even if it looks like a number.
    const Value item = items.value();
    const Value choice = item.is(Kind::cell)      ? Value::of_text(item.chars())
                         : item.is(Kind::spelled) ? as_number(item, constants)
                                                  : item;
    choices->all.push_back(choice);
    if (is_plain_word(choice)) {
      choices->words.insert(choice.chars());
      choices->initials.set(static_cast<uint8_t>(choice.chars()[0]));
    }
    if (choice.is_number()) choices->numbers.push_back(choice);
  }
  std::ranges::sort(choices->numbers, number_less);
  node.prepared = choices;
  node.kernel = each<is_among_choices, true>;
}

// The right side is evaluated only for the rows that the left leaves open.
template <bool decisive>
void logical(const Call& call) {
  const Values left = evaluate(call.node.children[0], call.rows, call.scope);
  const std::span<uint32_t> open = call.scope.arena.array<uint32_t>(call.rows.size());
  const std::span<uint32_t> rows = call.scope.arena.array<uint32_t>(call.rows.size());
  size_t count = 0;
  for (size_t i = 0; i < call.out.size(); ++i) {
    const bool fault = left[i].is(Kind::fault);
    call.out[i] = fault ? left[i] : Value::of_boolean(decisive);
    open[count] = static_cast<uint32_t>(i);
    rows[count] = call.rows[i];
    count += static_cast<size_t>(!fault && is_true(left[i]) != decisive);
  }
  const Values right = evaluate(call.node.children[1], rows.first(count), call.scope);
  for (size_t i = 0; i < count; ++i)
    call.out[open[i]] = right[i].is(Kind::fault) ? right[i] : Value::of_boolean(is_true(right[i]));
}

Value negation(const RowArguments& given) { return Value::of_boolean(!is_true(given[0])); }

constexpr std::array functions = {
    Function{"==", "aa", equals<true>, read_constants<false>},
    Function{"!=", "aa", equals<false>, read_constants<false>},
    Function{"<", "aa", ordered<std::less<>>, read_constants<true>},
    Function{"<=", "aa", ordered<std::less_equal<>>, read_constants<true>},
    Function{">", "aa", ordered<std::greater<>>, read_constants<true>},
    Function{">=", "aa", ordered<std::greater_equal<>>, read_constants<true>},
    Function{"in", "aa", each<is_among, true>, prepare_choices},
    Function{"and", "bb", logical<false>, nullptr, true},
    Function{"or", "bb", logical<true>, nullptr, true},
    Function{"not", "b", each<negation, true>},
};

}  // namespace

std::span<const Function> comparison_functions() { return functions; }

}  // namespace filter
