#pragma once

#include "libfilter/expr/expression.hpp"
#include "libfilter/expr/function.hpp"

namespace filter {

// Turns syntax into nodes: finds the functions, converts their arguments, and works out what is constant.
class Binder {
 public:
  explicit Binder(Expression& expression) : expression_(expression) {}

  Node bind(const Syntax& syntax, char letter);

 private:
  Node bind_as_is(const Syntax& syntax);
  Node bind_variable(const Syntax& syntax);
  Node bind_field(const Syntax& syntax);
  Node bind_member(const Syntax& syntax);
  Node bind_call(const Syntax& syntax);
  Node look_up_in(Node base, const Syntax& member);
  Node fold(Node node);
  Node constant(Value value, const Syntax& syntax);
  Node field(std::string name, const Syntax& syntax);

  Expression& expression_;
};

}  // namespace filter
