#include "libfilter/process/pipeline_syntax.hpp"

#include <glob.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "libfilter/base/bytes.hpp"
#include "libfilter/base/error.hpp"
#include "libfilter/expr/syntax.hpp"

namespace filter {
namespace {

bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

// The size of the variable's name that `text` starts with, or 0.
size_t name_size(std::string_view text) {
  const auto fits = [](char c) {
    return is_digit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
  };
  return text.empty() || is_digit(text[0]) ? 0 : std::ranges::find_if_not(text, fits) - text.begin();
}

class Word {
 public:
  void add_quoted(std::string_view text) {
    text_ += text;
    for (const char c : text) {
      if (is_one_of(c, "*?[]\\!^-")) pattern_ += '\\';
      pattern_ += c;
    }
  }

  void add_bare(char c) {
    text_ += c;
    pattern_ += c;
    is_glob_ = is_glob_ || is_one_of(c, "*?[");
  }

  // As in the shell, a glob that matches nothing stands for itself.
  std::vector<std::string> expand(bool globs) const {
    glob_t found = {};
    const std::unique_ptr<glob_t, decltype(&globfree)> owner(&found, &globfree);
    if (!globs || !is_glob_ || glob(pattern_.c_str(), 0, nullptr, &found) != 0) return {text_};
    std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    // A file's name must not pass for an option.
    for (std::string& path : paths) {
      if (path.starts_with('-')) path.insert(0, "./");
    }
    return paths;
  }

 private:
  std::string text_;
  std::string pattern_;
  bool is_glob_ = false;
};

class Parser {
 public:
  Parser(std::string_view text, Variables variables, bool globs)
      : text_(text), variables_(std::move(variables)), globs_(globs) {}

  PipelineSyntax parse() {
    if (const size_t nul = text_.find('\0'); nul != std::string_view::npos)
      refuse(nul, "a program's arguments cannot hold a NUL");
    while (true) {
      pipeline_.commands.push_back(take_command());
      if (at_end()) return std::move(pipeline_);
      if (rest().starts_with("||")) refuse_shell("||");
      if (pipeline_.output) refuse(at_, "> FILE ends the pipeline, so no | can follow it");
      ++at_;
    }
  }

  std::string parse_path() {
    std::string path = take("~/") ? variable("HOME", 0) + '/' : "";
    while (!at_end()) path += text_[at_] == '$' ? take_variable() : std::string(1, text_[at_++]);
    return path;
  }

 private:
  std::string_view rest() const { return text_.substr(at_); }
  bool at_end() const { return at_ == text_.size(); }
  bool at_command_end() const { return at_end() || text_[at_] == '|'; }
  bool at_word_end() const { return at_command_end() || is_space(text_[at_]) || is_one_of(text_[at_], "<>"); }

  bool take(std::string_view symbol) {
    if (!rest().starts_with(symbol)) return false;
    at_ += symbol.size();
    return true;
  }

  // Returns where the first line break among them was.
  std::optional<size_t> skip_spaces() {
    std::optional<size_t> line_break;
    while (true) {
      if (take("\\\n")) continue;
      if (at_end() || !is_space(text_[at_])) return line_break;
      if (text_[at_] == '\n' && !line_break) line_break = at_;
      ++at_;
    }
  }

  Command take_command() {
    Command command;
    skip_spaces();
    const size_t start = at_;
    if (const size_t size = name_size(rest()); size > 0 && rest().substr(size).starts_with('='))
      refuse(at_, "to set a variable for one program, write: env NAME=VALUE PROGRAM");
    while (!at_command_end()) {
      if (is_one_of(text_[at_], "<>")) {
        take_redirection();
      } else {
        std::ranges::move(take_word().expand(globs_), std::back_inserter(command));
      }
      if (const std::optional<size_t> line_break = skip_spaces(); line_break && !at_command_end())
        refuse(*line_break, "a pipeline is one command; end the line with | or \\ to go on");
    }
    if (command.empty()) refuse(start, "a program's name is missing here");
    return command;
  }

  void take_redirection() {
    for (const std::string_view symbol : {"<<", ">>", "<&", ">&", "<(", ">(", "<>", ">|"}) {
      if (rest().starts_with(symbol)) refuse_shell(symbol);
    }
    const size_t start = at_;
    const char symbol = text_[at_++];
    std::optional<std::string>& file = symbol == '<' ? pipeline_.input : pipeline_.output;
    if (symbol == '<' && !pipeline_.commands.empty())
      refuse(start, "only the first program can have < FILE; if this is a comparison, put it in quotes");
    if (file) refuse(start, fmt::format("a pipeline has only one {} FILE", symbol));
    if (skip_spaces() || at_word_end()) refuse(start, fmt::format("a file's name must follow {}", symbol));
    const std::vector<std::string> paths = take_word().expand(globs_);
    if (paths.size() > 1) refuse(start, fmt::format("{} takes one file, and {} match", symbol, paths.size()));
    file = paths[0];
  }

  Word take_word() {
    Word word;
    const size_t start = at_;
    if (text_[at_] == '#') refuse_shell("#");
    if (take("~")) {
      if (!at_word_end() && text_[at_] != '/')
        refuse(start, "only ~ and ~/ are expanded; write the path out");
      word.add_quoted(variable("HOME", start));
    }
    while (!at_word_end()) take_piece(word);
    const std::string_view spelling = text_.substr(start, at_ - start);
    if (!at_command_end() && !is_space(text_[at_]) && std::ranges::all_of(spelling, is_digit)) {
      at_ = start;
      refuse_shell(rest().substr(0, spelling.size() + 1));
    }
    return word;
  }

  void take_piece(Word& word) {
    const size_t start = at_;
    if (take("\\\n")) return;
    if (rest().starts_with("&&") || rest().starts_with("$'") || rest().starts_with("$\""))
      refuse_shell(rest().substr(0, 2));
    if (is_one_of(text_[at_], ";&()`")) refuse_shell(rest().substr(0, 1));
    if (take("\\")) {
      if (at_end()) refuse(start, "nothing follows this backslash");
      word.add_quoted(text_.substr(at_++, 1));
    } else if (take("'")) {
      const size_t size = rest().find('\'');
      if (size == std::string_view::npos) refuse(start, "this quote is never closed");
      word.add_quoted(rest().substr(0, size));
      at_ += size + 1;
    } else if (text_[at_] == '"') {
      take_double_quoted(word);
    } else if (text_[at_] == '$') {
      word.add_quoted(take_variable());
    } else {
      word.add_bare(text_[at_++]);
    }
  }

  void take_double_quoted(Word& word) {
    const size_t start = at_++;
    while (!take("\"")) {
      if (at_end()) refuse(start, "this quote is never closed");
      if (take("\\\n")) continue;
      if (text_[at_] == '`') refuse_shell("`");
      if (text_[at_] == '$') {
        word.add_quoted(take_variable());
        continue;
      }
      if (text_[at_] == '\\' && rest().size() > 1 && is_one_of(text_[at_ + 1], "\"\\$`")) ++at_;
      word.add_quoted(text_.substr(at_++, 1));
    }
  }

  std::string take_variable() {
    const size_t start = at_;
    if (rest().size() > 1 && is_one_of(text_[at_ + 1], "(?$!#*@-0123456789"))
      refuse_shell(rest().substr(0, 2));
    ++at_;
    const bool braced = take("{");
    const std::string name(rest().substr(0, name_size(rest())));
    at_ += name.size();
    if (braced && (name.empty() || !take("}"))) refuse(start, "only a variable's name can stand in ${ }");
    return name.empty() ? "$" : variable(name, start);
  }

  std::string variable(const std::string& name, size_t position) const {
    const std::optional<std::string> value = variables_(name);
    if (!value) refuse(position, fmt::format("${} is not set; export it, or put it in single quotes", name));
    return *value;
  }

  [[noreturn]] void refuse_shell(std::string_view symbol) const {
    refuse(at_,
           fmt::format("{} needs a shell, and none runs this; put it in single quotes, or use sh -c '...'",
                       symbol));
  }

  [[noreturn]] void refuse(size_t position, std::string_view message) const {
    const auto source = std::make_shared<const std::string>(text_);
    Syntax{.name = "", .children = {}, .source = source, .begin = position, .end = position}.refuse(message);
  }

  std::string_view text_;
  Variables variables_;
  bool globs_;
  size_t at_ = 0;
  PipelineSyntax pipeline_;
};

}  // namespace

PipelineSyntax parse_pipeline(std::string_view text) { return Parser(text, from_environment, true).parse(); }

PipelineSyntax outline_pipeline(std::string_view text, const Variables& variables) {
  return Parser(text, variables, false).parse();
}

std::string expand_path(std::string_view text, const Variables& variables) {
  return Parser(text, variables, false).parse_path();
}

std::optional<std::string> from_environment(const std::string& name) {
  const char* const value = std::getenv(name.c_str());
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

}  // namespace filter
