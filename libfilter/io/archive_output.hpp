#pragma once

#include <string>
#include <string_view>

#include "libfilter/io/compression.hpp"
#include "libfilter/io/output.hpp"

namespace filter {

// An Output for the members of an archive, or for plain bytes. The end of each member waits for the next one
// or for the commit, so that however else the run ends, even by SIGKILL, the archive does not pass for whole.
class ArchiveOutput {
 public:
  ArchiveOutput(const std::string& path, Compression compression)
      : output_(path), compression_(compression) {}

  // Takes a result of compress(), or nothing. Returns false if the reader has gone.
  bool write(std::string_view member) {
    if (compression_ == Compression::none || member.empty()) return output_.write(member);
    // The old end goes out in one piece with what follows it.
    const std::string joint = withheld_ + member[0];
    withheld_ = member.substr(member.size() - withheld_size);
    return output_.write(joint) && output_.write(member.substr(1, member.size() - 1 - withheld_size));
  }

  void commit() {
    // An archive of nothing still needs one member.
    Bytes end;
    if (withheld_.empty()) compress("", compression_, 0, end);
    end.append(withheld_);
    output_.write(end.view());
    output_.commit();
  }

  const std::string& target() const { return output_.target(); }

  // As Sink::watched_pipe().
  int pipe() const { return is_pipe_or_socket(output_.descriptor()) ? output_.descriptor() : -1; }

 private:
  static constexpr size_t withheld_size = 4;

  Output output_;
  Compression compression_;
  std::string withheld_;
};

}  // namespace filter
