#pragma once

#include <functional>
#include <memory>
#include <span>

#include "libfilter/expr/node.hpp"
#include "libfilter/expr/syntax.hpp"
#include "libfilter/record/batch.hpp"
#include "libfilter/record/demand.hpp"
#include "libfilter/record/field.hpp"

namespace filter {

// An expression that is ready to run. Any number of threads may run it at once.
class Expression {
 public:
  // `result` is a letter of a function's signature, to convert the value as that says. Throws usage errors.
  explicit Expression(Syntax syntax, char result = 'a');

  // Calls `take` with successive slices of the selected rows and their values, which are valid during the
  // call. A row whose value is a fault has been rejected in the batch.
  void run(Batch& batch, const std::function<void(Rows, Values)>& take) const;

  // All the selected rows at once, for a caller that needs several expressions side by side. The values live
  // in `scope`. Faults are left to the caller, which explain() helps.
  Values run_all(Batch& batch, Scope& scope) const;
  std::string explain(uint32_t row, Scope& scope) const;

  // At the end of the stream: throws if no record had one of its fields.
  void check_fields() const;

  const Syntax& syntax() const { return *syntax_; }

  // The field that it is, if it is nothing more.
  const Field* plain_field() const;
  const std::vector<Field>& fields() const { return fields_; }
  bool mentions(std::string_view field) const;
  void add_fields_to(Demand& demand) const;

 private:
  friend class Binder;

  // `a.b` may be a field of that name or a member of `a`; one of the slots [first, first + count) must exist.
  struct Need {
    size_t first;
    size_t count;
  };

  void enter(Batch& batch, Scope& scope) const;

  std::unique_ptr<const Syntax> syntax_;
  Arena constants_;
  std::vector<Field> fields_;
  std::vector<Need> needs_;
  Node root_;
};

}  // namespace filter
