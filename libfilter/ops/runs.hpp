#pragma once

// Sorted runs of items on disk, in compressed blocks, and their merging.

#include <atomic>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "libfilter/io/output.hpp"
#include "libfilter/ops/items.hpp"
#include "libfilter/ops/keys.hpp"

namespace filter {

struct RunBlock {
  uint64_t offset;
  size_t stored_size;
  size_t size;
};
using Run = std::vector<RunBlock>;

// Any number of threads at once.
class RunFile {
 public:
  static constexpr size_t block_size = 60 << 10;

  RunBlock write(std::string_view items);
  void read(const RunBlock& block, std::vector<char>& into) const;

 private:
  TemporaryFile file_;
  std::atomic<uint64_t> end_ = 0;
};

class RunWriter {
 public:
  explicit RunWriter(RunFile& file) : file_(file), pending_(2 * RunFile::block_size) {}

  void add(Item item) {
    pending_.add(item);
    if (pending_.bytes().size() >= RunFile::block_size) flush();
  }

  Run finish() {
    flush();
    return std::move(run_);
  }

 private:
  void flush();

  RunFile& file_;
  Items pending_;
  Run run_;
};

// Equal keys come in the order of their runs.
class RunMerger {
 public:
  RunMerger(RunFile& file, std::span<Run> runs);

  // Valid until the next call.
  std::optional<Item> next();

 private:
  struct Reader {
    Run run;
    size_t next_block = 0;
    std::vector<char> block;
    const char* end = nullptr;
    Item item;
  };

  // The start of a reader's key settles most comparisons without a look at its block.
  struct Head {
    std::array<uint64_t, 2> prefix;
    Reader* reader;
  };

  bool advance(Head& head);
  static bool precedes(const Head& a, const Head& b);
  void sift_down(size_t position);

  RunFile& file_;
  std::vector<Reader> readers_;
  std::vector<Head> heap_;
  bool started_ = false;
};

// Sixteen bytes of a key, from `offset`, as numbers in the same order; zeros stand for what it lacks.
inline std::array<uint64_t, 2> key_prefix(std::string_view key, size_t offset = 0) {
  const auto words = first_bytes_padded(key.substr(offset));
  return {__builtin_bswap64(words[0]), __builtin_bswap64(words[1])};
}

}  // namespace filter
