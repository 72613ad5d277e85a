#include "libfilter/expr/binder.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "libfilter/base/suggest.hpp"
#include "libfilter/expr/across_records.hpp"

namespace filter {
namespace {

auto families() {
  return std::array{arithmetic_functions(), comparison_functions(), control_functions(), nested_functions(),
                    regex_functions(),      text_functions(),       time_functions(),    type_functions()};
}

const Function* find_function(std::string_view name) {
  for (const std::span<const Function> family : families()) {
    const auto found = std::ranges::find(family, name, &Function::name);
    if (found != family.end()) return &*found;
  }
  return nullptr;
}

[[noreturn]] void refuse_unknown(const Syntax& call) {
  if (const AcrossRecords* const other = find_across_records(call.name)) {
    call.refuse(fmt::format("{}() looks at several records, so it belongs in {}", call.name,
                            other->is_aggregate ? "fgroup or fmap" : "fmap"));
  }
  std::vector<std::string> names;
  for (const std::span<const Function> family : families()) {
    for (const Function& function : family) names.emplace_back(function.name);
  }
  for (const AcrossRecords& other : functions_across_records()) names.emplace_back(other.name);
  const std::string hint = suggest(call.name == "avg" || call.name == "average" ? "mean" : call.name, names);
  call.refuse(fmt::format("no function is named {}{}", in_quotes(call.name),
                          hint.ends_with('?') ? hint : "; sluice-expressions(7) lists them"));
}

template <auto read>
void read_field(const Call& call) {
  const std::optional<Cells>& cells = call.scope.fields[call.node.slot];
  if (cells) return ((*cells).*read)(call.rows, call.out.data(), call.scope.arena);
  std::ranges::fill(call.out, Value::null());
}

// Step by step, each object of a long path is scanned once more. So this tries all the steps at once, and
// leaves to its child the rows where that is not plain. The fields from its slot on are a.b.c, a.b and a.
void read_path(const Call& call) {
  const auto& keys = *static_cast<const std::vector<std::string>*>(call.node.prepared.get());
  const auto fields = std::span(call.scope.fields).subspan(call.node.slot, keys.size() + 1);
  const std::optional<Cells>& root = fields.back();
  if (!root || std::ranges::any_of(fields.first(keys.size()), &std::optional<Cells>::has_value))
    return fill_where(call, 0, [](size_t /*any*/) { return true; });
  fill_where(call, 0, [&](size_t i) {
    const Value object = root->value(call.rows[i], call.scope.arena);
    const auto found = object.is(Kind::nested) ? find_json_path(object.chars(), keys) : std::nullopt;
    if (found) call.out[i] = value_of_json(*found, {Content::string}, call.scope.arena);
    return !found;
  });
}

}  // namespace

Node Binder::bind(const Syntax& syntax, char letter) {
  Node node = bind_as_is(syntax);
  // A comparison needs no converting to be a condition.
  const bool is_condition = syntax.kind == Syntax::Kind::call &&
                            std::ranges::count(comparison_functions(), syntax.name, &Function::name) > 0;
  if (letter == 'a' || (letter == 'b' && is_condition)) return node;
  Node conversion = {.kernel = conversion_for(letter), .children = {}, .prepared = {}, .syntax = &syntax};
  if (letter == 'n' && syntax.kind == Syntax::Kind::field) {
    // The field stays below it, to be shown in a message.
    conversion.kernel = read_field<&Cells::numbers>;
    conversion.lazy = true;
    conversion.slot = node.slot;
  }
  conversion.children.push_back(std::move(node));
  return fold(std::move(conversion));
}

Node Binder::bind_as_is(const Syntax& syntax) {
  switch (syntax.kind) {
    case Syntax::Kind::null: return constant(Value::null(), syntax);
    case Syntax::Kind::boolean: return constant(Value::of_boolean(syntax.name == "true"), syntax);
    case Syntax::Kind::text: return constant(Value::of_text(syntax.name), syntax);
    case Syntax::Kind::number: {
      const Value number = parse_number(syntax.name, expression_.constants_).by_point;
      if (!number.is_number()) syntax.refuse("this number is too large");
      return constant(number, syntax);
    }
    case Syntax::Kind::variable: return bind_variable(syntax);
    case Syntax::Kind::field: return bind_field(syntax);
    case Syntax::Kind::member: return bind_member(syntax);
    default: return bind_call(syntax);
  }
}

// It is read like a cell: as a number or a date where it is used as one.
Node Binder::bind_variable(const Syntax& syntax) {
  const char* const text = std::getenv(syntax.name.c_str());
  if (text == nullptr)
    syntax.refuse(
        fmt::format("the environment has no variable {}; export it, or leave out the $ if you mean the field",
                    syntax.name));
  if (valid_utf8_prefix(text) < std::strlen(text)) syntax.refuse("this variable's value is not UTF-8");
  const bool number = plain_number(text, DecimalMark::open, expression_.constants_).has_value();
  return constant(Value::of_cell(text, {number ? Content::plain_numbers : Content::text}), syntax);
}

Node Binder::bind_field(const Syntax& syntax) {
  expression_.needs_.push_back({expression_.fields_.size(), 1});
  return field(syntax.name, syntax);
}

// For a.b.c: the field "a.b.c", or else c of the field "a.b", or else c of b of the field "a".
Node Binder::bind_member(const Syntax& syntax) {
  std::vector<const Syntax*> chain = {&syntax};
  while (chain.back()->kind == Syntax::Kind::member) chain.push_back(chain.back()->children.data());
  if (chain.back()->kind != Syntax::Kind::field) return look_up_in(bind_as_is(syntax.children[0]), syntax);

  std::ranges::reverse(chain);
  std::vector<std::string> names = {chain[0]->name};
  for (size_t i = 1; i < chain.size(); ++i) names.push_back(names.back() + "." + chain[i]->name);
  const size_t first_slot = expression_.fields_.size();
  expression_.needs_.push_back({first_slot, chain.size()});
  std::vector<Node> fields(chain.size());
  for (size_t i = chain.size(); i-- > 0;) fields[i] = field(names[i], *chain[i]);

  Node node = std::move(fields[0]);
  for (size_t i = 1; i < chain.size(); ++i) {
    Node choice = {
        .kernel =
            [](const Call& call) {
              // A field that the batch has wins in the records that give it a value.
              const bool exists = call.scope.fields[call.node.children[0].slot].has_value();
              const Values named = exists ? evaluate(call.node.children[0], call.rows, call.scope) : Values();
              const Values inner = evaluate(call.node.children[1], call.rows, call.scope);
              for (size_t row = 0; row < call.out.size(); ++row) {
                const bool wins = exists && (!named[row].is(Kind::null) || inner[row].is(Kind::fault));
                call.out[row] = wins ? named[row] : inner[row];
              }
            },
        .lazy = true,
        .children = {},
        .prepared = {},
        .syntax = chain[i]};
    choice.children.push_back(std::move(fields[i]));
    choice.children.push_back(look_up_in(std::move(node), *chain[i]));
    node = std::move(choice);
  }
  if (chain.size() < 3) return node;
  const auto keys = std::make_shared<std::vector<std::string>>();
  for (size_t i = 1; i < chain.size(); ++i) keys->push_back(chain[i]->name);
  Node path = {.kernel = read_path, .lazy = true, .slot = first_slot, .prepared = keys, .syntax = &syntax};
  path.children.push_back(std::move(node));
  return path;
}

Node Binder::look_up_in(Node base, const Syntax& member) {
  Node node = {.kernel = find_function("[]")->kernel, .children = {}, .prepared = {}, .syntax = &member};
  node.children.push_back(std::move(base));
  node.children.push_back(constant(Value::of_text(member.name), member));
  return fold(std::move(node));
}

Node Binder::bind_call(const Syntax& syntax) {
  const Function* const function = find_function(syntax.name);
  if (function == nullptr) refuse_unknown(syntax);
  std::string letters = letters_for(syntax, function->signature);
  // What is ordered against a number must be one, and is read more quickly if that is known beforehand.
  const bool orders = syntax.name.starts_with('<') || syntax.name.starts_with('>');
  if (orders && std::ranges::count(syntax.children, Syntax::Kind::number, &Syntax::kind) > 0) letters = "nn";
  Node node = {
      .kernel = function->kernel, .lazy = function->lazy, .children = {}, .prepared = {}, .syntax = &syntax};
  for (size_t i = 0; i < letters.size(); ++i) node.children.push_back(bind(syntax.children[i], letters[i]));
  if (function->prepare != nullptr) function->prepare(node, expression_.constants_);
  return fold(std::move(node));
}

// A fault is not folded: it counts only if a record gets to it.
Node Binder::fold(Node node) {
  if (node.is_constant() || !std::ranges::all_of(node.children, &Node::is_constant)) return node;
  Scope scope;
  const uint32_t row = 0;
  const Value value = evaluate(node, {&row, 1}, scope)[0];
  return value.is(Kind::fault) ? std::move(node) : constant(value, *node.syntax);
}

Node Binder::constant(Value value, const Syntax& syntax) {
  return {
      .children = {}, .constant = value.kept_in(expression_.constants_), .prepared = {}, .syntax = &syntax};
}

Node Binder::field(std::string name, const Syntax& syntax) {
  expression_.fields_.emplace_back(std::move(name));
  return {.kernel = read_field<&Cells::values>,
          .children = {},
          .slot = expression_.fields_.size() - 1,
          .prepared = {},
          .syntax = &syntax};
}

}  // namespace filter
