#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "libfilter/base/bytes.hpp"

namespace filter {

// Which fields each record has, and in which order, where the records of a batch differ in that.
// A column reads as null in the rows that lack it.
class Shapes {
 public:
  using List = std::span<const uint32_t>;  // positions of columns

  Shapes() = default;
  // From the bytes of words().
  explicit Shapes(std::string_view bytes) : words_(bytes.size() / sizeof(uint32_t)) {
    copy(reinterpret_cast<char*>(words_.data()), bytes);
    for (size_t start = 0; start < words_.size(); start += 1 + words_[start]) starts_.push_back(start);
  }

  bool vary() const { return !of_row.empty(); }
  size_t count() const { return starts_.size(); }
  List list(size_t shape) const { return {words_.data() + starts_[shape] + 1, words_[starts_[shape]]}; }
  List list_of(uint32_t row) const { return list(of_row[row]); }

  // The lists end to end, each behind its size. Sparse records have nearly one each.
  const std::vector<uint32_t>& words() const { return words_; }

  // Returns the number of the new shape.
  uint32_t add(List list) {
    starts_.push_back(words_.size());
    words_.push_back(static_cast<uint32_t>(list.size()));
    for (const uint32_t position : list) words_.push_back(position);
    return static_cast<uint32_t>(starts_.size() - 1);
  }

  // Calls change(std::vector<uint32_t>&) with each list.
  template <typename Change>
  void change_each(Change change) {
    Shapes changed;
    std::vector<uint32_t> scratch;
    for (size_t shape = 0; shape < count(); ++shape) {
      scratch.clear();
      for (const uint32_t position : list(shape)) scratch.push_back(position);
      change(scratch);
      changed.add(scratch);
    }
    changed.of_row = std::move(of_row);
    *this = std::move(changed);
  }

  std::vector<uint32_t> of_row;  // empty if every record has every column, in order

 private:
  std::vector<uint32_t> words_;
  std::vector<size_t> starts_;
};

}  // namespace filter
