#include "libfilter/ops/sorter.hpp"

#include "libfilter/base/parallel.hpp"
#include "libfilter/record/batch.hpp"

namespace filter {
namespace {

constexpr size_t pending_size = 64 << 10;
constexpr size_t slice_weight = 640 << 10;
constexpr size_t most_chunks = size_t{1} << (64 - SortEntry::chunk_shift);

}  // namespace

Sorter::Chunk Sorter::prepare(std::string_view items) {
  check_batch_size(items.size());
  return {store_.keep(items), make_sort_entries(items)};
}

void Sorter::add(Chunk chunk) {
  if (chunk.entries.empty()) return;
  const size_t needed = (count_ + chunk.entries.size()) * sizeof(SortEntry);
  if (!entries_ || needed > entries_->capacity()) {
    // Pages that are not touched cost nothing, so one large step saves the copies of many small ones.
    const size_t generous = needed < (1 << 20) ? 1 << 20 : std::min(budget_.memory, 256 * needed);
    BufferPtr larger = Buffer::allocate_private(std::max(needed + needed / 2, generous));
    std::ranges::copy(entries(), reinterpret_cast<SortEntry*>(larger->data()));
    entries_ = std::move(larger);
  }
  SortEntry* to = entries().data() + count_;
  for (const SortEntry& entry : chunk.entries)
    *to++ = {entry.prefix, entry.place | chunks_.size() << SortEntry::chunk_shift};
  count_ += chunk.entries.size();
  held_ += chunk.items.bytes.size() + sizeof(Store::Kept) + chunk.entries.size() * sizeof(SortEntry);
  chunks_.push_back(std::move(chunk.items));
  if (held_ > budget_.memory || chunks_.size() == most_chunks) spill();
}

char* Sorter::begin_item(size_t most) {
  if (!pending_) pending_.emplace(2 * pending_size);
  return pending_->begin_item(most);
}

void Sorter::end_item(const char* key_end, const char* end) {
  pending_->end_item(key_end, end);
  if (pending_->bytes().size() >= pending_size) add_pending();
}

void Sorter::add_pending() {
  add(prepare(pending_->bytes()));
  pending_->clear();
}

std::span<SortEntry> Sorter::entries() const {
  return {entries_ ? reinterpret_cast<SortEntry*>(entries_->data()) : nullptr, count_};
}

void Sorter::spill() {
  if (!file_) file_ = std::make_unique<RunFile>();
  const std::span<SortEntry> sorted = entries();
  sort_entries(sorted, chunks_, budget_.threads);

  std::vector<Run> parts(std::min(budget_.threads, held_ / (1 << 20) + 1));
  in_parallel(parts.size(), [&](size_t part) {
    RunWriter writer(*file_);
    for (size_t i = count_ * part / parts.size(), end = count_ * (part + 1) / parts.size(); i < end; ++i) {
      if (i + 8 < end) prefetch_item(sorted[i + 8].item(chunks_));
      writer.add(sorted[i].item(chunks_));
    }
    parts[part] = writer.finish();
  });
  Run& run = runs_.emplace_back();
  for (const Run& part : parts) run.insert(run.end(), part.begin(), part.end());
  chunks_.clear();
  entries_.reset();
  count_ = held_ = 0;
}

void Sorter::finish() {
  if (pending_) add_pending();
  pending_.reset();
  store_.release();
  if (runs_.empty()) return sort_entries(entries(), chunks_, budget_.threads);
  if (count_ > 0) spill();

  // Each run that is being merged holds a block in memory.
  const size_t width = std::max<size_t>(16, budget_.memory / (2 * RunFile::block_size));
  while (runs_.size() > width) {
    auto file = std::make_unique<RunFile>();
    std::vector<Run> longer;
    for (size_t first = 0; first < runs_.size(); first += width) {
      RunMerger merger(*file_, std::span(runs_).subspan(first, std::min(width, runs_.size() - first)));
      RunWriter writer(*file);
      while (const std::optional<Item> item = merger.next()) writer.add(*item);
      longer.push_back(writer.finish());
    }
    runs_ = std::move(longer);
    file_ = std::move(file);
  }
  merger_.emplace(*file_, runs_);
}

Sorter::Slice Sorter::next_slice() {
  if (!std::exchange(finished_, true)) finish();
  Slice slice;
  size_t weight = 0;
  if (!merger_) {
    for (const std::span<SortEntry> sorted = entries(); taken_ < count_ && weight < slice_weight; ++taken_) {
      slice.items.push_back(sorted[taken_].item(chunks_));
      weight += size_t{1} << sorted[taken_].size_class();
    }
    return slice;
  }
  Items copies;
  for (std::optional<Item> item; weight < slice_weight && (item = merger_->next());) {
    copies.add(*item);
    weight += size_t{1} << size_class(*item);
  }
  for_each_item(copies.bytes(), [&](Item item) { slice.items.push_back(item); });
  slice.owner = copies.buffer();
  return slice;
}

std::optional<Item> Sorter::peek() {
  if (position_ >= slice_.items.size()) {
    slice_ = next_slice();
    position_ = 0;
  }
  if (position_ + 8 < slice_.items.size()) prefetch_item(slice_.items[position_ + 8]);
  return slice_.items.empty() ? std::nullopt : std::optional(slice_.items[position_]);
}

}  // namespace filter
