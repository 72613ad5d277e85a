#include "libfilter/expr/node.hpp"

#include <algorithm>

#include "libfilter/record/reading.hpp"

namespace filter {
namespace {

// As the argument that a fault blames, this says that its reason is a whole message already.
constexpr uint32_t explained = UINT32_MAX;

Value explain(const Node& node, Value fault, Rows row, Scope& scope) {
  std::string message = fault.reason();
  if (fault.blamed() < node.children.size()) {
    const Node& child = node.children[fault.blamed()];
    const Value culprit = evaluate(child, row, scope)[0];
    const Syntax::Kind kind = child.syntax->kind;
    const bool literal = kind == Syntax::Kind::number || kind == Syntax::Kind::text ||
                         (child.is_constant() && child.syntax->spelling() == text_of(culprit, scope.arena));
    message = describe_fault(literal ? "" : printable(child.syntax->spelling()), culprit, fault);
  }
  return Value::fault(scope.arena.copy({message.c_str(), message.size() + 1}).data()).blaming(explained);
}

}  // namespace

Values evaluate(const Node& node, Rows rows, Scope& scope) {
  if (node.is_constant()) return {&node.constant, 0};
  const std::span<Values> arguments = scope.arena.array<Values>(node.lazy ? 0 : node.children.size());
  for (size_t i = 0; i < arguments.size(); ++i) arguments[i] = evaluate(node.children[i], rows, scope);
  const std::span<Value> out = scope.arena.array<Value>(rows.size());
  node.kernel({node, rows, arguments, out, scope});
  if (scope.explaining && !out.empty() && out[0].is(Kind::fault) && out[0].blamed() != explained)
    out[0] = explain(node, out[0], rows, scope);
  return {out.data(), SIZE_MAX};
}

}  // namespace filter
