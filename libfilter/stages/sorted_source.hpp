#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "libfilter/driver/stage.hpp"
#include "libfilter/ops/row_packer.hpp"
#include "libfilter/ops/sorter.hpp"

namespace filter {

// Makes a batch of each slice of a sorter's items, on all cores. There is at least one, for the header.
std::unique_ptr<Source> make_sorted_source(Sorter& sorter,
                                           std::function<void(std::span<const Item>, Batch&, Turn&)> unpack);

// The same for payloads that are packed rows.
std::unique_ptr<Source> make_sorted_source(Sorter& sorter, const RowPacker& packer);

}  // namespace filter
