#include "libfilter/expr/syntax.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "libfilter/base/bytes.hpp"
#include "libfilter/base/error.hpp"
#include "libfilter/base/limits.hpp"
#include "libfilter/base/unicode.hpp"
#include "libfilter/expr/lexer.hpp"

namespace filter {
namespace {

// From the loosest binding to the tightest.
enum Level : uint8_t { none, either, both, negation, comparison, sum, product, sign };

class Parser {
 public:
  Parser(std::string_view text, size_t start)
      : source_(std::make_shared<const std::string>(text)), lexer_(source_, start) {
    if (valid_utf8_prefix(text) < text.size())
      lexer_.refuse(valid_utf8_prefix(text), "the expression is not UTF-8");
    advance();
  }

  Syntax parse() {
    Syntax result = expression(either);
    if (token_.kind == Token::Kind::word || token_.kind == Token::Kind::number) {
      refuse("an operator is missing; a field name with spaces goes in `backquotes`");
    }
    if (token_.kind != Token::Kind::end) refuse("an operator is missing, or this is one too many");
    return result;
  }

 private:
  Token advance() {
    previous_end_ = token_.end;
    return std::exchange(token_, lexer_.next());
  }

  [[noreturn]] void refuse(std::string_view message) const { lexer_.refuse(token_.begin, message); }

  bool is(std::string_view symbol) const {
    return token_.kind == Token::Kind::symbol && token_.text == symbol;
  }
  bool is_word(std::string_view word) const {
    return token_.kind == Token::Kind::word && folded(token_.text) == word;
  }

  bool take(std::string_view symbol) {
    const bool found = is(symbol);
    if (found) advance();
    return found;
  }

  void expect(std::string_view symbol) {
    if (!take(symbol)) refuse(fmt::format("a {} is missing", symbol));
  }

  void check_depth(size_t depth) const {
    if (depth > limits::nesting)
      refuse(fmt::format("the expression is nested over {} deep, which is the limit", limits::nesting));
  }

  Syntax make(Syntax::Kind kind, std::string name, size_t begin, std::vector<Syntax> children = {}) const {
    size_t height = 1;
    for (const Syntax& child : children) height = std::max(height, child.height + 1);
    check_depth(height);
    return {kind, std::move(name), std::move(children), source_, begin, previous_end_, height};
  }

  template <typename... Children>
  Syntax call(std::string name, size_t begin, Children... children) const {
    std::vector<Syntax> list;
    (list.push_back(std::move(children)), ...);
    return make(Syntax::Kind::call, std::move(name), begin, std::move(list));
  }

  Level infix_level() const {
    if (is_word("or")) return either;
    if (is_word("and")) return both;
    if (is_word("in") || is_word("not") || is("==") || is("!=") || is("<") || is("<=") || is(">") ||
        is(">=") || is("=~"))
      return comparison;
    if (is("+") || is("-")) return sum;
    return is("*") || is("/") || is("//") || is("%") ? product : none;
  }

  Syntax expression(int least) {
    check_depth(++depth_);
    const size_t begin = token_.begin;
    Syntax left = prefixed();
    for (Level level = none; (level = infix_level()) >= least;) {
      std::string name = folded(advance().text);
      const bool negated = name == "not";
      if (negated && !is_word("in")) refuse("after a value, not must be followed by in");
      if (negated) name = folded(advance().text);
      Syntax right = name == "in" && is("(") ? sequence("[list]", token_.begin, ")") : expression(level + 1);
      left = call(name, begin, std::move(left), std::move(right));
      if (negated) left = call("not", begin, std::move(left));
      if (level == comparison && infix_level() == comparison)
        refuse("comparisons cannot be chained; join them with and");
    }
    --depth_;
    return left;
  }

  Syntax prefixed() {
    const size_t begin = token_.begin;
    if (is_word("not") || is("-") || is("+")) {
      const std::string name = is("-") ? "negate" : is("+") ? "number" : "not";
      advance();
      Syntax operand = expression(name == "not" ? negation : sign);
      return call(name, begin, std::move(operand));
    }
    Syntax value = primary();
    while (is(".") || is("[")) {
      if (take("[")) {
        Syntax position = expression(either);
        expect("]");
        value = call("[]", begin, std::move(value), std::move(position));
        continue;
      }
      advance();
      if (token_.kind != Token::Kind::word && token_.kind != Token::Kind::quoted_name)
        refuse("a name must follow the dot; a position goes in [brackets]");
      std::vector<Syntax> base;
      base.push_back(std::move(value));
      std::string key = advance().text;
      value = make(Syntax::Kind::member, std::move(key), begin, std::move(base));
    }
    return value;
  }

  Syntax primary() {
    const size_t begin = token_.begin;
    if (is("[")) return sequence("[list]", begin, "]");
    if (is("{")) return sequence("{object}", begin, "}");
    if (take("(")) {
      Syntax inner = expression(either);
      expect(")");
      return inner;
    }
    if (token_.kind == Token::Kind::symbol || token_.kind == Token::Kind::end) refuse("a value is missing");
    const Token token = advance();
    switch (token.kind) {
      case Token::Kind::number: return make(Syntax::Kind::number, token.text, begin);
      case Token::Kind::text: return make(Syntax::Kind::text, token.text, begin);
      case Token::Kind::variable: return make(Syntax::Kind::variable, token.text, begin);
      case Token::Kind::quoted_name: return make(Syntax::Kind::field, token.text, begin);
      default: break;
    }
    if (is("(")) return sequence(folded(token.text), begin, ")");
    const std::string word = folded(token.text);
    if (word == "null") return make(Syntax::Kind::null, word, begin);
    if (word == "true" || word == "false") return make(Syntax::Kind::boolean, word, begin);
    return make(Syntax::Kind::field, token.text, begin);
  }

  // From an opening bracket to `closer`. An object's keys and values alternate.
  Syntax sequence(std::string name, size_t begin, std::string_view closer) {
    advance();
    std::vector<Syntax> items;
    std::unordered_set<std::string> keys;
    while (!take(closer)) {
      if (closer == "}") {
        if (token_.kind == Token::Kind::symbol || token_.kind == Token::Kind::end ||
            token_.kind == Token::Kind::variable)
          refuse("a key is missing");
        if (!keys.insert(token_.text).second) refuse("the object has this key already");
        const Token key = advance();
        items.push_back(make(Syntax::Kind::text, key.text, key.begin));
        expect(":");
      }
      items.push_back(expression(either));
      if (!take(",") && !is(closer)) refuse(fmt::format("a comma or a {} is missing", closer));
    }
    return make(Syntax::Kind::call, std::move(name), begin, std::move(items));
  }

  std::shared_ptr<const std::string> source_;
  Lexer lexer_;
  Token token_;
  size_t previous_end_ = 0;
  size_t depth_ = 0;
};

}  // namespace

void Syntax::refuse(std::string_view message) const {
  // One line of a long expression is enough to find the place by.
  std::string text = *source;
  std::ranges::replace_if(text, is_space, ' ');
  size_t from = begin - std::min<size_t>(begin, 70);
  while (from < begin && (text[from] & 0xC0) == 0x80) ++from;
  const std::string before =
      (from > 0 ? "..." : "") + printable(std::string_view(text).substr(from, begin - from));
  fail_usage("{}\n  {}{}\n  {}^", message, before,
             printable(first_characters(std::string_view(text).substr(begin), 70)),
             std::string(display_width(before), ' '));
}

Syntax parse_expression(std::string_view text) { return Parser(text, 0).parse(); }

Assignment parse_assignment(std::string_view text) {
  Lexer lexer(std::make_shared<const std::string>(text), 0);
  const Token quoted = trim(text).starts_with('`') ? lexer.next() : Token();
  const size_t equals = text.find('=', quoted.end);
  const std::string_view bare = trim(text.substr(quoted.end, equals - quoted.end));
  const bool compares =
      equals != std::string_view::npos && (text.substr(equals, 2) == "==" || text.substr(equals, 2) == "=~");
  if (equals == std::string_view::npos || compares || bare.empty() == (quoted.end == 0) ||
      bare.find_first_of("<>!\"'") != std::string_view::npos) {
    lexer.refuse(0,
                 "this sets no field; write 'NAME = EXPRESSION', in quotes so that the shell keeps it whole");
  }
  return {quoted.end > 0 ? quoted.text : std::string(bare), Parser(text, equals + 1).parse()};
}

}  // namespace filter
