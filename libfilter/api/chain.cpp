#include "libfilter/api/chain.hpp"

#include "libfilter/api/handover.hpp"
#include "libfilter/driver/run.hpp"
#include "libfilter/driver/skips.hpp"
#include "libfilter/formats/open_sink.hpp"
#include "libfilter/formats/open_source.hpp"
#include "libfilter/formats/sql/sql_sink.hpp"
#include "libfilter/formats/sql/sql_source.hpp"
#include "libfilter/formats/sqlite/sqlite.hpp"
#include "libfilter/process/pipeline_stages.hpp"
#include "libfilter/stages/cut.hpp"
#include "libfilter/stages/group.hpp"
#include "libfilter/stages/head.hpp"
#include "libfilter/stages/map.hpp"
#include "libfilter/stages/sample.hpp"
#include "libfilter/stages/sort.hpp"
#include "libfilter/stages/stats.hpp"
#include "libfilter/stages/tail.hpp"
#include "libfilter/stages/unique.hpp"
#include "libfilter/stages/unnest.hpp"
#include "libfilter/stages/where.hpp"

namespace filter {
namespace {

class NoSink final : public Sink {
 public:
  void write(Batch& /*batch*/, Turn& /*turn*/) override {}
  void commit() override {}
};

std::vector<Field> fields_of(std::string_view keys) {
  return keys.empty() ? std::vector<Field>() : parse_fields(keys);
}

}  // namespace

Chain::Chain(const ChainOptions& options)
    : budget_{options.memory > 0 ? std::max<size_t>(options.memory, 1 << 20) : default_memory(),
              options.threads > 0 ? options.threads : default_threads()} {
  if (options.skip_limit || !options.rejects.empty())
    skips_ = std::make_shared<Skips>("libfilter", options.skip_limit.value_or(UINT64_MAX), options.rejects);
}

Chain Chain::read(const std::string& path) && {
  if (skips_) skips_->refuse_to_overwrite({&path, 1});
  return std::move(*this).then("read", open_source(path));
}

Chain Chain::read_sqlite(const std::string& database, const std::string& query, Texts parameters) && {
  if (skips_) skips_->refuse_to_overwrite({&database, 1});
  return std::move(*this).then("read_sqlite",
                               make_sql_source(open_sqlite_cursor(database), {query, std::move(parameters)}));
}

Chain Chain::read_pipeline(const std::string& pipeline) && {
  return std::move(*this).then("read_pipeline", spawn_source(pipeline));
}

Chain Chain::where(std::string_view condition) && {
  return std::move(*this).then("where", make_where(condition));
}

Chain Chain::validate(const Texts& rules) && {
  return std::move(*this).then("validate", make_validate(rules));
}

Chain Chain::map(const Texts& assignments, std::string_view keys) && {
  return std::move(*this).then("map", make_map(assignments, fields_of(keys), budget_));
}

Chain Chain::cut(const Texts& fields) && { return std::move(*this).then("cut", make_cut(fields)); }

Chain Chain::exclude(const Texts& fields) && {
  return std::move(*this).then("exclude", make_cut(fields, CutMode::exclude));
}

Chain Chain::rename(const Texts& renamings) && {
  return std::move(*this).then("rename", make_cut(renamings, CutMode::rename));
}

Chain Chain::head(uint64_t count, std::string_view keys) && {
  return std::move(*this).then("head", make_head(count, fields_of(keys)));
}

Chain Chain::tail(uint64_t count) && { return std::move(*this).then("tail", make_tail(count)); }

Chain Chain::sample(uint64_t count, uint64_t seed) && {
  return std::move(*this).then("sample", make_sample(count, seed));
}

Chain Chain::sort(const Texts& keys) && { return std::move(*this).then("sort", make_sort(keys, budget_)); }

Chain Chain::unique(std::string_view keys) && {
  return std::move(*this).then("unique", make_unique_records(fields_of(keys), budget_));
}

Chain Chain::group(std::string_view keys, const Texts& assignments) && {
  return std::move(*this).then("group", make_group(fields_of(keys), assignments, budget_));
}

Chain Chain::join(std::string_view keys, const std::string& path, JoinKind kind) && {
  if (skips_) skips_->refuse_to_overwrite({&path, 1});
  JoinOptions options = matching_by(parse_fields(keys));
  options.kind = kind;
  options.open_right = [path] { return open_source(path); };
  return std::move(*this).then("join", make_join(std::move(options), budget_));
}

Chain Chain::unnest(const std::string& field) && {
  return std::move(*this).then("unnest", make_unnest(Field(field)));
}

Chain Chain::wider(const PivotOptions& options) && {
  return std::move(*this).then("wider", make_wider(options, budget_));
}

Chain Chain::longer(const PivotOptions& options) && {
  return std::move(*this).then("longer", make_longer(options));
}

Chain Chain::stats() && { return std::move(*this).then("stats", make_stats(budget_)); }

Chain Chain::write(const std::string& path, const std::string& format) && {
  if (skips_) skips_->refuse_to_overwrite({&path, 1});
  return std::move(*this).then("write", open_sink({.path = path, .format = format}));
}

Chain Chain::write_sqlite(const std::string& database, LoadOptions options) && {
  if (skips_) skips_->refuse_to_overwrite({&database, 1});
  return std::move(*this).then("write_sqlite",
                               make_sql_sink(open_sqlite_database(database), std::move(options)));
}

Chain Chain::write_pipeline(const std::string& pipeline) && {
  return std::move(*this).then("write_pipeline", spawn_sink(pipeline));
}

Chain Chain::call(std::function<void(const Record&)> function) && {
  Stages stages = make_record_filter({}, std::move(function), std::span<char>());
  stages.sink = std::make_unique<NoSink>();
  return std::move(*this).then("call", std::move(stages));
}

Chain Chain::then(const std::string& name, Stages stages) && {
  if (stages_.sink) fail_usage("{} comes after the sink, {}", name, stages_.sink->name);
  if (stages.source && (stages_.source || !stages_.filters.empty()))
    fail_usage("{} is a source, and must come first", name);
  stages.for_each([&](Stage& stage) {
    stage.name = name;
    stage.skips = skips_;
  });
  stages_.append(std::move(stages));
  return std::move(*this);
}

void Chain::run() && {
  Handover runner;
  runner.start(take("run", true, true), budget_.threads);
  runner.finish();
}

Results Chain::pull() && { return {take("pull", true, false), budget_.threads}; }
Feed Chain::push(Texts fields) && { return {take("push", false, true), std::move(fields), budget_.threads}; }

Stages Chain::take(std::string_view method, bool with_source, bool with_sink) {
  if ((stages_.source != nullptr) != with_source || (stages_.sink != nullptr) != with_sink) {
    fail_usage("{}() needs a chain with {} source and {} sink", method, with_source ? "a" : "no",
               with_sink ? "a" : "no");
  }
  return std::move(stages_);
}

}  // namespace filter
