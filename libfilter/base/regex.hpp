#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace filter {

// A regular expression with the syntax, the results and the linear time of RE2. One thread at a time.
class Regex {
 public:
  explicit Regex(std::string_view pattern);
  ~Regex();

  const std::string& pattern() const { return pattern_; }

  // Empty unless the pattern is malformed. The rest needs one that is not.
  const std::string& error() const;

  size_t group_count() const;
  std::vector<std::pair<size_t, std::string>> group_names() const;

  // Finds the first match from `from` on. `groups` gets the whole match and then as many groups as it has
  // room for; one that took no part has null for its data. The text must have padding behind it.
  bool search(std::string_view text, size_t from, std::span<std::string_view> groups);

 private:
  struct Engines;

  std::string pattern_;
  std::unique_ptr<Engines> engines_;
};

}  // namespace filter
