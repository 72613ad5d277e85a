#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "libfilter/record/field.hpp"

namespace filter {

// Declared once, for parsing, --help and the check of the manual.
struct Option {
  std::string_view name;
  char letter = 0;
  std::string_view value;  // what it takes, such as FILE; empty for a flag
  std::string_view help;   // empty to leave it out of --help
};

// A parsed command line. Whatever is wrong with it is thrown as a usage error.
class Arguments {
 public:
  Arguments(std::span<const std::string> words, std::span<const Option> options);

  bool has(std::string_view name) const { return values_.contains(name); }

  // Every value of an option that may be repeated.
  std::vector<std::string> all(std::string_view name) const;

  // These take an option that may be given once.
  std::optional<std::string> text(std::string_view name) const;
  std::optional<uint64_t> number(std::string_view name, uint64_t least = 0, uint64_t most = INT64_MAX) const;
  // In bytes, from the likes of 64M or 2G.
  std::optional<uint64_t> size(std::string_view name) const;
  // One ASCII character, or \t, tab, space, comma, semicolon or pipe.
  std::optional<char> character(std::string_view name) const;
  // The position of the value among `choices`.
  std::optional<size_t> choice(std::string_view name, std::initializer_list<std::string_view> choices) const;

  // From comma-separated lists.
  std::vector<Field> fields(std::string_view name) const;

  // The words that are no options. `missing` says what is wanted if there are too few.
  const std::vector<std::string>& operands(size_t least = 0, size_t most = SIZE_MAX,
                                           std::string_view missing = {}) const;

  // Throws if more than one of these is given.
  void exclusive(std::initializer_list<std::string_view> names) const;

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> values_;
  std::vector<std::string> operands_;
};

}  // namespace filter
