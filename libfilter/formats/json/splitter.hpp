#pragma once

// Finds where JSON records end without parsing them, so that the parsing can be done in parallel.

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace filter {

// For records that follow each other, on a line each or not: the size of a prefix that holds only whole ones.
// `padding` bytes after the text must be readable.
size_t whole_json_records(std::string_view text);

// The start of the first line at or after `from` that opens an object right after one was closed, or
// text.size(). In valid JSON, that can only be between two records.
size_t next_json_record(std::string_view text, size_t from);

// For records that are the elements of an array, at the top of each document or at a path inside it. What
// surrounds them is checked as it goes by, and never held.
class JsonEnvelope {
 public:
  explicit JsonEnvelope(std::vector<std::string> path) : path_(std::move(path)) {}

  // Takes a prefix of the text, which is all of it if it is the `last`, and returns its size. Adds to `parts`
  // the runs of elements in it, separated by commas. Lines in errors count from 0.
  size_t take(std::string_view text, bool last, std::vector<std::string_view>& parts);

 private:
  enum class Expect : uint8_t {
    value,
    first_value,
    key,
    first_key,
    colon,
    comma,
    first_element,
    next_element
  };

  struct Open {
    char closer;
    int level;  // how many names of the path lead here; negative if it is off the path
  };

  // Each returns whether it made progress.
  bool take_elements(std::vector<std::string_view>& parts);
  bool take_token(bool last, std::vector<std::string_view>& parts);
  bool take_value(bool last, std::vector<std::string_view>& parts);
  bool take_key(bool last);
  void end_value();
  void check_end() const;
  [[noreturn]] void refuse(const std::string& problem) const;

  std::vector<std::string> path_;
  std::string_view text_;
  std::string_view rest_;
  std::vector<Open> open_;
  Expect expect_ = Expect::value;
  int level_ = 0;  // of the value to come
  bool found_ = false;
  int deepest_ = -1;
  std::set<std::string> keys_;  // seen at the deepest level reached, for a suggestion
};

}  // namespace filter
