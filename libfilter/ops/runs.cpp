#include "libfilter/ops/runs.hpp"

#include <unistd.h>
#include <zstd.h>

#include "libfilter/base/error.hpp"
#include "libfilter/io/compression.hpp"

namespace filter {
namespace {

// The fast levels of zstd start below 1. Spilling should cost less than the disk that it saves.
constexpr int level = -3;

}  // namespace

RunBlock RunFile::write(std::string_view items) {
  Bytes packed(2 * block_size);
  compress(items, Compression::zstd, level, packed);
  const RunBlock block = {end_.fetch_add(packed.size()), packed.size(), items.size()};
  for (size_t done = 0; done < packed.size();) {
    const ssize_t written = pwrite(file_.descriptor.get(), packed.data() + done, packed.size() - done,
                                   static_cast<off_t>(block.offset + done));
    if (written < 0) fail_errno("cannot write", file_.name);
    done += static_cast<size_t>(written);
  }
  return block;
}

void RunFile::read(const RunBlock& block, std::vector<char>& into) const {
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                  &ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  const BufferPtr packed = Buffer::allocate(block.stored_size);
  const size_t size =
      read_at(file_.descriptor.get(), {packed->data(), block.stored_size}, block.offset, file_.name);
  if (into.capacity() > 4 * block_size) into = std::vector<char>();
  into.resize(block.size + padding);
  if (ZSTD_decompressDCtx(context.get(), into.data(), block.size, packed->data(), size) != block.size) {
    fail(ErrorClass::system, "{} was damaged", file_.name);
  }
}

void RunWriter::flush() {
  if (!pending_.bytes().empty()) run_.push_back(file_.write(pending_.bytes()));
  pending_.clear();
}

RunMerger::RunMerger(RunFile& file, std::span<Run> runs) : file_(file), readers_(runs.size()) {
  for (size_t i = 0; i < runs.size(); ++i) {
    readers_[i].run = std::move(runs[i]);
    if (Head head = {{}, &readers_[i]}; advance(head)) heap_.push_back(head);
  }
  for (size_t position = heap_.size(); position-- > 0;) sift_down(position);
}

std::optional<Item> RunMerger::next() {
  if (std::exchange(started_, true) && !heap_.empty()) {
    if (!advance(heap_.front())) {
      heap_.front() = heap_.back();
      heap_.pop_back();
    }
    if (!heap_.empty()) sift_down(0);
  }
  return heap_.empty() ? std::nullopt : std::optional(heap_.front().reader->item);
}

bool RunMerger::advance(Head& head) {
  Reader& reader = *head.reader;
  const char* next = reader.end == nullptr ? nullptr : reader.item.payload().end();
  if (next == reader.end) {
    if (reader.next_block == reader.run.size()) return false;
    const RunBlock& block = reader.run[reader.next_block++];
    file_.read(block, reader.block);
    next = reader.block.data();
    reader.end = next + block.size;
  }
  reader.item = Item(next);
  head.prefix = key_prefix(reader.item.key());
  return true;
}

inline bool RunMerger::precedes(const Head& a, const Head& b) {
  if (a.prefix[0] != b.prefix[0]) return a.prefix[0] < b.prefix[0];
  if (a.prefix[1] != b.prefix[1]) return a.prefix[1] < b.prefix[1];
  const int sign = a.reader->item.key().compare(b.reader->item.key());
  return sign != 0 ? sign < 0 : a.reader < b.reader;
}

// The standard heap has no way to replace the top, and popping and pushing take twice the comparisons.
void RunMerger::sift_down(size_t position) {
  const Head moving = heap_[position];
  for (size_t child = 0; (child = 2 * position + 1) < heap_.size(); position = child) {
    if (child + 1 < heap_.size() && precedes(heap_[child + 1], heap_[child])) ++child;
    if (!precedes(heap_[child], moving)) break;
    heap_[position] = heap_[child];
  }
  heap_[position] = moving;
}

}  // namespace filter
