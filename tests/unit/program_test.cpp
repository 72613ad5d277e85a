#include "libfilter/process/program.hpp"

#include <gtest/gtest.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

namespace filter {
namespace {

// Of an executable with one segment, which holds the mark.
bool is_tool(uint32_t segment_type, uint64_t offset) {
  ElfW(Ehdr) elf = {.e_phoff = sizeof elf, .e_phentsize = sizeof(ElfW(Phdr)), .e_phnum = 1};
  std::memcpy(elf.e_ident, ELFMAG, SELFMAG);
  const ToolMark mark;
  const ElfW(Phdr) segment = {.p_type = segment_type, .p_offset = offset, .p_filesz = sizeof mark};
  std::string bytes(offset + sizeof mark, '\0');
  std::memcpy(bytes.data(), &elf, sizeof elf);
  std::memcpy(bytes.data() + sizeof elf, &segment, sizeof segment);
  std::memcpy(bytes.data() + offset, &mark, sizeof mark);

  const std::string path = testing::TempDir() + "sluice-program-" + std::to_string(getpid());
  std::ofstream(path) << bytes;
  chmod(path.c_str(), 0700);
  const bool found = find_program(path).is_tool;
  unlink(path.c_str());
  return found;
}

TEST(Program, IsKnownByItsNoteWhereverTheLinkerPutsIt) {
  EXPECT_TRUE(is_tool(PT_NOTE, 512));
  EXPECT_TRUE(is_tool(PT_NOTE, 2'000'000));
  EXPECT_FALSE(is_tool(PT_LOAD, 512));
}

}  // namespace
}  // namespace filter
