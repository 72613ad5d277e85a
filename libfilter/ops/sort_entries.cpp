#include "libfilter/ops/sort_entries.hpp"

#include <algorithm>
#include <atomic>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <numeric>

#include "libfilter/base/parallel.hpp"
#include "libfilter/ops/runs.hpp"

namespace filter {
namespace {

constexpr size_t prefix_size = sizeof(SortEntry::prefix);

// Below this, a range fits the cache and is left to comparisons.
constexpr size_t small_range = 1024;

// Past this depth, keys are likely to be equal to their ends, and whole comparisons find that sooner.
constexpr size_t deepest_prefix = 128;

// Entries whose keys are equal before `offset`, where their prefixes start.
struct Range {
  std::span<SortEntry> entries;
  size_t offset;
};

void load_prefix(SortEntry& entry, std::string_view key, size_t offset) {
  entry.prefix = key_prefix(key, offset);
  entry.place = (entry.place & ~uint64_t{1}) | (key.size() > offset + prefix_size ? 1 : 0);
}

// The entry as a number of 192 bits; 0 is the highest word.
uint64_t word_of(const SortEntry& entry, size_t word) { return word < 2 ? entry.prefix[word] : entry.place; }

class EntrySorter {
 public:
  explicit EntrySorter(std::span<const Store::Kept> chunks) : chunks_(chunks) {}

  // Does one step on a range, and adds to `left` the parts of it that need more.
  void step(Range range, std::vector<Range>& left) const {
    if (range.entries.size() <= small_range) return sort_small(range, left);
    // Bits that all the entries share are passed over, so the next eight always split them.
    std::array<uint64_t, 3> differing = {};
    for (const SortEntry& entry : range.entries) {
      for (size_t word = 0; word < 3; ++word)
        differing[word] |= word_of(entry, word) ^ word_of(range.entries[0], word);
    }
    const size_t word = differing[0] != 0 ? 0 : differing[1] != 0 ? 1 : 2;
    if (word == 2 && range.entries[0].key_goes_on()) return look_deeper(range, left);
    distribute(range, word, std::max(0, static_cast<int>(std::bit_width(differing[word])) - 8), left);
  }

 private:
  // In place, by swapping each entry to the next free spot of its bucket. Sweeping a bucket, rather than
  // following one displaced entry after another, keeps the swaps independent, so their cache misses overlap.
  static void distribute(Range range, size_t word, int shift, std::vector<Range>& left) {
    const auto bucket_of = [&](const SortEntry& entry) {
      return load<uint64_t>(reinterpret_cast<const char*>(&entry) + 8 * word) >> shift & 0xFF;
    };
    std::array<size_t, 256> ends = {};
    for (const SortEntry& entry : range.entries) ++ends[bucket_of(entry)];
    std::array<size_t, 256> next = {};
    std::exclusive_scan(ends.begin(), ends.end(), next.begin(), size_t{0});
    std::vector<size_t> unfinished;
    for (size_t bucket = 0; bucket < 256; ++bucket) {
      if (ends[bucket] > 1) left.push_back({range.entries.subspan(next[bucket], ends[bucket]), range.offset});
      if (ends[bucket] > 0) unfinished.push_back(bucket);
      ends[bucket] += next[bucket];
    }
    while (unfinished.size() > 1) {
      for (const size_t bucket : unfinished) {
        for (size_t i = next[bucket]; i < ends[bucket]; ++i)
          std::swap(range.entries[i], range.entries[next[bucket_of(range.entries[i])]++]);
      }
      std::erase_if(unfinished, [&](size_t bucket) { return next[bucket] == ends[bucket]; });
    }
  }

  void sort_small(Range range, std::vector<Range>& left) const {
    __extension__ using Wide = unsigned __int128;
    const std::span<SortEntry> entries = range.entries;
    boost::sort::pdqsort_branchless(
        entries.begin(), entries.end(), [](const SortEntry& a, const SortEntry& b) {
          // In arithmetic, so that there is no branch to mispredict.
          const bool rest_less = (Wide{a.prefix[1]} << 64 | a.place) < (Wide{b.prefix[1]} << 64 | b.place);
          return Wide{a.prefix[0]} < Wide{b.prefix[0]} + (rest_less ? 1 : 0);
        });
    for (size_t start = 0, end = 1; start < entries.size(); start = end++) {
      if (!entries[start].key_goes_on()) continue;
      while (end < entries.size() && entries[end].prefix == entries[start].prefix) ++end;
      if (end - start > 1) look_deeper({entries.subspan(start, end - start), range.offset}, left);
    }
  }

  // For entries with equal prefixes, whose keys go on.
  void look_deeper(Range range, std::vector<Range>& left) const {
    const size_t offset = range.offset + prefix_size;
    if (offset < deepest_prefix) {
      for (SortEntry& entry : range.entries) load_prefix(entry, entry.item(chunks_).key(), offset);
      return left.push_back({range.entries, offset});
    }
    std::ranges::sort(range.entries, [&](const SortEntry& a, const SortEntry& b) {
      const int sign = a.item(chunks_).key().compare(b.item(chunks_).key());
      return sign != 0 ? sign < 0 : a.place < b.place;
    });
  }

  std::span<const Store::Kept> chunks_;
};

}  // namespace

std::vector<SortEntry> make_sort_entries(std::string_view items) {
  std::vector<SortEntry> entries;
  for_each_item(items, [&](Item item) {
    SortEntry& entry = entries.emplace_back();
    entry.place = static_cast<uint64_t>(item.address() - items.data()) << SortEntry::offset_shift |
                  size_class(item) << 1;
    load_prefix(entry, item.key(), 0);
  });
  return entries;
}

void sort_entries(std::span<SortEntry> entries, std::span<const Store::Kept> chunks, size_t threads) {
  const EntrySorter sorter(chunks);
  if (entries.size() < 64 * small_range) threads = 1;

  // One thread splits until no range is too large a share; then all take ranges, the largest first.
  std::vector<Range> ranges = {{entries, 0}};
  const auto by_size = [](const Range& a, const Range& b) { return a.entries.size() > b.entries.size(); };
  while (threads > 1 && !ranges.empty() && ranges[0].entries.size() > entries.size() / (2 * threads)) {
    const Range largest = ranges[0];
    ranges.erase(ranges.begin());
    sorter.step(largest, ranges);
    std::ranges::sort(ranges, by_size);
  }
  std::atomic<size_t> next = 0;
  in_parallel(threads, [&](size_t /*thread*/) {
    for (size_t taken = 0; (taken = next++) < ranges.size();) {
      for (std::vector<Range> left = {ranges[taken]}; !left.empty();) {
        const Range range = left.back();
        left.pop_back();
        sorter.step(range, left);
      }
    }
  });
}

}  // namespace filter
