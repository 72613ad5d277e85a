#include "libfilter/cli/completions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "libfilter/base/unicode.hpp"

namespace filter {
namespace {

using Words = std::vector<std::string>;

// What is worth offering for one tool.
struct Offer {
  std::string_view name;
  std::vector<Option> options;
  Words commands;  // for the first operand
  bool takes_files;
};

bool names_a_file(std::string_view placeholder) {
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"FILE", "FOLDER", "DATABASE", "JOB", "PLACE"},
      [&](std::string_view word) { return placeholder.find(word) != std::string::npos; });
}

// They are in the placeholder, as in "dmy|mdy"; or, for a FORMAT or a KIND, in the help after any colon.
Words choices_of(const Option& option) {
  if (option.value.find('|') != std::string_view::npos) return split(option.value, '|');
  if (option.value != "FORMAT" && option.value != "KIND") return {};
  Words choices = split(option.help.substr(option.help.find(':') + 1), ' ');
  for (std::string& word : choices) word.erase(std::min(word.find_first_of(",.("), word.size()));
  std::erase_if(choices, [](const std::string& word) { return word.empty() || word == "or"; });
  return choices;
}

// The usage gives commands in lower case: as choices in its first word, or each on a line of its own.
Words commands_in(std::string_view operands) {
  Words commands;
  for (const std::string& line : split(operands, '\n')) {
    for (const std::string& word : split(split(trim(line), ' ')[0], '|')) {
      if (!word.empty() && word[0] >= 'a' && word[0] <= 'z') commands.push_back(word);
    }
  }
  return commands;
}

Offer offer_of(const Tool& tool) {
  Offer offer = {tool.name, all_options(tool), commands_in(tool.operands), names_a_file(tool.operands)};
  std::erase_if(offer.options, [](const Option& option) {
    return option.help.empty() && option.name != "help" && option.name != "version";
  });
  return offer;
}

std::string with_backslashes(std::string_view text, std::string_view special) {
  std::string result;
  for (const char character : text) {
    if (character == '\\' || special.find(character) != std::string_view::npos) result += '\\';
    result += character;
  }
  return result;
}

// For bash and zsh.
std::string in_apostrophes(std::string_view text) {
  return fmt::format("'{}'", fmt::join(split(text, '\''), R"('\'')"));
}

std::string for_bash(const Offer& offer) {
  Words names;
  std::string values;
  for (const Option& option : offer.options) {
    names.push_back(fmt::format("--{}", option.name));
    if (option.value.empty()) continue;
    values += fmt::format(
        "    {}{}) {} ;;\n", names.back(), option.letter == 0 ? "" : fmt::format(" | -{}", option.letter),
        names_a_file(option.value) ? "return"
                                   : fmt::format("words='{}'", fmt::join(choices_of(option), " ")));
  }
  const std::string commands =
      offer.commands.empty()
          ? "return"
          : fmt::format(
                "words='{}'\n            for word in $words; do "
                "[[ \" ${{COMP_WORDS[*]:1:COMP_CWORD-1}} \" != *\" $word \"* ]] || return; done",
                fmt::join(offer.commands, " "));
  return fmt::format(R"(_sluice_{0}() {{
    local current=$2 previous=$3 word words
    # Bash splits --name=value into three words.
    [[ $previous != = ]] || previous=${{COMP_WORDS[COMP_CWORD-2]}}
    case $previous in
{1}    *)
        if [[ $current == -* ]]; then
            words='{2}'
        else
            {3}
        fi
        ;;
    esac
    compopt +o default
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _sluice_{0} {0}
)",
                     offer.name, values, fmt::join(names, " "), commands);
}

std::string for_zsh(const Offer& offer) {
  Words rules;
  for (const Option& option : offer.options) {
    std::string rest = option.help.empty() ? "" : fmt::format("[{}]", with_backslashes(option.help, "[]:"));
    if (!option.value.empty()) {
      const Words choices = choices_of(option);
      rest += fmt::format(":{}:{}", with_backslashes(option.value, ":"),
                          names_a_file(option.value) ? "_files"
                          : choices.empty()          ? " "
                                                     : fmt::format("({})", fmt::join(choices, " ")));
    }
    const bool flag = option.value.empty();
    // The star lets an option come again, as some may.
    rules.push_back(in_apostrophes(fmt::format("*--{}{}{}", option.name, flag ? "" : "=", rest)));
    if (option.letter != 0)
      rules.push_back(in_apostrophes(fmt::format("*-{}{}{}", option.letter, flag ? "" : "+", rest)));
  }
  if (!offer.commands.empty())
    rules.push_back(fmt::format("'1:command:({})'", fmt::join(offer.commands, " ")));
  // With no action at all, zsh would take a begun option for an operand.
  rules.emplace_back(offer.takes_files ? "'*:file:_files'" : "'*:operand:()'");
  return fmt::format("#compdef {}\n_arguments -s -S \\\n    {}\n", offer.name, fmt::join(rules, " \\\n    "));
}

std::string for_fish(const Offer& offer) {
  const std::string start = fmt::format("complete -c {}", offer.name);
  std::string script = offer.takes_files ? "" : start + " -f\n";
  if (!offer.commands.empty()) {
    script += fmt::format("{0} -f -n 'not __fish_seen_subcommand_from {1}' -a '{1}'\n", start,
                          fmt::join(offer.commands, " "));
  }
  for (const Option& option : offer.options) {
    script += fmt::format("{} -l {}", start, option.name);
    if (option.letter != 0) script += fmt::format(" -s {}", option.letter);
    if (!option.value.empty()) script += names_a_file(option.value) ? " -r -F" : " -x";
    if (const Words choices = choices_of(option); !choices.empty())
      script += fmt::format(" -a '{}'", fmt::join(choices, " "));
    if (!option.help.empty()) script += fmt::format(" -d '{}'", with_backslashes(option.help, "'"));
    script += '\n';
  }
  return script;
}

}  // namespace

std::string completions(const Tool& tool, std::string_view shell) {
  if (shell != "bash" && shell != "zsh" && shell != "fish")
    fail_usage("--completions takes bash or zsh or fish, not {}", in_quotes(shell));
  return (shell == "bash" ? for_bash : shell == "zsh" ? for_zsh : for_fish)(offer_of(tool));
}

}  // namespace filter
