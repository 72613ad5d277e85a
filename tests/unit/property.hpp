#pragma once

// Properties, checked and shrunk by RapidCheck. Only property.cpp includes it, as it is slow to compile.

#include <gtest/gtest.h>

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace filter {

// Fails the present test, with the smallest input found, if `property` throws. The seed is fixed, unless
// RC_PARAMS gives one.
void check_property(int runs, const std::function<void()>& property);

// These draw a property's input.
size_t any_below(size_t limit);
std::string any_text(const std::vector<std::string>& pieces, size_t most_pieces);

template <typename Choice>
Choice any_of(const std::vector<Choice>& choices) {
  return choices[any_below(choices.size())];
}

template <typename Actual, typename Expected>
void require_equal(const Actual& actual, const Expected& expected, const std::string& what) {
  if (actual == expected) return;
  throw std::runtime_error(what + ": " + testing::PrintToString(actual) + ", not " +
                           testing::PrintToString(expected));
}

}  // namespace filter
