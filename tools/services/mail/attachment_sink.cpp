#include <unistd.h>

#include <filesystem>

#include "libfilter/base/unicode.hpp"
#include "libfilter/formats/open_sink.hpp"
#include "libfilter/formats/rec/rec_source.hpp"
#include "libfilter/io/input.hpp"
#include "libfilter/io/output.hpp"
#include "libfilter/stream/frame.hpp"
#include "tools/services/mail/sinks.hpp"

namespace filter::mail {
namespace {

// More than most servers take.
constexpr size_t largest_attachment = size_t{25} << 20;

size_t checked_size(const TemporaryFile& file) {
  const auto size = static_cast<size_t>(lseek(file.descriptor.get(), 0, SEEK_END));
  if (size > largest_attachment) {
    fail(ErrorClass::system, "the attachment is over {} MiB, which is the limit; compress it, or send less",
         largest_attachment >> 20);
  }
  return size;
}

// Copies standard input into `file`, unless it is records: then it returns a copy of them.
std::optional<TemporaryFile> take_input(const TemporaryFile& file) {
  const Alarm never;
  Input input("-", never);
  std::optional<TemporaryFile> records;
  if (input.peek(stream_name.size()).starts_with(stream_name)) records.emplace();
  const TemporaryFile& target = records ? *records : file;
  std::string block(size_t{1} << 18, '\0');
  while (const size_t size = input.read(block)) {
    write_all(target.descriptor.get(), {block.data(), size}, target.name);
    checked_size(file);
  }
  if (records) lseek(records->descriptor.get(), 0, SEEK_SET);
  return records;
}

Stages open_writer(const TemporaryFile& file, std::string_view name) {
  SinkOptions options;
  options.path = fmt::format("/proc/self/fd/{}", file.descriptor.get());
  options.compression = strip_compression_suffix(name);
  const std::string extension = folded(std::filesystem::path(name).extension().string());
  if (!extension.empty() && extension != ".txt") options.format = extension.substr(1);
  return open_sink(options);
}

class NoRecords final : public Source {
 public:
  Task next() override { return {}; }
};

class AttachmentSink final : public Sink {
 public:
  AttachmentSink(const ServerOptions& server, Message message, std::string file_name)
      : server_(server), message_(std::move(message)), file_name_(std::move(file_name)) {}

  // Returns the stages that go before this one.
  Stages read_input() {
    std::optional<TemporaryFile> records = take_input(file_);
    if (!records) return std::make_unique<NoRecords>();
    Stages stages = open_writer(file_, file_name_);
    writer_ = std::move(stages.sink);
    stages.source = make_rec_source(std::move(records->descriptor), "stdin");
    return stages;
  }

  void write(Batch& batch, Turn& turn) override {
    writer_->write(batch, turn);
    checked_size(file_);
  }

  void commit() override {
    if (writer_) writer_->commit();
    std::string content(checked_size(file_), '\0');
    // It is all that a failed command leaves in a pipe.
    if (content.empty() && !writer_) fail(ErrorClass::system, "standard input is empty, so no mail was sent");
    read_at(file_.descriptor.get(), content, 0, file_.name);
    message_.attachment = {file_name_, std::move(content)};
    if (const std::optional<Error> refusal = server_.send(message_)) throw Error(*refusal);
  }

 private:
  Server server_;
  Message message_;
  std::string file_name_;
  TemporaryFile file_;
  std::unique_ptr<Sink> writer_;  // null unless the input is records
};

}  // namespace

Stages make_attachment_sink(const ServerOptions& server, const FormLetter& letter, const std::string& name) {
  if (!letter.fields().empty()) {
    fail_usage("with --attach there is no record to give {{{}}}; double a brace to keep it",
               printable(letter.fields()[0].name()));
  }
  if (name.empty() || name.size() > 255 || name.find('/') != std::string::npos || isatty(STDIN_FILENO) != 0)
    fail_usage("--attach takes a plain name for standard input, as in: --attach report.pdf < out/report.pdf");
  auto sink = std::make_unique<AttachmentSink>(server, letter.fill({}), name);
  Stages stages = sink->read_input();
  stages.sink = std::move(sink);
  return stages;
}

}  // namespace filter::mail
