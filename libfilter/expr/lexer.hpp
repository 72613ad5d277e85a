#pragma once

#include <memory>
#include <string>

#include "libfilter/expr/syntax.hpp"

namespace filter {

struct Token {
  enum class Kind : uint8_t { end, number, text, word, quoted_name, variable, symbol };

  Kind kind = Kind::end;
  std::string text;  // without quotes, escapes or the dollar
  size_t begin = 0;
  size_t end = 0;
};

class Lexer {
 public:
  Lexer(std::shared_ptr<const std::string> source, size_t start)
      : source_(std::move(source)), text_(*source_), at_(start) {}

  Token next();

  [[noreturn]] void refuse(size_t position, std::string_view message) const;

 private:
  std::string take_while(bool (*test)(char));
  std::string take_number();
  std::string take_quoted();
  std::string take_symbol();

  std::shared_ptr<const std::string> source_;
  std::string_view text_;
  size_t at_;
};

}  // namespace filter
