#pragma once

#include <atomic>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "libfilter/driver/stage.hpp"
#include "libfilter/ops/row_packer.hpp"
#include "libfilter/record/field.hpp"

namespace filter {

// Puts the columns of a join's two sides together. After the constructor, any number of threads at once.
class JoinColumns {
 public:
  // Names that clash are settled by the fields of the first left batch, so that each means one thing for the
  // whole stream.
  JoinColumns(std::span<const std::string> first_left, const RowPacker& right,
              std::span<const Field> left_keys, std::span<const Field> right_keys);

  // Adds the right side's fields to a batch. There is a packed row for each of its rows, selected or not; an
  // empty one gives nulls.
  void attach(Batch& left, std::span<const std::string_view> rights, Turn& turn);

  // Makes a batch of right rows alone: the left side's fields are null, but for its keys.
  void make_unmatched(Batch& batch, std::span<const std::string_view> rights, const RowPacker& left) const;

  // Of the names and values of packed rows, however they are encoded.
  std::vector<uint64_t> hashes(std::span<const std::string_view> rights) const;

 private:
  Batch unpack(std::span<const std::string_view> rights) const;
  void add_right_columns(Batch& batch, Batch right) const;
  std::string left_name(const std::string& name) const;

  const RowPacker& right_;
  std::span<const Field> left_keys_;
  std::span<const Field> right_keys_;
  std::vector<std::string> names_;  // for each right field; empty for a key
  std::vector<bool> is_key_;
  std::unordered_set<std::string> taken_;
  std::atomic<bool> noted_ = false;
};

}  // namespace filter
