#include "libfilter/io/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "libfilter/base/error.hpp"
#include "libfilter/base/random.hpp"

namespace filter {
namespace {

namespace fs = std::filesystem;

std::string folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path().string() : ".";
}

// Unlike canonical(), also follows a link to a file that does not exist yet. Returns "" for the likes of
// /dev/stdout, which stand for an open descriptor rather than for a name.
std::string follow_links(fs::path path) {
  std::error_code error;
  for (int hops = 0; hops < 40 && fs::is_symlink(path, error); ++hops) {
    if (fs::canonical(folder_of(path), error).native().starts_with("/proc/")) return "";
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

std::string unused_name(const std::string& folder) { return folder + "/.sluice-" + random_name(); }

// Sets `name` only on file systems, such as NFS, that have no unnamed files.
Descriptor create_in(const std::string& folder, mode_t mode, std::string& name) {
  Descriptor file(open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode));
  if (file || errno != EOPNOTSUPP) return file;
  name = unused_name(folder);
  return Descriptor(open(name.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode));
}

std::string identity(const struct stat& file) { return fmt::format("{}:{}:", file.st_dev, file.st_ino); }

bool link_descriptor(int descriptor, const std::string& name) {
  const std::string self = fmt::format("/proc/self/fd/{}", descriptor);
  return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

}  // namespace

Output::Output(const std::string& path) : name_(path == "-" ? "standard output" : path) {
  if (path == "-") {
    file_ = Descriptor::duplicate(STDOUT_FILENO, name_);
    widen_pipe(file_.get());
    return;
  }
  struct stat old = {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (!exists && (errno != ENOENT || path.empty())) fail_errno("cannot write", name_);
  if (!exists || S_ISREG(old.st_mode)) target_ = follow_links(path);

  if (target_.empty()) {
    file_ = Descriptor(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  } else if (!exists || access(path.c_str(), W_OK) == 0) {
    file_ = create_in(folder_of(target_), exists ? 0600 : 0666, temporary_);
  }
  if (!file_) fail_errno("cannot write", name_);
  if (!target_.empty()) inherit_rights(file_.get(), target_);
}

Output::~Output() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void Output::park() {
  // Where this replaces a file, a power cut must leave one of the two whole.
  const bool replaces = !target_.empty() && access(target_.c_str(), F_OK) == 0;
  if ((replaces || !temporary_.empty()) && fdatasync(file_.get()) != 0) fail_errno("cannot write", name_);
  if (!target_.empty() && temporary_.empty()) {
    temporary_ = unused_name(folder_of(target_));
    if (!link_descriptor(file_.get(), temporary_)) fail_errno("cannot write", name_);
  }
  file_ = {};
}

void Output::commit() {
  if (target_.empty()) return;
  if (temporary_.empty() && link_descriptor(file_.get(), target_)) return;
  if (file_) park();
  if (rename(temporary_.c_str(), target_.c_str()) != 0) fail_errno("cannot replace", name_);
  temporary_.clear();
}

void Output::commit_durably() {
  if (target_.empty()) return;
  if (fdatasync(file_.get()) != 0) fail_errno("cannot write", name_);
  commit();
  sync_folder_of(target_);
}

void Output::hand_over(const std::string& name) {
  if (target_.empty()) return;
  if (fdatasync(file_.get()) != 0) fail_errno("cannot write", name_);
  if (temporary_.empty() ? !link_descriptor(file_.get(), name)
                         : rename(temporary_.c_str(), name.c_str()) != 0)
    fail_errno("cannot write", name_);
  temporary_.clear();
  file_ = {};
}

OutputSet::~OutputSet() {
  outputs_.clear();
  for (; !made_folders_.empty(); made_folders_.pop_back()) rmdir(made_folders_.back().c_str());
}

Output& OutputSet::open(const std::string& path) {
  const std::lock_guard lock(mutex_);
  make_folder(folder_of(path));
  return outputs_.emplace_back(path == "-" ? "./-" : path);
}

void OutputSet::commit() {
  for (Output& output : outputs_) output.commit();
  made_folders_.clear();
}

void OutputSet::make_folder(const std::string& folder) {
  if (access(folder.c_str(), F_OK) == 0) return;
  if (const std::string parent = folder_of(folder); parent != folder) make_folder(parent);
  if (mkdir(folder.c_str(), 0777) == 0) {
    made_folders_.push_back(folder);
  } else if (errno != EEXIST) {
    fail_errno("cannot make the folder", folder);
  }
}

void inherit_rights(int descriptor, const std::string& replaced) {
  struct stat old = {};
  if (stat(replaced.c_str(), &old) != 0) return;
  // Only root may give a file away. If even the group cannot be kept, its rights must not go to ours.
  const bool same_group = fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
                          fchown(descriptor, static_cast<uid_t>(-1), old.st_gid) == 0;
  fchmod(descriptor, old.st_mode & (same_group ? 0777 : 0707));
}

void sync_folder_of(const std::string& path) {
  const std::string name = folder_of(path);
  // Not every folder that can be written can be read, and not every file system syncs folders.
  const Descriptor folder(open(name.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder && fsync(folder.get()) != 0 && errno != EINVAL) fail_errno("cannot write", name);
}

std::string standard_output_name() {
  struct stat status = {};
  if (fstat(STDOUT_FILENO, &status) != 0 || !S_ISREG(status.st_mode)) return "";
  // The programs that we start inherit the setting, so it says which file it is about.
  const char* const setting = std::getenv("SLUICE_REDIRECTION");
  const std::string_view named = setting != nullptr ? setting : "";
  if (const std::string file = identity(status); named.starts_with(file))
    return std::string(named.substr(file.size()));
  std::error_code error;
  return fs::read_symlink("/proc/self/fd/1", error);
}

std::string name_standard_output(int file, const std::string& name) {
  struct stat status = {};
  fstat(file, &status);
  return fmt::format("SLUICE_REDIRECTION={}{}", identity(status), name);
}

TemporaryFile::TemporaryFile() {
  const char* const setting = std::getenv("TMPDIR");
  const std::string folder = setting != nullptr && *setting != '\0' ? setting : "/tmp";
  name = fmt::format("a temporary file in {} (TMPDIR names the folder)", folder);
  std::string visible;
  descriptor = create_in(folder, 0600, visible);
  if (!descriptor) fail_errno("cannot make", name);
  if (!visible.empty()) unlink(visible.c_str());
}

}  // namespace filter
