// Highway can choose a target by itself, but only through libhwy.so, whose start-up costs more than a whole
// small job.

#include <array>

#include "libfilter/base/simd/kernels.hpp"

namespace filter {

extern const Kernels baseline_kernels;
extern const Kernels sse4_kernels;
extern const Kernels avx2_kernels;

const Kernels* const* runnable_kernels() {
  static const auto runnable = [] {
    std::array<const Kernels*, 4> list = {};
    size_t count = 0;
#ifdef __x86_64__
    const bool sse4 = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt") &&
                      __builtin_cpu_supports("aes") && __builtin_cpu_supports("pclmul");
    if (sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
        __builtin_cpu_supports("fma"))
      list[count++] = &avx2_kernels;
    if (sse4) list[count++] = &sse4_kernels;
#endif
    list[count] = &baseline_kernels;
    return list;
  }();
  return runnable.data();
}

const Kernels& kernels() { return **runnable_kernels(); }

}  // namespace filter
