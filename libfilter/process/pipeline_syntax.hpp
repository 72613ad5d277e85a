#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace filter {

// A program and its arguments; never empty.
using Command = std::vector<std::string>;

struct PipelineSyntax {
  std::vector<Command> commands;      // at least one
  std::optional<std::string> input;   // < FILE
  std::optional<std::string> output;  // > FILE
};

// Reads the part of the shell's language that is |, quotes, backslashes, globs, ~/, $name, a first < FILE and
// a last > FILE, and expands it now. A variable's value is part of one word, and is never split, globbed or
// read as syntax. Any other shell syntax, and an unset name, is a usage error with a caret.
PipelineSyntax parse_pipeline(std::string_view text);

// The value of a variable, if it is set.
using Variables = std::function<std::optional<std::string>(const std::string& name)>;
std::optional<std::string> from_environment(const std::string& name);

// The same with other variables than the environment's, and globs left as they are.
PipelineSyntax outline_pipeline(std::string_view text, const Variables& variables);

// Expands $name, ${name} and a first ~/ in a path. Nothing else in it is syntax.
std::string expand_path(std::string_view text, const Variables& variables);

}  // namespace filter
