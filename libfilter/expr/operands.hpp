#pragma once

#include <span>
#include <vector>

#include "libfilter/expr/expression.hpp"

namespace filter {

// The values of several expressions for one batch, side by side.
class Operands {
 public:
  // Rejects the rows where any of them is a fault, and takes those out of the selection. The values then go
  // by position in the selection.
  Operands(std::span<const Expression> expressions, Batch& batch);

  Values operator[](size_t expression) const { return values_[expression]; }

 private:
  std::vector<Scope> scopes_;
  std::vector<Values> values_;
};

// The value of a call's argument that must not depend on the record; `letter` is as in a signature.
Value constant_argument(const Syntax& call, size_t position, char letter, Arena& arena);

}  // namespace filter
