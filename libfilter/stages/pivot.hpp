#pragma once

#include <string>
#include <vector>

#include "libfilter/driver/stage.hpp"
#include "libfilter/ops/budget.hpp"
#include "libfilter/record/field.hpp"

namespace filter {

struct PivotOptions {
  std::vector<Field> keys;
  std::string names;      // the field that holds the names of the wide form's fields
  std::string values;     // and the one that holds their values
  std::string aggregate;  // for a cell that several records fill; without one, that is an error
};

// A record for each key, with a field for each name.
Stages make_wider(const PivotOptions& options, Budget budget);

// A record for each field that is no key and not null.
std::unique_ptr<Filter> make_longer(const PivotOptions& options);

}  // namespace filter
