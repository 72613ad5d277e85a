#include "libfilter/base/lines.hpp"

#include <gtest/gtest.h>

namespace filter {
namespace {

TEST(Lines, EachKindOfEndCountsOnce) {
  EXPECT_EQ(count_line_ends("a\nb\r\nc\rd"), 3);
  EXPECT_EQ(count_line_ends("\n\r"), 2);
  EXPECT_EQ(count_line_ends(""), 0);
}

TEST(Lines, TheNextLineStartsAfterTheWholeEnd) {
  EXPECT_EQ(next_line("ab\r\ncd", 0), 4);
  EXPECT_EQ(next_line("ab\rcd", 1), 3);
  EXPECT_EQ(next_line("ab\ncd", 3), 5);
}

TEST(Lines, AFinalCarriageReturnMayBeHalfAnEnd) {
  EXPECT_EQ(whole_lines("a\nb\r"), 2);
  EXPECT_EQ(whole_lines("a\nb\rc"), 4);
  EXPECT_EQ(whole_lines("abc"), 0);
}

}  // namespace
}  // namespace filter
