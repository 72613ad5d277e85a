#pragma once

#include <memory>
#include <vector>

#include "libfilter/driver/stage.hpp"
#include "libfilter/expr/expression.hpp"
#include "libfilter/ops/keys.hpp"
#include "libfilter/ops/sharded_grouper.hpp"
#include "libfilter/record/row_table.hpp"

namespace filter {

// Batches in, and a record for each key out: the key fields, then one field for each call of an aggregate.
class Aggregator {
 public:
  Aggregator(std::vector<Field> keys, const std::vector<Assignment>& calls, Budget budget);

  // Rejected rows leave its selection.
  void add(Batch& batch, Turn& turn);

  void add_fields_to(Demand& demand) const;

  std::unique_ptr<Source> results();

 private:
  std::vector<Aggregation> bind(const std::vector<Assignment>& calls);

  bool take_groups(KeptRows& groups);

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
