#include "libfilter/stages/archive.hpp"

#include <unistd.h>

#include "libfilter/formats/open_sink.hpp"
#include "libfilter/formats/rec/rec_source.hpp"
#include "libfilter/io/archive_output.hpp"
#include "libfilter/stream/frame_reader.hpp"

namespace filter {
namespace {

// Each block is compressed without knowledge of the others, which at this size costs under half a percent.
constexpr size_t block_size = 1 << 20;

// How long the bytes of a live input may wait for their block to fill.
constexpr std::chrono::milliseconds block_patience(150);

// Yields either the records of standard input, or its bytes: a block at a time, as a batch of one cell.
class StandardInput final : public Source {
 public:
  Input& input() { return input_; }

  // Waits for no more bytes than it takes to tell.
  bool has_records() {
    for (size_t size = 1; size <= stream_name.size(); ++size) {
      if (input_.peek(size) != stream_name.substr(0, size)) return false;
    }
    return true;
  }

  void read_records() { frames_.emplace(input_); }

  Task next() override { return frames_ ? claim_frame(*frames_, input_) : next_block(); }
  void interrupt() override { alarm_.raise(); }

 private:
  Task next_block() {
    constexpr uint32_t start = 2 * sizeof(uint32_t);  // behind the index
    const BufferPtr buffer = Buffer::allocate(start + block_size + 1);
    char* const data = buffer->data();
    const auto size = static_cast<uint32_t>(input_.read({data + start, block_size}, block_patience));
    if (size == 0) return {};
    store(store(data, start), start + size + 1);
    store(data + start + size, Tag::text);
    return [buffer, data](Batch& batch, Turn& /*turn*/) {
      batch.columns = {{"bytes", {.data = data, .index = reinterpret_cast<uint32_t*>(data), .style = {}}}};
      batch.select_all(1);
      batch.buffers = {buffer};
    };
  }

  Alarm alarm_;
  Input input_{"-", alarm_};
  std::optional<FrameReader> frames_;
};

// Writes those blocks, each as one member of the archive if it is one.
class BlockSink final : public Sink {
 public:
  BlockSink(Compression compression, int level)
      : compression_(compression), level_(level), output_("-", compression) {}

  void write(Batch& batch, Turn& turn) override {
    const std::string_view bytes = batch.columns[0].cells.raw(0);
    Bytes member(block_size + block_size / 64);
    if (compression_ != Compression::none) compress(bytes, compression_, level_, member);
    turn.wait();
    if (!output_.write(compression_ == Compression::none ? bytes : member.view())) turn.satisfied();
  }

  void commit() override { output_.commit(); }
  int watched_pipe() const override { return output_.pipe(); }

 private:
  Compression compression_;
  int level_;
  ArchiveOutput output_;
};

std::string_view name_of(Compression compression) {
  return compression == Compression::gzip ? "gzip" : "zstd";
}

}  // namespace

Stages make_packer(Compression compression, int level, const std::string& format) {
  if (isatty(STDOUT_FILENO) != 0)
    fail_usage("this would write binary data to the terminal; redirect it to a file");
  auto source = std::make_unique<StandardInput>();
  Stages stages;
  if (!format.empty() || source->has_records()) {
    source->read_records();
    stages = open_sink({.format = format, .compression = compression, .level = level});
  } else {
    stages = std::make_unique<BlockSink>(compression, level);
  }
  stages.append(std::move(source));
  return stages;
}

Stages make_unpacker(Compression compression) {
  const std::string_view name = name_of(compression);
  if (isatty(STDIN_FILENO) != 0) fail_usage("this reads standard input, as in: f{} -d < FILE", name);
  auto source = std::make_unique<StandardInput>();
  if (source->input().peek(1).empty())
    fail(ErrorClass::system, "the input is empty, and so is no {} archive", name);
  const Compression found = source->input().unpack();
  if (found == Compression::none) fail(ErrorClass::system, "the input is no {} archive", name);
  if (found != compression)
    fail(ErrorClass::system, "the input is a {0} archive; use f{0} -d", name_of(found));
  if (isatty(STDOUT_FILENO) != 0 && source->has_records())
    fail_usage("the archive holds the record stream, which is binary; pipe it through fsink");

  Stages stages = std::move(source);
  stages.append(std::make_unique<BlockSink>(Compression::none, 0));
  return stages;
}

}  // namespace filter
