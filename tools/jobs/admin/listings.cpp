#include "tools/jobs/admin/listings.hpp"

#include "libfilter/base/unicode.hpp"
#include "libfilter/record/builder.hpp"
#include "libfilter/record/json_text.hpp"
#include "tools/jobs/store/columns.hpp"

namespace filter {
namespace {

using Fields = std::vector<Value>;

// Reads a page at a time, so that memory is bounded and a slow reader never holds the repository up.
class PagedSource final : public Source {
 public:
  // Returns the next records, or none at the end.
  using Pager = std::function<std::vector<Fields>(Arena&)>;

  PagedSource(std::vector<std::string> names, Pager pager)
      : names_(std::move(names)), pager_(std::move(pager)) {}

  Task next() override {
    Arena arena;
    const std::vector<Fields> page = pager_(arena);
    if (std::exchange(has_begun_, true) && page.empty()) return {};
    Batch made = page.empty() ? header() : batch_of(page);
    made.fields_known = true;
    return [made = std::move(made)](Batch& batch, Turn& /*turn*/) mutable { batch = std::move(made); };
  }

  Resume resumes() const override { return Resume::never; }

 private:
  Batch header() const {
    Batch batch;
    const Cells nulls = constant_cells(Value::null(), batch);
    for (const std::string& field : names_) batch.columns.push_back({field, nulls});
    return batch;
  }

  Batch batch_of(const std::vector<Fields>& page) {
    RecordBuilder builder;
    for (const Fields& fields : page) {
      for (size_t i = 0; i < names_.size(); ++i) builder.add(names_[i], fields[i]);
      builder.end_record(++count_);
    }
    Batch batch;
    builder.finish(batch);
    batch.origin.files = {"repository"};
    return batch;
  }

  std::vector<std::string> names_;
  Pager pager_;
  bool has_begun_ = false;
  uint64_t count_ = 0;
};

Value text(std::string_view bytes, Arena& arena) {
  return Value::of_text(is_valid_utf8(bytes) ? arena.copy(bytes) : arena.copy(printable(bytes)));
}

Value count(uint64_t number) { return Value::of_integer(static_cast<int64_t>(number)); }
Value moment(int64_t microseconds) { return Value::of_time({microseconds / 1'000'000}); }

Fields fields_of(const repo::ExecutionRecord& execution, Arena& arena) {
  JsonBuilder parameters(true, arena);
  for (const auto& [name, value] : execution.parameters) parameters.add(name, text(value, arena));
  return {Value::of_integer(execution.id),
          text(execution.job, arena),
          Value::of_integer(execution.instance),
          text(name_of(execution.status), arena),
          moment(execution.period.start),
          repo::is_unfinished(execution.status) ? Value::null() : moment(execution.period.end),
          parameters.finish()};
}

Fields fields_of(const repo::StepRecord& step, Arena& arena) {
  return {text(step.name, arena),
          text(name_of(step.status), arena),
          repo::is_unfinished(step.status) ? Value::null() : text(step.exit_status, arena),
          count(step.counts.read),
          count(step.counts.filtered()),
          count(step.counts.written),
          count(step.counts.skipped),
          count(step.counts.commits),
          Value::of_integer(step.period.length() / 1000, 3)};
}

}  // namespace

std::unique_ptr<Source> list_executions(std::unique_ptr<repo::Session> session) {
  return std::make_unique<PagedSource>(
      split("execution,job,instance,status,started,ended,params", ','),
      [session = std::shared_ptr(std::move(session)), last = int64_t{0}](Arena& arena) mutable {
        std::vector<Fields> page;
        for (const repo::ExecutionRecord& execution : repo::executions_after(*session, last)) {
          page.push_back(fields_of(execution, arena));
          last = execution.id;
        }
        return page;
      });
}

std::unique_ptr<Source> list_steps(std::unique_ptr<repo::Session> session, repo::ExecutionRecord execution) {
  return std::make_unique<PagedSource>(
      split("step,status,exit_status,read,filtered,written,skipped,commits,seconds", ','),
      [session = std::shared_ptr(std::move(session)), execution = std::move(execution),
       last = int64_t{0}](Arena& arena) mutable {
        std::vector<Fields> page;
        for (const repo::StepRecord& step : repo::steps_after(*session, execution, last)) {
          page.push_back(fields_of(step, arena));
          last = step.number;
        }
        return page;
      });
}

}  // namespace filter
