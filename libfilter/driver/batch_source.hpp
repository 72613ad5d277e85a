#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "libfilter/driver/stage.hpp"

namespace filter {

// A source that is nothing but its next().
std::unique_ptr<Source> make_source(std::function<Source::Task()> next);

// Yields these batches in order, letting go of each as it does: for what a filter has held back.
std::unique_ptr<Source> make_batch_source(std::vector<Batch> batches);

}  // namespace filter
