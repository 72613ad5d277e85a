#include "libfilter/driver/skips.hpp"

#include <fcntl.h>

#include <algorithm>
#include <filesystem>

#include "libfilter/base/unicode.hpp"

namespace filter {

void Skips::refuse_to_overwrite(std::span<const std::string> paths) const {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path_, error)) return;
  for (const std::string& path : paths) {
    if (!std::filesystem::equivalent(path_, path, error)) continue;
    Error refusal(
        ErrorClass::usage,
        fmt::format("--rejects would overwrite {}, which is in use; give it another name", printable(path)));
    refusal.stage = stage_;
    throw Error(refusal);
  }
}

void Skips::begin(std::vector<std::string>& begun) {
  if (path_.empty()) return;
  std::error_code error;
  const std::string identity = std::filesystem::weakly_canonical(std::filesystem::absolute(path_), error);
  const bool first = std::ranges::find(begun, identity) == begun.end();
  file_ = Descriptor(
      open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | (first ? O_TRUNC : 0), 0666));
  if (!file_) fail_errno("cannot write", path_);
  if (first) begun.push_back(identity);
}

void Skips::take(const Reject& reject) {
  const Error& error = reject.error;
  if (count_ == limit_) {
    flush();
    throw one_too_many(error, fmt::format("--skip-limit {}", limit_));
  }
  if (count_++ == 0) first_ = Error(error.kind, error.what(), error.place).describe();
  if (file_) pending_ += reject_line(reject);
}

Error one_too_many(const Error& error, std::string_view limit) {
  Error fatal(error.kind, fmt::format("{} (that is one more bad record than {} allows)", error.what(), limit),
              error.place);
  fatal.stage = error.stage;
  return fatal;
}

std::string reject_line(const Reject& reject, std::string_view branch) {
  const Error& error = reject.error;
  Arena arena;
  JsonBuilder line(true, arena);
  if (!branch.empty()) line.add("branch", Value::of_text(branch));
  line.add("stage", Value::of_text(error.stage));
  line.add("class", Value::of_text(name_of(error.kind)));
  line.add("file", error.place.file.empty() ? Value::null()
                                            : Value::of_text(arena.copy(printable(error.place.file))));
  line.add("line",
           error.place.line == 0 ? Value::null() : Value::of_integer(static_cast<int64_t>(error.place.line)));
  // The advice to set the record aside has been taken.
  const std::string_view message = error.what();
  line.add("message", Value::of_text(message.substr(
                          0, message.ends_with("--rejects FILE") ? message.rfind("; ") : message.size())));
  line.add("record", Value::of_text(reject.record, Kind::nested));
  return std::string(line.finish().chars()) + '\n';
}

void Skips::flush() {
  write_all(file_.get(), pending_, path_);
  pending_.clear();
}

void Skips::report() const {
  if (count_ == 0) return;
  const std::string where =
      file_ ? fmt::format(", saved in {}", printable(path_)) : fmt::format("; the first was {}", first_);
  note(stage_, fmt::format("skipped {} bad record{}{}", count_, count_ == 1 ? "" : "s", where));
}

}  // namespace filter
