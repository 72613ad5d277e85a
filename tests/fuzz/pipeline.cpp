// The input is a pipeline. It is only parsed: nothing runs, and globs are not expanded.

#include "libfilter/process/pipeline_syntax.hpp"
#include "tests/fuzz/harness.hpp"

namespace filter {
namespace {

// Every variable but $unset has this value.
Variables all_are(const std::string& value) {
  return [value](const std::string& name) { return name == "unset" ? std::nullopt : std::optional(value); };
}

std::optional<PipelineSyntax> parse(std::string_view text, const std::string& value) {
  std::optional<PipelineSyntax> pipeline;
  succeeds([&] { pipeline = outline_pipeline(text, all_are(value)); });
  return pipeline;
}

std::string quoted_word(std::string_view word) {
  std::string text = " '";
  for (const char& c : word) text += c == '\'' ? R"('\'')" : std::string_view(&c, 1);
  return text + "' ";
}

std::string spelled_out(const PipelineSyntax& pipeline) {
  std::string text = pipeline.input ? "<" + quoted_word(*pipeline.input) : "";
  for (const Command& command : pipeline.commands) {
    require(!command.empty(), "a command has a program");
    if (&command != pipeline.commands.data()) text += '|';
    for (const std::string& word : command) text += quoted_word(word);
  }
  return pipeline.output ? text + ">" + quoted_word(*pipeline.output) : text;
}

std::vector<size_t> word_counts(const PipelineSyntax& pipeline) {
  std::vector<size_t> counts = {pipeline.input ? 1U : 0U, pipeline.output ? 1U : 0U};
  for (const Command& command : pipeline.commands) counts.push_back(command.size());
  return counts;
}

}  // namespace

void fuzz(std::string_view input) {
  succeeds([&] { expand_path(input, all_are("x")); });

  const std::optional<PipelineSyntax> plain = parse(input, "x");
  const std::optional<PipelineSyntax> awkward = parse(input, "a b | 'c\" > $unset *\\");
  require(plain.has_value() == awkward.has_value(), "a variable's value is never syntax");
  if (!plain) return;
  require(word_counts(*plain) == word_counts(*awkward), "a variable's value is part of one word");

  const std::optional<PipelineSyntax> again = parse(spelled_out(*awkward), "");
  require(again && again->commands == awkward->commands && again->input == awkward->input &&
              again->output == awkward->output,
          "words in single quotes are read as they are");
}

}  // namespace filter
