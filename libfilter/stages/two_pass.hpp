#pragma once

// The functions of fmap that must see all the records before they can give the first a value. Each puts
// the stream aside on disk meanwhile.

#include <vector>

#include "libfilter/driver/stage.hpp"
#include "libfilter/expr/syntax.hpp"
#include "libfilter/ops/budget.hpp"
#include "libfilter/record/field.hpp"

namespace filter {

// Sets a field for each call to the aggregate of the records with the same key.
Stages make_aggregate_fields(const std::vector<Assignment>& calls, const std::vector<Field>& keys,
                             Budget budget);

// Sets a field to a call of rank().
Stages make_rank(Assignment call, const std::vector<Field>& keys, Budget budget);

}  // namespace filter
