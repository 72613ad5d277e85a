#include "tools/jobs/steps/inbox.hpp"

#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "libfilter/base/unicode.hpp"
#include "tools/jobs/steps/step_process.hpp"

namespace filter {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view wildcards = "*?[";

std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (c == '\\' || wildcards.find(c) != std::string_view::npos) result += '\\';
    result += c;
  }
  return result;
}

std::vector<std::string> find_matches(const std::string& pattern) {
  glob_t found = {};
  const std::unique_ptr<glob_t, decltype(&globfree)> owner(&found, &globfree);
  const auto is_fatal = [](const char* /*folder*/, int error) {
    return error != ENOENT && error != ENOTDIR ? 1 : 0;
  };
  const int outcome = glob(pattern.c_str(), GLOB_NOSORT, is_fatal, &found);
  if (outcome != 0 && outcome != GLOB_NOMATCH) fail_errno("cannot list", pattern);
  return {found.gl_pathv, found.gl_pathv + found.gl_pathc};
}

fs::path done_folder(const std::string& done, const Surroundings& where) {
  const fs::path folder = fs::path(where.folder) / expand_path(done, variables_of(where));
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) fail(ErrorClass::system, "cannot make {}: {}", printable(folder.string()), error.message());
  return folder;
}

dev_t device_of(const fs::path& path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0) fail_errno("cannot find", path.string());
  return status.st_dev;
}

// Returns false if `to` is taken.
bool move_without_replacing(const fs::path& from, const fs::path& to) {
  if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return true;
  // NFS lacks the flag. The link may be there from a run that was killed before its unlink().
  if (errno == EINVAL && link(from.c_str(), to.c_str()) == 0) errno = EEXIST;
  if (errno == EEXIST) {
    if (std::error_code error; !fs::equivalent(from, to, error) || fs::is_symlink(to)) return false;
    if (unlink(from.c_str()) == 0) return true;
  }
  fail_errno(fmt::format("cannot move {} to", printable(from.string())), to.string());
}

}  // namespace

std::vector<std::string> list_inbox(const Partitioning& partitioning, const Surroundings& where) {
  const Variables variables = variables_of(where);
  const std::string pattern = expand_path(partitioning.files, [&](const std::string& name) {
    const std::optional<std::string> value = variables(name);
    return value ? std::optional(escaped(*value)) : std::nullopt;
  });
  const std::string base = pattern.starts_with('/') ? "" : where.folder + '/';

  // A folder that is missing, or is not mounted, must not pass for an empty one.
  const std::string fixed = partitioning.files.substr(0, partitioning.files.find_first_of(wildcards));
  const fs::path inbox = fs::path(base + expand_path(fixed, variables)).parent_path();
  if (std::error_code error; !fs::is_directory(inbox, error))
    fail(ErrorClass::system, "there is no folder {} to take the partitions' files from",
         printable(inbox.string()));

  std::vector<std::string> paths = find_matches(escaped(base) + pattern);
  std::erase_if(paths, [](const std::string& path) { return fs::is_directory(path); });
  if (!paths.empty() && !partitioning.done.empty()) {
    const fs::path done = done_folder(partitioning.done, where);
    if (fs::equivalent(done, inbox))
      fail_usage("done must be another folder than {}", printable(inbox.string()));
    if (device_of(done) != device_of(inbox))
      fail_usage("{} is on another file system than the files, so that no move is atomic",
                 printable(done.string()));
    std::erase_if(paths, [&](const fs::path& path) { return fs::equivalent(path.parent_path(), done); });
  }
  std::ranges::sort(paths);
  for (std::string& path : paths) {
    path.erase(0, base.size());
    // A file's name must not pass for an option.
    if (path.starts_with('-')) path.insert(0, "./");
  }
  return paths;
}

std::string stamp_of(const std::string& file, const Surroundings& where) {
  struct stat status = {};
  if (lstat((fs::path(where.folder) / file).c_str(), &status) != 0) return "";
  return fmt::format("{} {} {}.{}", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec);
}

void move_to_done(const std::string& file, const std::string& stamp, const std::string& done,
                  const Surroundings& where) {
  const std::string present = stamp_of(file, where);
  if (present.empty()) return;
  if (present != stamp) {
    note("frun",
         fmt::format("{} is not the file that was loaded, so it stays for the next run", printable(file)));
    return;
  }
  const fs::path from = fs::path(where.folder) / file;
  const fs::path folder = done_folder(done, where);
  const std::string name = from.filename();
  const size_t dot = std::min(name.find('.', 1), name.size());
  fs::path to = folder / name;
  for (size_t copy = 2; !move_without_replacing(from, to); ++copy)
    to = folder / fmt::format("{}.{}{}", name.substr(0, dot), copy, name.substr(dot));
  // If a power cut undid the move, the next instance would load the file again.
  for (const fs::path& changed : {folder, from.parent_path()})
    fsync(Descriptor(open(changed.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)).get());
}

}  // namespace filter
