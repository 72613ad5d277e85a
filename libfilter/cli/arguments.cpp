#include "libfilter/cli/arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <boost/program_options/errors.hpp>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <charconv>

#include "libfilter/base/suggest.hpp"
#include "libfilter/base/unicode.hpp"

namespace filter {
namespace {

namespace po = boost::program_options;

po::parsed_options parse(std::span<const std::string> words, std::span<const Option> options,
                         po::options_description& description) {
  std::vector<std::string> names;
  for (const Option& option : options) {
    const std::string name =
        option.letter == 0 ? std::string(option.name) : fmt::format("{},{}", option.name, option.letter);
    if (option.value.empty()) {
      description.add_options()(name.c_str(), "");
    } else {
      description.add_options()(name.c_str(), po::value<std::string>(), "");
    }
    if (!option.help.empty()) names.push_back(fmt::format("--{}", option.name));
  }
  try {
    // No abbreviations: a later option must not change the meaning of a script.
    const int style = po::command_line_style::unix_style ^ po::command_line_style::allow_guessing;
    return po::command_line_parser(std::vector(words.begin(), words.end()))
        .options(description)
        .style(style)
        .run();
  } catch (const po::unknown_option& error) {
    const std::string name = error.get_option_name();
    if (name.size() > 1 && is_digit(name[1]) && std::ranges::count(options, 'n', &Option::letter) > 0)
      fail_usage("write -n {}", printable(name.substr(1)));
    const std::string hint = name.starts_with("--") ? suggest(name.substr(0, name.find('=')), names) : "";
    fail_usage("there is no option {}{}", in_quotes(name),
               hint.ends_with('?') ? hint : "; --help lists them, and -- ends them");
  } catch (const po::error& error) {
    fail_usage("{}", printable(error.what()));
  }
}

}  // namespace

Arguments::Arguments(std::span<const std::string> words, std::span<const Option> options) {
  po::options_description description;
  for (const po::option& given : parse(words, options, description).options) {
    std::vector<std::string>& values = given.position_key >= 0 ? operands_ : values_[given.string_key];
    values.insert(values.end(), given.value.begin(), given.value.end());
  }
}

std::vector<std::string> Arguments::all(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::vector<std::string>() : found->second;
}

std::optional<std::string> Arguments::text(std::string_view name) const {
  const std::vector<std::string> values = all(name);
  if (values.size() > 1) fail_usage("--{} is given more than once", name);
  return values.empty() ? std::nullopt : std::optional(values[0]);
}

std::optional<uint64_t> Arguments::number(std::string_view name, uint64_t least, uint64_t most) const {
  const std::optional<std::string> given = text(name);
  if (!given) return std::nullopt;
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(given->data(), given->data() + given->size(), number);
  if (error != std::errc() || *end != '\0' || number < least || number > most) {
    fail_usage("--{} takes a whole number from {}{}, not {}", name, least,
               most == INT64_MAX ? " up" : fmt::format(" to {}", most), in_quotes(*given));
  }
  return number;
}

std::optional<uint64_t> Arguments::size(std::string_view name) const {
  const std::optional<std::string> given = text(name);
  if (!given) return std::nullopt;
  const size_t digits = std::min(given->find_first_not_of("0123456789."), given->size());
  const std::string unit = folded(given->substr(digits));
  const size_t power = unit.empty() ? 0 : std::string_view("bkmgt").find(unit[0]);
  const std::string rest = unit.size() > 1 ? unit.substr(1) : "";
  char* end = nullptr;
  const double number = std::strtod(given->c_str(), &end);
  if (power == std::string_view::npos || end != given->c_str() + digits || digits == 0 || number <= 0 ||
      number > static_cast<double>(uint64_t{1} << (60 - 10 * power)) ||
      !(rest.empty() || rest == "b" || rest == "ib")) {
    fail_usage("--{} takes a size such as 512M or 4G, not {}", name, in_quotes(*given));
  }
  return static_cast<uint64_t>(number * static_cast<double>(uint64_t{1} << (10 * power)));
}

std::optional<char> Arguments::character(std::string_view name) const {
  static constexpr std::array<std::pair<std::string_view, char>, 6> names = {
      {{"\\t", '\t'}, {"tab", '\t'}, {"space", ' '}, {"comma", ','}, {"semicolon", ';'}, {"pipe", '|'}}};
  const std::optional<std::string> given = text(name);
  if (!given) return std::nullopt;
  for (const auto& [word, character] : names) {
    if (*given == word) return character;
  }
  if (given->size() != 1 || !is_ascii(*given) || is_line_end((*given)[0]))
    fail_usage("--{} takes one ASCII character, or tab, not {}", name, in_quotes(*given));
  return (*given)[0];
}

std::optional<size_t> Arguments::choice(std::string_view name,
                                        std::initializer_list<std::string_view> choices) const {
  const std::optional<std::string> given = text(name);
  if (!given) return std::nullopt;
  const auto* const found = std::ranges::find(choices, folded(*given));
  if (found == choices.end())
    fail_usage("--{} takes {}, not {}", name, fmt::join(std::span(choices), " or "), in_quotes(*given));
  return found - choices.begin();
}

std::vector<Field> Arguments::fields(std::string_view name) const {
  std::vector<Field> fields;
  for (const std::string& list : all(name)) std::ranges::move(parse_fields(list), std::back_inserter(fields));
  return fields;
}

const std::vector<std::string>& Arguments::operands(size_t least, size_t most,
                                                    std::string_view missing) const {
  if (operands_.size() < least) fail_usage("give {}; --help shows how", missing);
  if (operands_.size() > most)
    fail_usage("{} is one argument too many; --help shows what goes where", in_quotes(operands_[most]));
  return operands_;
}

void Arguments::exclusive(std::initializer_list<std::string_view> names) const {
  std::string_view first;
  for (const std::string_view name : names) {
    if (has(name) && !first.empty()) fail_usage("--{} and --{} do not go together", first, name);
    if (has(name)) first = name;
  }
}

}  // namespace filter
