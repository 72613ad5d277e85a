#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "libfilter/api/each_record.hpp"
#include "libfilter/api/feed.hpp"
#include "libfilter/api/results.hpp"
#include "libfilter/formats/sql/load.hpp"
#include "libfilter/stages/join.hpp"
#include "libfilter/stages/pivot.hpp"

namespace filter {

struct ChainOptions {
  size_t threads = 0;  // 0 for the tools' default, here and below
  size_t memory = 0;   // in bytes, for each stage that holds records
  // With either of these, the stages share one allowance of bad records. A file alone sets no limit.
  std::optional<uint64_t> skip_limit;
  std::string rejects;
};

// Builds a pipeline that runs in this process, from the stages that the tools are made of. Each method takes
// the chain and gives it back longer. Texts mean what they do on the command line; `keys` has commas.
class [[nodiscard]] Chain {
 public:
  using Texts = std::vector<std::string>;

  explicit Chain(const ChainOptions& options = {});

  // Sources. The format is as the file's name says.
  Chain read(const std::string& path) &&;
  Chain read_sqlite(const std::string& database, const std::string& query, Texts parameters = {}) &&;
  Chain read_pipeline(const std::string& pipeline) &&;

  // Filters.
  Chain where(std::string_view condition) &&;
  Chain validate(const Texts& rules) &&;
  Chain map(const Texts& assignments, std::string_view keys = {}) &&;
  Chain cut(const Texts& fields) &&;
  Chain exclude(const Texts& fields) &&;
  Chain rename(const Texts& renamings) &&;
  Chain head(uint64_t count, std::string_view keys = {}) &&;
  Chain tail(uint64_t count) &&;
  Chain sample(uint64_t count, uint64_t seed) &&;
  Chain sort(const Texts& keys) &&;
  Chain unique(std::string_view keys = {}) &&;
  Chain group(std::string_view keys, const Texts& assignments) &&;
  Chain join(std::string_view keys, const std::string& path, JoinKind kind = JoinKind::inner) &&;
  Chain unnest(const std::string& field) &&;
  Chain wider(const PivotOptions& options) &&;
  Chain longer(const PivotOptions& options) &&;
  Chain stats() &&;
  // Takes what each_record() does.
  template <typename... Rest>
  Chain each(const Texts& sets, Rest... rest) && {
    return std::move(*this).then("each", each_record(sets, std::move(rest)...));
  }

  // Sinks. "-" is standard output.
  Chain write(const std::string& path, const std::string& format = {}) &&;
  Chain write_sqlite(const std::string& database, LoadOptions options) &&;
  Chain write_pipeline(const std::string& pipeline) &&;
  // For one record after another, on any thread.
  Chain call(std::function<void(const Record&)> function) &&;

  // Any other source, filters or sink. Messages carry `name`.
  Chain then(const std::string& name, Stages stages) &&;

  // With a source and a sink.
  void run() &&;
  // With a source only.
  Results pull() &&;
  // With a sink only.
  Feed push(Texts fields) &&;

 private:
  Stages take(std::string_view method, bool with_source, bool with_sink);

  Budget budget_;
  std::shared_ptr<Skips> skips_;
  Stages stages_;
};

}  // namespace filter
