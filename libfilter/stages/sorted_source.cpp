#include "libfilter/stages/sorted_source.hpp"

#include "libfilter/driver/batch_source.hpp"

namespace filter {

std::unique_ptr<Source> make_sorted_source(Sorter& sorter,
                                           std::function<void(std::span<const Item>, Batch&, Turn&)> unpack) {
  return make_source([&sorter, unpack = std::move(unpack), first = true]() mutable -> Source::Task {
    Sorter::Slice slice = sorter.next_slice();
    if (!std::exchange(first, false) && slice.items.empty()) return {};
    return
        [&unpack, slice = std::move(slice)](Batch& batch, Turn& turn) { unpack(slice.items, batch, turn); };
  });
}

std::unique_ptr<Source> make_sorted_source(Sorter& sorter, const RowPacker& packer) {
  return make_sorted_source(sorter, [&packer](std::span<const Item> items, Batch& batch, Turn& turn) {
    std::vector<std::string_view> rows(items.size());
    for (size_t i = 0; i < items.size(); ++i) {
      if (i + 12 < items.size()) prefetch_item(items[i + 12]);
      rows[i] = items[i].payload();
    }
    packer.unpack(rows, batch, [&] { turn.emit(batch); });
  });
}

}  // namespace filter
