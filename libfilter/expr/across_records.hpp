#pragma once

// Windows and aggregates look at more than one record, which an Expression cannot. Their calls are taken out
// of the syntax; a stage of their own computes each into a hidden field, and the expression reads that.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "libfilter/expr/syntax.hpp"

namespace filter {

struct AcrossRecords {
  std::string_view name;
  std::string_view signature;  // as in Function
  bool is_aggregate;
};

std::span<const AcrossRecords> functions_across_records();
const AcrossRecords* find_across_records(std::string_view name);

// The letter for each argument of a call. Throws if their number does not suit the signature.
std::string letters_for(const Syntax& call, std::string_view signature);

// Replaces the calls that `wanted` picks with hidden fields, and returns them in the order that they must be
// computed in: inner ones first.
std::vector<Assignment> hoist_calls(Syntax& syntax, bool (*wanted)(const AcrossRecords&), size_t& serial);

}  // namespace filter
