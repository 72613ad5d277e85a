#pragma once

// A bound expression, and how it is evaluated: each node works through a whole slice of rows at once.
// An error is a value, of kind fault, that passes up through the nodes above it, so that one bad record
// costs no exception and disturbs no other. The characters of every value lie in a batch or an arena, and so
// have padding behind them.

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "libfilter/expr/syntax.hpp"
#include "libfilter/record/column.hpp"

namespace filter {

struct Node;

using Rows = std::span<const uint32_t>;

// A value for each row of a slice, or one for them all.
struct Values {
  const Value* data = nullptr;
  size_t mask = 0;

  Value operator[](size_t i) const { return data[i & mask]; }
  bool is_constant() const { return mask == 0; }
};

// What one thread needs to evaluate an expression on one batch.
struct Scope {
  std::vector<std::optional<Cells>> fields;
  Arena arena;
  bool explaining = false;  // a fault then gets a whole message for its reason, where it arises
};

struct Call {
  const Node& node;
  Rows rows;
  std::span<const Values> arguments;  // empty for a lazy node, which evaluates what it needs
  std::span<Value> out;
  Scope& scope;
};

using Kernel = void (*)(const Call&);

struct Node {
  Kernel kernel = nullptr;  // null for a constant
  bool lazy = false;
  std::vector<Node> children;
  Value constant = Value::null();
  size_t slot = 0;                       // of a field
  std::shared_ptr<const void> prepared;  // whatever its function works out once, such as a compiled pattern
  const Syntax* syntax = nullptr;

  bool is_constant() const { return kernel == nullptr; }
};

Values evaluate(const Node& node, Rows rows, Scope& scope);

// For a lazy node: evaluates an argument for the positions that `wanted` picks, and only those, into the
// result.
template <typename Wanted>
void fill_where(const Call& call, size_t argument, Wanted wanted) {
  const std::span<uint32_t> positions = call.scope.arena.array<uint32_t>(call.rows.size());
  const std::span<uint32_t> rows = call.scope.arena.array<uint32_t>(call.rows.size());
  size_t count = 0;
  for (size_t i = 0; i < call.rows.size(); ++i) {
    positions[count] = static_cast<uint32_t>(i);
    rows[count] = call.rows[i];
    count += wanted(i) ? 1 : 0;
  }
  const Values values = evaluate(call.node.children[argument], rows.first(count), call.scope);
  for (size_t i = 0; i < count; ++i) call.out[positions[i]] = values[i];
}

}  // namespace filter
