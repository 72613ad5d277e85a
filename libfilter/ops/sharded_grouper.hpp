#pragma once

#include <memory>
#include <vector>

#include "libfilter/ops/grouper.hpp"

namespace filter {

// Groupers that divide the keys by their hash, so that several inputs can be added at once, each to another
// of them. A group still sees its rows in input order, and the result is that of one Grouper.
class ShardedGrouper {
 public:
  ShardedGrouper(size_t key_fields, const std::vector<Aggregation>& aggregations, Budget budget);

  // These two are as those of a Grouper.
  void add(const Grouper::Input& input, const Grouper::InOrder& in_order);
  bool next(Grouper::Group& group, Arena& arena);

 private:
  std::vector<std::unique_ptr<Grouper>> shards_;
  std::vector<uint64_t> heads_;  // for each shard, next_serial()
  size_t taken_ = 0;             // the shard whose head is out of date
};

}  // namespace filter
