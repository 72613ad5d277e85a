#pragma once

#include <memory>

#include "libfilter/driver/stage.hpp"
#include "libfilter/record/field.hpp"

namespace filter {

// Where the field is a list, gives a record for each element, or one with null if there is none. Where it is
// an object, puts fields FIELD.key in its place. Other records pass as they are.
std::unique_ptr<Filter> make_unnest(Field field);

}  // namespace filter
