#pragma once

#include <functional>
#include <memory>

#include "libfilter/driver/stage.hpp"

namespace filter {

// Goes before a sink that must know something of all the records before it writes the first. If `must_hold`
// is true of the first batch, it spools every batch, showing each to `inspect` in order, and at the end
// passes them on with all the fields that any of them had, in order of first appearance. Otherwise it does
// nothing, and lets marks pass.
std::unique_ptr<Filter> make_field_gatherer(std::function<bool(const Batch&)> must_hold,
                                            std::function<void(const Batch&)> inspect);

}  // namespace filter
