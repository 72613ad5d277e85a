#include "libfilter/process/program.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <vector>

#include "libfilter/base/error.hpp"
#include "libfilter/base/unicode.hpp"
#include "libfilter/io/descriptor.hpp"

namespace filter {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> candidates(const std::string& name) {
  if (name.find('/') != std::string::npos) return {name};
  std::vector<std::string> paths;
  std::error_code error;
  const fs::path self = fs::read_symlink("/proc/self/exe", error);
  if (!error) paths.push_back(self.parent_path() / name);
  const char* const setting = std::getenv("PATH");
  for (const std::string& folder : split(setting != nullptr ? setting : "/usr/bin:/bin", ':'))
    paths.push_back(fs::path(folder) / name);
  return paths;
}

// Linkers put notes in the first page, where core dumps keep them.
bool has_tool_mark(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return false;
  std::string page(4096, '\0');
  read_at(file.get(), page, 0, path);
  const ToolMark mark;
  return page.find(reinterpret_cast<const char*>(&mark), 0, sizeof mark) != std::string::npos;
}

}  // namespace

Program find_program(const std::string& name) {
  for (const std::string& path : candidates(name)) {
    std::error_code error;
    if (fs::is_regular_file(path, error) && access(path.c_str(), X_OK) == 0)
      return {path, has_tool_mark(path)};
  }
  if (name.find('/') != std::string::npos)
    fail_usage("{} is no executable file; check the path, and its mode", in_quotes(name));
  fail_usage("no program is named {}; check the spelling, and PATH", in_quotes(name));
}

}  // namespace filter
