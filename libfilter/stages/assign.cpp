#include "libfilter/stages/assign.hpp"

#include "libfilter/expr/expression.hpp"
#include "libfilter/record/builder.hpp"
#include "libfilter/stages/census.hpp"

namespace filter {
namespace {

class Assign final : public Filter {
 public:
  explicit Assign(Assignment assignment)
      : target_(std::move(assignment.name)), value_(std::move(assignment.value)) {
    census_.watch(value_.fields());
  }

  void process(Batch& batch, Turn& /*turn*/) override {
    census_.note(batch);
    const Field* const copied = value_.plain_field();
    const Cells cells = copied != nullptr ? copied->require(batch) : compute(batch);
    // `name = upper(name)` changes the field NAME, which it has just called that. `N = n * 2` keeps n.
    const std::vector<uint32_t> existing =
        value_.mentions(target_.name()) ? target_.positions(batch) : std::vector<uint32_t>();
    batch.set_column({existing.size() == 1 ? batch.columns[existing[0]].name : target_.name(), cells});
  }

  Demand demand(Demand later) override {
    later.supply(target_);
    value_.add_fields_to(later);
    return later;
  }

  std::unique_ptr<Source> finish() override {
    value_.check_fields();
    return nullptr;
  }

  bool save(State& state, Turn& /*turn*/) override {
    census_.save(state);
    return true;
  }

  void restore(const State& state) override { census_.restore(state); }

 private:
  Cells compute(Batch& batch) const {
    ColumnBuilder column(batch.row_count);
    value_.run(batch, [&](Rows rows, Values values) { column.set_padded(rows, values.data, values.mask); });
    return column.finish(batch);
  }

  Field target_;
  Expression value_;
  Census census_;
};

class DropHidden final : public Filter {
 public:
  void process(Batch& batch, Turn& /*turn*/) override {
    std::vector<uint32_t> kept;
    for (uint32_t position = 0; position < batch.columns.size(); ++position) {
      if (!is_hidden_field(batch.columns[position].name)) kept.push_back(position);
    }
    batch.keep_columns(kept);
  }

  Demand demand(Demand later) override { return later; }
  bool save(State& /*state*/, Turn& /*turn*/) override { return true; }
};

}  // namespace

std::unique_ptr<Filter> make_assign(Assignment assignment) {
  return std::make_unique<Assign>(std::move(assignment));
}
std::unique_ptr<Filter> make_drop_hidden() { return std::make_unique<DropHidden>(); }

}  // namespace filter
