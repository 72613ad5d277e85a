#pragma once

#include <memory>
#include <vector>

#include "libfilter/driver/stage.hpp"
#include "libfilter/expr/expression.hpp"
#include "libfilter/ops/keys.hpp"
#include "libfilter/ops/sharded_grouper.hpp"

namespace filter {

// Batches in, and a record for each key out: the key fields, then one field for each call of an aggregate.
class Aggregator {
 public:
  Aggregator(std::vector<Field> keys, const std::vector<Assignment>& calls, Budget budget);

  // Rejected rows leave its selection.
  void add(Batch& batch, Turn& turn);

  std::unique_ptr<Source> results();

 private:
  std::vector<Aggregation> bind(const std::vector<Assignment>& calls);

  // Groups are taken in order, and made into batches on any thread.
  struct Groups {
    std::vector<Value> values;  // row by row
    std::vector<uint64_t> places;
    Arena arena;
  };
  bool take_groups(Groups& groups);
  void fill(const Groups& groups, Batch& batch) const;

  KeyFields keys_;
  std::vector<std::string> names_;
  std::vector<Expression> arguments_;
  ShardedGrouper grouper_;
  uint64_t records_ = 0;
  FileTable files_;
  std::optional<Dress> dress_;
};

// The filter that is just that.
std::unique_ptr<Filter> make_aggregate(std::vector<Field> keys, const std::vector<Assignment>& calls,
                                       Budget budget);

}  // namespace filter
