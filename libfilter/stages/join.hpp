#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "libfilter/driver/stage.hpp"
#include "libfilter/ops/budget.hpp"
#include "libfilter/record/field.hpp"

namespace filter {

enum class JoinKind : uint8_t { inner, left, right, full, semi, anti };

struct JoinOptions {
  std::vector<Field> left_keys;
  std::vector<Field> right_keys;
  JoinKind kind = JoinKind::inner;
  bool nulls_match = false;

  // Called once, when the first left batch has come.
  std::function<std::unique_ptr<Source>()> open_right;

  bool adds_only_hidden_fields = false;
};

// Each key is FIELD or LEFT=RIGHT.
JoinOptions matching_by(const std::vector<Field>& keys);

// Joins in the order of the left side, which is the stream. Right records that match none come last.
std::unique_ptr<Filter> make_join(JoinOptions options, Budget budget);

}  // namespace filter
