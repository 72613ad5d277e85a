#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "libfilter/io/output.hpp"

namespace filter {

// Any number of byte sequences that grow by turns, in bounded memory and one temporary file.
class Strands {
 public:
  // Strands are numbered from 0. One thread at a time.
  void append(size_t strand, std::string_view bytes);

  // Shows a strand that has been appended to, in order and in pieces. Any number of threads at once.
  void read(size_t strand, const std::function<void(std::string_view)>& take) const;

 private:
  // In the file, each piece follows the Piece that came before it in its strand, so that memory need only
  // hold the last.
  struct Piece {
    uint64_t offset = 0;
    uint64_t size = 0;  // 0 if there is none
  };
  struct Strand {
    Piece last;
    std::string held;
  };

  void spill();
  void read_file(std::span<char> into, uint64_t offset) const;

  std::vector<Strand> strands_;
  size_t held_ = 0;
  std::optional<TemporaryFile> file_;
  uint64_t file_size_ = 0;
};

}  // namespace filter
