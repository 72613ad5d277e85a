#pragma once

// Filters made of a function over single records. `sets` lists the fields that the function may set: every
// record gets them, and keeps its old value, or has null, where the function does not. An Error of a class of
// bad records makes that record one; any other exception ends the run.

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "libfilter/api/record.hpp"
#include "libfilter/driver/stage.hpp"

namespace filter {

// With `memory`, which the function must keep alive, it is called in order, and marks hold those bytes.
std::unique_ptr<Filter> make_record_filter(const std::vector<std::string>& sets,
                                           std::function<void(Record&)> function,
                                           std::optional<std::span<char>> memory);

// Calls function(record) on all cores at once, in no order. The records keep theirs.
template <typename Function>
  requires std::invocable<const Function&, Record&>
std::unique_ptr<Filter> each_record(const std::vector<std::string>& sets, Function function) {
  return make_record_filter(sets, std::move(function), std::nullopt);
}

// Calls function(record, memory) for one record after another. A job saves `memory` at each commit and puts
// it back on a restart, so it must hold no pointers.
template <typename Memory, typename Function>
  requires std::is_trivially_copyable_v<Memory> && std::invocable<const Function&, Record&, Memory&>
std::unique_ptr<Filter> each_record(const std::vector<std::string>& sets, Memory memory, Function function) {
  const auto kept = std::make_shared<Memory>(memory);
  return make_record_filter(
      sets, [kept, function = std::move(function)](Record& record) { function(record, *kept); },
      std::span(reinterpret_cast<char*>(kept.get()), sizeof(Memory)));
}

}  // namespace filter
