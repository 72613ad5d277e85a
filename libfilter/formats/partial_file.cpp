#include "libfilter/formats/partial_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <set>
#include <thread>

#include "libfilter/base/unicode.hpp"
#include "libfilter/io/output.hpp"
#include "libfilter/stream/stored.hpp"
#include "libfilter/stream/wire.hpp"

namespace filter {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr uint32_t version = 1;

// The sink of a run that was killed may still be on its way out.
constexpr auto lock_patience = 10s;

constexpr const char* data_suffix = ".partial";
constexpr const char* mark_suffix = ".mark";
constexpr const char* next_mark_suffix = ".next";
constexpr const char* staged_suffix = ".files";

std::string stem_of(const fs::path& target) {
  std::string name = target.filename();
  // With what is added here, it must still fit the 255 bytes of a name.
  if (name.size() > 200) name = fmt::format("{:016x}", stored_checksum(name));
  return target.parent_path() / (".sluice-" + name);
}

struct stat status_of(const Descriptor& file, std::string_view name) {
  struct stat status = {};
  if (fstat(file.get(), &status) != 0) fail_errno("cannot read", name);
  return status;
}

// These names can be foreseen, so in a shared folder somebody else may have taken one.
void require_own(const Descriptor& file, const std::string& name, uid_t other_owner) {
  const struct stat status = status_of(file, name);
  if (!S_ISREG(status.st_mode) || status.st_nlink > 1 ||
      (status.st_uid != geteuid() && status.st_uid != other_owner))
    fail(ErrorClass::system, "{} is in the way, and is not this user's own file; remove it", printable(name));
}

void remove_staged(const std::string& stem) {
  std::error_code ignored;
  fs::remove_all(stem + staged_suffix, ignored);
}

// The lock goes last.
void remove_files(const std::string& stem) {
  unlink((stem + next_mark_suffix).c_str());
  unlink((stem + mark_suffix).c_str());
  remove_staged(stem);
  unlink((stem + data_suffix).c_str());
}

}  // namespace

PartialFile::PartialFile(const std::string& target, std::string key, std::string settings, Use use)
    : target_(fs::weakly_canonical(fs::absolute(target))),
      stem_(stem_of(target_)),
      file_(lock(target_, key, use)),
      saved_{std::move(key), std::move(settings)} {
  if (!file_) {
    fail(ErrorClass::system, "another step or partition is writing {}; give each a file of its own",
         printable(target));
  }
  size_ = status_of(file_, target_).st_size;
  const std::optional<Saved> found = load_saved(stem_);
  const bool is_ours = found && found->key == saved_.key;
  if (is_ours && found->phase >= Phase::done) {
    saved_ = *found;
    finish_publishing();
    return;
  }
  if (is_ours && found->settings == saved_.settings && found->length <= size_) {
    saved_ = *found;
  } else {
    store_saved();
    // After a power cut, the old mark must not be found beside new bytes.
    if (found) sync_folder_of(stem_);
  }
  remove_staged(stem_);
  inherit_rights(file_.get(), target_);
  size_ = saved_.length;
  if (ftruncate(file_.get(), static_cast<off_t>(size_)) != 0) fail_errno("cannot write", target_);
}

PartialFile::~PartialFile() {
  if (saved_.phase == Phase::claimed) remove_files(stem_);
}

void PartialFile::forget(const Receipt& receipt) {
  const std::string stem = stem_of(receipt.place);
  const auto is_anothers = [&] {
    const std::optional<Saved> found = load_saved(stem);
    return found && found->key != receipt.key;
  };
  const auto exists = [&](const char* suffix) { return access((stem + suffix).c_str(), F_OK) == 0; };
  if ((!exists(mark_suffix) && !exists(data_suffix)) || is_anothers()) return;
  if (const Descriptor held = lock(receipt.place, receipt.key, Use::notes); held && !is_anothers())
    remove_files(stem);
}

// Returns nothing if a sink with another key has the lock.
Descriptor PartialFile::lock(const std::string& target, const std::string& key, Use use) {
  const std::string stem = stem_of(target);
  const std::string name = stem + data_suffix;
  struct stat old = {};
  const bool replaces = stat(target.c_str(), &old) == 0;
  for (const auto deadline = Clock::now() + lock_patience; Clock::now() < deadline;) {
    Descriptor file(open(name.c_str(), O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC,
                         replaces || use == Use::notes ? 0600 : 0666));
    if (!file) fail_errno("cannot write", target);
    if (flock(file.get(), LOCK_EX | LOCK_NB) == 0) {
      // Its last holder may have renamed or removed it meanwhile.
      struct stat named = {};
      if (lstat(name.c_str(), &named) != 0 || named.st_ino != status_of(file, name).st_ino) continue;
      require_own(file, name, replaces ? old.st_uid : geteuid());
      return file;
    }
    if (errno != EWOULDBLOCK) fail_errno("cannot lock", name);
    if (const std::optional<Saved> holder = load_saved(stem); holder && holder->key != key) return {};
    std::this_thread::sleep_for(5ms);
  }
  fail(ErrorClass::transient, "an earlier run of this step is still writing {}; wait for it, or end it",
       printable(target));
}

std::optional<PartialFile::Saved> PartialFile::load_saved(const std::string& stem) {
  const std::string name = stem + mark_suffix;
  const Descriptor file(open(name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  if (!file && errno == ENOENT) return std::nullopt;
  if (!file) fail_errno("cannot read", name);
  require_own(file, name, geteuid());
  std::string bytes(status_of(file, name).st_size, '\0');
  read_at(file.get(), bytes, 0, name);

  WireReader wire(bytes);
  const bool is_whole = bytes.size() > sizeof(uint64_t) + sizeof version;
  if (const uint64_t sum = is_whole ? wire.get<uint64_t>() : 0;
      !is_whole || sum != stored_checksum(wire.rest()))
    fail(ErrorClass::system, "{} is damaged; remove it to write the file afresh", printable(name));
  require_stored_version(printable(name), wire.get<uint32_t>(), version);
  Saved saved;
  for (std::string* text : {&saved.key, &saved.settings, &saved.mark, &saved.state}) *text = wire.get_text();
  saved.phase = wire.get_choice(Phase::done_staged);
  saved.length = wire.get<uint64_t>();
  saved.targets.resize(wire.get_count());
  for (std::string& target : saved.targets) target = wire.get_text();
  return saved;
}

void PartialFile::store_saved() const {
  WireWriter wire;
  wire.put(version);
  for (const std::string* text : {&saved_.key, &saved_.settings, &saved_.mark, &saved_.state})
    wire.put_text(*text);
  wire.put(saved_.phase);
  wire.put(saved_.length);
  wire.put_count(saved_.targets.size());
  for (const std::string& target : saved_.targets) wire.put_text(target);
  WireWriter sum;
  sum.put(stored_checksum(wire.bytes()));

  const std::string next = stem_ + next_mark_suffix;
  unlink(next.c_str());
  const Descriptor file(open(next.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file) fail_errno("cannot write", next);
  write_all(file.get(), sum.bytes() + wire.bytes(), next);
  if (fdatasync(file.get()) != 0 || rename(next.c_str(), (stem_ + mark_suffix).c_str()) != 0)
    fail_errno("cannot write", next);
}

Recovery PartialFile::recovery() const {
  return {saved_.phase == Phase::claimed ? std::nullopt : std::optional(saved_.mark),
          {Receipt::Kind::file, target_, saved_.key}};
}

std::optional<std::string_view> PartialFile::state() const {
  if (saved_.phase != Phase::writing) return std::nullopt;
  return saved_.state;
}

void PartialFile::append(std::string_view bytes) {
  write_all(file_.get(), bytes, target_);
  // The disk starts on each full step at once, so that a commit has little left to wait for.
  constexpr uint64_t step = 4 << 20;
  const uint64_t started = size_ / step * step;
  size_ += bytes.size();
  if (const uint64_t full = size_ / step * step - started; full > 0)
    sync_file_range(file_.get(), static_cast<off_t>(started), static_cast<off_t>(full),
                    SYNC_FILE_RANGE_WRITE);
}

std::string PartialFile::read(uint64_t offset, size_t size) const {
  const bool is_inside = offset <= size_ && size <= size_ - offset;
  std::string bytes(is_inside ? size : 0, '\0');
  if (!is_inside || read_at(file_.get(), bytes, offset, target_) < size)
    fail(ErrorClass::system, "{} is damaged; remove it to start afresh", printable(stem_ + data_suffix));
  return bytes;
}

void PartialFile::advance(Phase phase, const std::string& mark) {
  if (phase != Phase::done_staged && fdatasync(file_.get()) != 0) fail_errno("cannot write", target_);
  saved_.phase = phase;
  saved_.length = size_;
  saved_.mark = mark;
  store_saved();
  // A power cut may bring back an earlier mark, which does no harm until the file has been published.
  if (phase >= Phase::done) sync_folder_of(stem_);
}

void PartialFile::save(const std::string& mark, std::string state) {
  saved_.state = std::move(state);
  advance(Phase::writing, mark);
}

void PartialFile::publish(const std::string& mark) {
  advance(Phase::done, mark);
  finish_publishing();
}

std::string PartialFile::staged_name(size_t number) const {
  const std::string folder = stem_ + staged_suffix;
  if (mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) fail_errno("cannot make the folder", folder);
  return fmt::format("{}/{}", folder, number);
}

void PartialFile::publish_staged(const std::string& mark, std::vector<std::string> targets) {
  sync_folder_of(staged_name(0));
  saved_.targets = std::move(targets);
  advance(Phase::done_staged, mark);
  finish_publishing();
}

// Any part of this may have been done before.
void PartialFile::finish_publishing() const {
  const std::string data = stem_ + data_suffix;
  std::set<fs::path> folders = {fs::path(target_).parent_path()};
  for (size_t number = 0; number < saved_.targets.size(); ++number) {
    const fs::path target = saved_.targets[number];
    if (target.empty()) continue;
    if (const std::string staged = staged_name(number); access(staged.c_str(), F_OK) == 0) {
      std::error_code ignored;
      fs::create_directories(target.parent_path(), ignored);
      if (rename(staged.c_str(), target.c_str()) != 0) fail_errno("cannot replace", target.native());
    }
    // New folders are entries too, up to one that is known.
    for (fs::path folder = target.parent_path(); folders.insert(folder).second;)
      folder = folder.parent_path();
  }
  // Once the file has been renamed, the one under this name is an empty one that was made for its lock.
  if (saved_.phase == Phase::done && size_ == saved_.length) {
    inherit_rights(file_.get(), target_);
    if (rename(data.c_str(), target_.c_str()) != 0) fail_errno("cannot replace", target_);
    return sync_folder_of(target_);
  }
  for (const fs::path& folder : folders) sync_folder_of(folder / "");
  remove_staged(stem_);
  unlink(data.c_str());
}

}  // namespace filter
