#include "libfilter/ops/join_table.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <numeric>

#include "libfilter/ops/sort_key.hpp"

namespace filter {
namespace {

constexpr size_t bytes_per_row = 48;

std::string_view packed_row(Item item) { return item.payload().substr(sizeof(uint64_t)); }

}  // namespace

JoinTable::JoinTable(Budget budget) : budget_(budget), store_(budget.memory) {}

void JoinTable::give_serials(Items& items) {
  for_each_item(items.bytes(),
                [&](Item item) { write_serial(const_cast<char*>(item.payload().data()), serial_++); });
}

void JoinTable::add_right(Items& items) {
  give_serials(items);
  if (!fits()) return right_sorter_->add(right_sorter_->prepare(items.bytes()));

  std::vector<Key> keys;
  for_each_item(chunks_.emplace_back(store_.keep(items.bytes())).bytes,
                [&](Item item) { keys.push_back(read_grouping_key(item.key().data())); });
  key_of_row_.resize(key_of_row_.size() + keys.size());
  keys_.insert(keys, std::span(key_of_row_).last(keys.size()));
  held_ += items.bytes().size() + keys.size() * bytes_per_row;
  if (held_ + keys_.memory() <= budget_.memory) return;

  keys_ = {};
  key_of_row_ = std::vector<uint32_t>();
  store_.release();
  right_sorter_ = std::make_unique<Sorter>(budget_.share(3));
  left_sorter_ = std::make_unique<Sorter>(budget_.share(3));
  for (Store::Kept& chunk : chunks_)
    right_sorter_->add(right_sorter_->prepare(std::exchange(chunk, {}).bytes));
}

void JoinTable::finish_right() {
  if (!fits()) return;
  starts_.assign(keys_.size() + 2, 0);
  for (const uint32_t key : key_of_row_) ++starts_[key + 2];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  // Filling a key's rows moves the entry after its own from their start to their end, which is the next key's
  // start.
  rows_.resize(key_of_row_.size());
  const uint32_t* key = key_of_row_.data();
  for (const Store::Kept& chunk : chunks_)
    for_each_item(chunk.bytes, [&](Item item) { rows_[starts_[*key++ + 1]++] = packed_row(item); });
  matched_ = std::vector<std::atomic<bool>>(keys_.size());
}

std::vector<JoinTable::Rows> JoinTable::match(std::span<const Key> keys) {
  std::vector<uint32_t> numbers(keys.size());
  keys_.find(keys, numbers);
  std::vector<Rows> matches(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) {
    if (i + 16 < keys.size() && numbers[i + 16] != KeyTable::absent)
      __builtin_prefetch(&starts_[numbers[i + 16]]);
    const uint32_t key = numbers[i];
    if (key == KeyTable::absent) continue;
    matches[i] = {&rows_[starts_[key]], starts_[key + 1] - starts_[key]};
    __builtin_prefetch(matches[i].data());
    // Read first, or the cores would take the line from each other at every match.
    if (!matched_[key].load(std::memory_order_relaxed)) matched_[key].store(true, std::memory_order_relaxed);
  }
  return matches;
}

std::vector<std::string_view> JoinTable::unmatched() const {
  std::vector<std::string_view> rows;
  const uint32_t* key = key_of_row_.data();
  for (const Store::Kept& chunk : chunks_) {
    for_each_item(chunk.bytes, [&](Item item) {
      if (!matched_[*key++]) rows.push_back(packed_row(item));
    });
  }
  return rows;
}

uint64_t JoinTable::digest(const std::function<std::vector<uint64_t>(Rows)>& hash_rows) const {
  std::vector<uint64_t> hashes;
  for (size_t begin = 0, end = 0; begin < rows_.size(); begin = end) {
    for (size_t size = 0; end < rows_.size() && size < (256 << 10);)
      size += rows_[end++].size() + bytes_per_row;
    std::ranges::copy(hash_rows({&rows_[begin], end - begin}), std::back_inserter(hashes));
  }
  Arena arena;
  uint64_t sum = 0;
  const size_t* start = starts_.data();
  for (const std::string_view key : keys_.keys(arena)) {
    sum += XXH3_64bits_withSeed(&hashes[start[0]], (start[1] - start[0]) * sizeof(uint64_t),
                                XXH3_64bits(key.data(), key.size()));
    ++start;
  }
  return sum;
}

void JoinTable::add_left(Items& items) {
  give_serials(items);
  left_sorter_->add(left_sorter_->prepare(items.bytes()));
}

void JoinTable::merge(const std::function<void(Item left, std::span<const std::string> rights)>& on_left,
                      const std::function<void(std::string_view right)>& on_unmatched) {
  std::string key;
  std::vector<std::string> rights;
  for (; const std::optional<Item> left = left_sorter_->peek(); left_sorter_->pop()) {
    if (left->key() != key) {
      key = left->key();
      rights.clear();
      for (std::optional<Item> right; (right = right_sorter_->peek()) && right->key() <= key;
           right_sorter_->pop()) {
        right->key() == key ? static_cast<void>(rights.emplace_back(right->payload()))
                            : on_unmatched(right->payload());
      }
    }
    on_left(*left, rights);
  }
  for (; const std::optional<Item> right = right_sorter_->peek(); right_sorter_->pop())
    on_unmatched(right->payload());
  left_sorter_.reset();
  right_sorter_.reset();
}

}  // namespace filter
