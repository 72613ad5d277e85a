#include "libfilter/io/input.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "libfilter/base/error.hpp"

namespace filter {
namespace {

// Room for any one character, which is the least that a converter can deliver.
constexpr size_t least_room = 16;

class DescriptorReader final : public Reader {
 public:
  // `alarm` is null for a regular file, which never keeps its reader waiting.
  DescriptorReader(int descriptor, const std::string& name, const Alarm* alarm, std::atomic<uint64_t>& taken)
      : descriptor_(descriptor), name_(name), alarm_(alarm), taken_(taken) {}

  std::optional<size_t> read(std::span<char> into, Deadline deadline) override {
    while (true) {
      if (alarm_ != nullptr && !alarm_->await_input(descriptor_, deadline)) return std::nullopt;
      const ssize_t got = ::read(descriptor_, into.data(), into.size());
      if (got >= 0) {
        taken_ += static_cast<size_t>(got);
        return got;
      }
      if (errno != EINTR && errno != EAGAIN) fail_errno("cannot read", name_);
    }
  }

 private:
  int descriptor_;
  const std::string& name_;
  const Alarm* alarm_;
  std::atomic<uint64_t>& taken_;
};

class PrefixedReader final : public Reader {
 public:
  // `rest` is null if nothing follows the prefix.
  PrefixedReader(std::string_view prefix, std::unique_ptr<Reader> rest)
      : prefix_(prefix), rest_(std::move(rest)) {}

  std::optional<size_t> read(std::span<char> into, Deadline deadline) override {
    if (used_ == prefix_.size()) return rest_ ? rest_->read(into, deadline) : 0;
    const size_t size = prefix_.copy(into.data(), into.size(), used_);
    used_ += size;
    return size;
  }

 private:
  std::string prefix_;
  size_t used_ = 0;
  std::unique_ptr<Reader> rest_;
};

Descriptor open_input(const std::string& path) {
  if (path == "-") return Descriptor::duplicate(STDIN_FILENO, "standard input");
  Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) fail_errno("cannot read", path);
  return file;
}

}  // namespace

Input::Input(const std::string& path, const Alarm& alarm)
    : Input(open_input(path), path == "-" ? "stdin" : path, alarm) {}

Input::Input(Descriptor descriptor, std::string name, const Alarm& alarm)
    : descriptor_(std::move(descriptor)), name_(std::move(name)) {
  struct stat status = {};
  if (fstat(descriptor_.get(), &status) != 0) fail_errno("cannot read", name_);
  regular_ = S_ISREG(status.st_mode);
  if (regular_) {
    // Files under /proc and /sys have no blocks, and a size that means nothing.
    file_size_ = status.st_blocks > 0 ? static_cast<uint64_t>(status.st_size) : 0;
    taken_ = static_cast<uint64_t>(std::max<off_t>(0, lseek(descriptor_.get(), 0, SEEK_CUR)));
  } else {
    widen_pipe(descriptor_.get());
  }
  reader_ = std::make_unique<DescriptorReader>(descriptor_.get(), name_, regular_ ? nullptr : &alarm, taken_);
}

Compression Input::unpack() {
  // A live input may pause after a line of two bytes, so more is awaited only where an archive may begin.
  const std::string_view first = peek(1);
  if (first.empty() || (first[0] != '\x1F' && first[0] != '(' && (first[0] & 0xF0) != 0x50))
    return Compression::none;
  const Compression compression = compression_of_content(peek(4));
  if (compression != Compression::none) reader_ = decompress(release_reader(), compression, name_);
  return compression;
}

void Input::transcode_from(const std::string& encoding) {
  reader_ = transcode(release_reader(), encoding, name_);
}

std::unique_ptr<Reader> Input::release_reader() {
  auto reader = std::make_unique<PrefixedReader>(ahead_.view().substr(ahead_start_),
                                                 exhausted_ ? nullptr : std::move(reader_));
  ahead_.truncate(0);
  ahead_start_ = 0;
  converted_ = true;
  exhausted_ = false;
  return reader;
}

std::string_view Input::peek_some(size_t least, size_t most, Deadline deadline) {
  // A small file takes a small buffer, unless it turns out to have grown.
  const auto wanted = [&] {
    return is_plain_file() && taken_ <= file_size_ ? std::min<uint64_t>(most, file_size_) : most;
  };
  if (wanted() >= huge_page / 2 && wanted() > ahead_.buffer()->capacity()) {
    Bytes larger(Buffer::allocate_private(wanted() + least_room));
    larger.append(ahead_.view());
    ahead_ = std::move(larger);
  }
  if (ahead_.size() - ahead_start_ < least && ahead_start_ > 0) {
    std::memmove(ahead_.data(), ahead_.data() + ahead_start_, ahead_.size() - ahead_start_);
    ahead_.truncate(ahead_.size() - std::exchange(ahead_start_, 0));
  }
  while (!exhausted_ && ahead_.size() - ahead_start_ < least) {
    const size_t room = std::max(wanted(), ahead_.size() + least_room) - ahead_.size();
    char* const end = ahead_.reserve(room);
    const std::optional<size_t> got = reader_->read({end, room}, deadline);
    if (!got) break;
    exhausted_ = *got == 0;
    ahead_.advance_to(end + *got);
  }
  return ahead_.view().substr(ahead_start_, most);
}

size_t Input::read(std::span<char> into, std::optional<std::chrono::milliseconds> patience) {
  size_t done = 0;
  Deadline deadline;
  while (done < into.size()) {
    if (patience && done > 0 && !deadline) deadline = Clock::now() + *patience;
    const std::span<char> rest = into.subspan(done);
    size_t got = 0;
    if (const size_t held = ahead_.size() - ahead_start_; held > 0 || rest.size() < least_room) {
      got =
          peek(held > 0 ? std::min(held, rest.size()) : rest.size(), deadline).copy(rest.data(), rest.size());
      skip(got);
    } else if (!exhausted_) {
      const std::optional<size_t> size = reader_->read(rest, deadline);
      exhausted_ = size == 0;
      got = size.value_or(0);
    }
    if (got == 0) break;
    done += got;
  }
  return done;
}

}  // namespace filter
