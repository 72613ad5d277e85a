#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace filter {

// An expression as written. Operators are calls, named as they are spelled; `a[0]` calls "[]", `-a` calls
// "negate", and the literals `[1, 2]` and `{a: 1}` call "[list]" and "{object}".
struct Syntax {
  enum class Kind : uint8_t { null, boolean, number, text, variable, field, member, call };

  Kind kind = Kind::null;
  std::string name;  // or a literal's text; a member's key
  std::vector<Syntax> children;

  std::shared_ptr<const std::string> source;  // the whole expression
  size_t begin = 0;
  size_t end = 0;
  size_t height = 1;

  std::string_view spelling() const { return std::string_view(*source).substr(begin, end - begin); }

  // Throws a usage error that shows the expression, with a caret under this part.
  [[noreturn]] void refuse(std::string_view message) const;
};

Syntax parse_expression(std::string_view text);

struct Assignment {
  std::string name;
  Syntax value;
};

// NAME = EXPRESSION
Assignment parse_assignment(std::string_view text);

}  // namespace filter
