#include "libfilter/api/each_record.hpp"

#include <algorithm>

#include "libfilter/api/record_table.hpp"

namespace filter {
namespace {

Error users_error() {
  try {
    throw;
  } catch (const std::exception&) {
    return current_error();
  } catch (...) {
    return {ErrorClass::system, "the function threw something that is no std::exception"};
  }
}

class RecordFilter final : public Filter {
 public:
  RecordFilter(const std::vector<std::string>& sets, std::function<void(Record&)> function,
               std::optional<std::span<char>> memory)
      : targets_(sets.begin(), sets.end()), function_(std::move(function)), memory_(memory) {
    if (memory_) memory_name_ = fmt::format("memory of {} bytes", memory_->size());
    for (const std::string& name : sets) {
      if (std::ranges::count(sets, name) > 1) fail_usage("the fields to set have {} twice", name);
      memory_name_ += ", " + name;
    }
  }

  void process(Batch& batch, Turn& turn) override {
    RecordTable table(batch, asked_, targets_);
    // Fields are looked up in the whole selection, so it changes only at the end.
    std::vector<uint32_t> kept;
    kept.reserve(batch.rows.size());
    if (memory_) turn.wait();
    for (const uint32_t row : batch.rows) {
      Record record(table, row);
      try {
        function_(record);
      } catch (...) {
        record.drop();
        if (!reject(batch, row, users_error())) break;
      }
      table.end_row(row, !record.is_dropped());
      if (!record.is_dropped()) kept.push_back(row);
    }
    batch.rows = std::move(kept);
    table.finish();
  }

  std::unique_ptr<Source> finish() override {
    asked_.check_seen();
    return nullptr;
  }

  bool save(State& state, Turn& /*turn*/) override {
    if (memory_) state.put(memory_name_, {memory_->begin(), memory_->end()});
    return true;
  }

  void restore(const State& state) override {
    if (memory_) state.get(memory_name_).copy(memory_->data(), memory_->size());
  }

 private:
  // Returns whether the run may go on.
  bool reject(Batch& batch, uint32_t row, const Error& error) const {
    if (error.kind == ErrorClass::usage) throw Error(error);
    batch.reject(row, error.kind, error.what());
    batch.rejects.back().skippable = error.kind < ErrorClass::usage;
    return batch.rejects.back().skippable && skips;
  }

  std::vector<Field> targets_;
  std::function<void(Record&)> function_;
  std::optional<std::span<char>> memory_;
  std::string memory_name_;
  FieldsAskedFor asked_;
};

}  // namespace

std::unique_ptr<Filter> make_record_filter(const std::vector<std::string>& sets,
                                           std::function<void(Record&)> function,
                                           std::optional<std::span<char>> memory) {
  return std::make_unique<RecordFilter>(sets, std::move(function), memory);
}

}  // namespace filter
