#include "libfilter/io/reader.hpp"

#include <iconv.h>

#include <cerrno>
#include <cstring>

#include "libfilter/base/error.hpp"
#include "libfilter/base/unicode.hpp"

namespace filter {
namespace {

class Transcoder final : public ConvertingReader {
 public:
  Transcoder(std::unique_ptr<Reader> from, const std::string& encoding, std::string name)
      : ConvertingReader(std::move(from), std::move(name)),
        encoding_(encoding),
        converter_(iconv_open("UTF-8", encoding.c_str())) {
    if (reinterpret_cast<intptr_t>(converter_) == -1) {
      fail_usage("--encoding {} is unknown; `iconv -l` lists the names", in_quotes(encoding));
    }
  }
  ~Transcoder() override { iconv_close(converter_); }

 private:
  size_t convert(std::string_view& input, std::span<char> into) override {
    if (input.empty() && !ended_) return 0;
    char* from = const_cast<char*>(input.data());
    char* to = into.data();
    size_t unread = input.size();
    size_t room = into.size();
    // Some encodings, such as CP1258, hold a letter back until they know that no accent follows.
    const size_t status = iconv(converter_, ended_ ? nullptr : &from, &unread, &to, &room);
    const bool invalid = status == static_cast<size_t>(-1) && errno == EILSEQ;
    offset_ += input.size() - unread;
    input = {from, unread};
    if (invalid && room == into.size()) check_end(input);
    return into.size() - room;
  }

  void check_end(std::string_view rest) override {
    ended_ = rest.empty();
    if (ended_) return;
    fail_input(fmt::format("byte {} is not valid {}; give another --encoding", offset_ + 1, encoding_));
  }

  std::string encoding_;
  iconv_t converter_;
  uint64_t offset_ = 0;
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<Reader> transcode(std::unique_ptr<Reader> from, const std::string& encoding,
                                  std::string name) {
  return std::make_unique<Transcoder>(std::move(from), encoding, std::move(name));
}

ConvertingReader::ConvertingReader(std::unique_ptr<Reader> from, std::string name)
    : from_(std::move(from)),
      name_(std::move(name)),
      storage_(std::make_unique_for_overwrite<char[]>(capacity)) {}

std::optional<size_t> ConvertingReader::read(std::span<char> into, Deadline deadline) {
  while (true) {
    const size_t before = input_.size();
    if (const size_t written = convert(input_, into); written > 0 || !from_) return written;
    if (!input_.empty() && input_.size() < before) continue;

    const size_t kept = input_.size();
    if (kept > 0) std::memmove(storage_.get(), input_.data(), kept);
    input_ = {storage_.get(), kept};
    const std::optional<size_t> got = from_->read({storage_.get() + kept, capacity - kept}, deadline);
    if (!got) return std::nullopt;
    if (got == 0) {
      check_end(input_);
      from_.reset();
    }
    input_ = {storage_.get(), kept + *got};
  }
}

void ConvertingReader::fail_input(const std::string& message) const {
  throw Error(ErrorClass::system, message, {name_});
}

}  // namespace filter
