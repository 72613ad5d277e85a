#include "libfilter/expr/lexer.hpp"

#include <fmt/format.h>

#include <array>

#include "libfilter/base/bytes.hpp"
#include "libfilter/base/unicode.hpp"

namespace filter {
namespace {

bool is_word_part(char c) { return is_letter(c) || is_digit(c) || c == '_' || (c & 0x80) != 0; }

}  // namespace

Token Lexer::next() {
  take_while(is_space);
  Token token = {Token::Kind::end, "", at_, at_};
  if (at_ == text_.size()) return token;
  const char first = text_[at_];
  const bool after_value =
      at_ > 0 && (is_word_part(text_[at_ - 1]) || text_[at_ - 1] == ']' || text_[at_ - 1] == '`');
  if (is_digit(first) ||
      (first == '.' && !after_value && at_ + 1 < text_.size() && is_digit(text_[at_ + 1]))) {
    token = {Token::Kind::number, take_number(), token.begin};
  } else if (is_word_part(first)) {
    token = {Token::Kind::word, take_while(is_word_part), token.begin};
  } else if (first == '"' || first == '\'' || first == '`') {
    token = {first == '`' ? Token::Kind::quoted_name : Token::Kind::text, take_quoted(), token.begin};
  } else if (first == '$') {
    ++at_;
    token = {Token::Kind::variable, take_while(is_word_part), token.begin};
    if (token.text.empty()) refuse(token.begin, "the name of an environment variable must follow the $");
  } else {
    token = {Token::Kind::symbol, take_symbol(), token.begin};
  }
  token.end = at_;
  return token;
}

void Lexer::refuse(size_t position, std::string_view message) const {
  Syntax{.name = "", .children = {}, .source = source_, .begin = position, .end = position}.refuse(message);
}

std::string Lexer::take_while(bool (*test)(char)) {
  const size_t start = at_;
  while (at_ < text_.size() && test(text_[at_])) ++at_;
  return std::string(text_.substr(start, at_ - start));
}

std::string Lexer::take_number() {
  const size_t start = at_;
  // Takes one of `leads` if digits follow it.
  const auto take_part = [&](std::initializer_list<std::string_view> leads) {
    for (const std::string_view lead : leads) {
      if (!text_.substr(at_).starts_with(lead) || at_ + lead.size() == text_.size() ||
          !is_digit(text_[at_ + lead.size()]))
        continue;
      at_ += lead.size();
      take_while(is_digit);
      return;
    }
  };
  take_while(is_digit);
  take_part({"."});
  take_part({"e", "E", "e+", "E+", "e-", "E-"});
  if (at_ < text_.size() && is_word_part(text_[at_]))
    refuse(start, "this is no number; a field whose name starts with a digit goes in `backquotes`");
  return std::string(text_.substr(start, at_ - start));
}

std::string Lexer::take_quoted() {
  const size_t start = at_;
  const char quote = text_[at_++];
  std::string result;
  for (; at_ < text_.size(); ++at_) {
    const char c = text_[at_];
    const char next = at_ + 1 < text_.size() ? text_[at_ + 1] : '\0';
    if (c == quote && (quote != '`' || next != '`')) {
      ++at_;
      return result;
    }
    // Other backslashes stay, so that a regular expression needs no more of them than it has.
    constexpr std::string_view letters = "ntr\\\"'";
    if (c == quote || (quote != '`' && c == '\\' && letters.find(next) != std::string_view::npos)) {
      result += c == quote ? quote : "\n\t\r\\\"'"[letters.find(next)];
      ++at_;
    } else {
      result += c;
    }
  }
  refuse(start, "this quote is never closed");
}

std::string Lexer::take_symbol() {
  const std::string_view rest = text_.substr(at_);
  static constexpr std::array<std::array<std::string_view, 2>, 5> strangers = {
      {{"&&", "and"}, {"||", "or"}, {"<>", "!="}, {"**", "pow(x, y)"}, {"^", "pow(x, y)"}}};
  for (const auto& [symbol, ours] : strangers) {
    if (rest.starts_with(symbol)) refuse(at_, fmt::format("{} is written {} here", symbol, ours));
  }
  for (const std::string_view symbol : {"==", "!=", "<=", ">=", "=~", "//"}) {
    if (!rest.starts_with(symbol)) continue;
    at_ += 2;
    return std::string(symbol);
  }
  if (rest[0] == '=') refuse(at_, "a single = does not compare; write ==");
  if (rest[0] == '!') refuse(at_, "! is written not here");
  if (std::string_view("+-*/%<>()[]{},:.").find(rest[0]) == std::string_view::npos) {
    refuse(at_, fmt::format("{} means nothing here; a field name that holds it goes in `backquotes`",
                            in_quotes(rest.substr(0, 1))));
  }
  ++at_;
  return std::string(rest.substr(0, 1));
}

}  // namespace filter
