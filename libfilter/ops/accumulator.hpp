#pragma once

#include <memory>
#include <span>
#include <string>

#include "libfilter/expr/node.hpp"
#include "libfilter/ops/budget.hpp"

namespace filter {

// What an aggregate computes.
struct Aggregation {
  std::string function;
  Decimal fraction = {5, 1};  // of a quantile

  // Whether it needs every value, and so a budget of its own.
  bool is_holistic() const;
};

// The state of one aggregate for many groups. Nulls are passed over.
class Accumulator {
 public:
  virtual ~Accumulator() = default;

  // The values have been converted as the function's signature says. Rows come in input order, so that
  // doubles add up the same way every time.
  virtual void add(std::span<const uint32_t> groups, size_t group_count, Values values) = 0;

  // Once for each group, in ascending order, after the last add().
  virtual Value result(uint32_t group, Arena& arena) = 0;

  // In bytes, beyond its budget.
  virtual size_t memory() const = 0;
};

// Besides the aggregates of expressions there is "[joined]", which puts texts end to end.
std::unique_ptr<Accumulator> make_accumulator(const Aggregation& aggregation, Budget budget);

}  // namespace filter
