// The compiled part of fmt 9, for systems that have it only as a shared library. Loading that would load the
// shared C++ library too, which together is a third of the time of a small run.

#define FMT_USE_FULL_CACHE_DRAGONBOX 1
#include <fmt/format-inl.h>

namespace fmt::detail {

template dragonbox::decimal_fp<float> dragonbox::to_decimal(float) noexcept;
template dragonbox::decimal_fp<double> dragonbox::to_decimal(double) noexcept;
template std::locale locale_ref::get() const;
template char decimal_point_impl(locale_ref);
template thousands_sep_result<char> thousands_sep_impl(locale_ref);
template void vformat_to(buffer<char>&, string_view, format_args, locale_ref);

}  // namespace fmt::detail
