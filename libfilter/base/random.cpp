#include "libfilter/base/random.hpp"

#include <unistd.h>

#include "libfilter/base/error.hpp"

namespace filter {

uint64_t random_number() {
  uint64_t number = 0;
  if (getentropy(&number, sizeof number) != 0) fail_errno("cannot get random bytes");
  return number;
}

std::string random_name() { return fmt::format("{:016x}", random_number()); }

}  // namespace filter
