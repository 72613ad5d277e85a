#include "libfilter/process/program.hpp"

#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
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

template <typename Header>
bool read_header(const Descriptor& file, Header& header, uint64_t offset, const std::string& path) {
  return read_at(file.get(), {reinterpret_cast<char*>(&header), sizeof header}, offset, path) ==
         sizeof header;
}

// Some linkers put notes in the first page, and others behind the code, so the program headers are asked.
bool has_tool_mark(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  ElfW(Ehdr) elf = {};
  if (!file || !read_header(file, elf, 0, path) || std::memcmp(elf.e_ident, ELFMAG, SELFMAG) != 0 ||
      elf.e_phentsize != sizeof(ElfW(Phdr))) {
    return false;
  }
  const ToolMark mark;
  for (size_t i = 0; i < elf.e_phnum; ++i) {
    ElfW(Phdr) segment = {};
    if (!read_header(file, segment, elf.e_phoff + i * sizeof segment, path)) break;
    if (segment.p_type != PT_NOTE) continue;
    std::string notes(std::min<size_t>(segment.p_filesz, 1 << 16), '\0');
    read_at(file.get(), notes, segment.p_offset, path);
    if (notes.find(reinterpret_cast<const char*>(&mark), 0, sizeof mark) != std::string::npos) return true;
  }
  return false;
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
