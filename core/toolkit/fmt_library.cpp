// The body of fmt, compiled once from its headers. With FMT_HEADER_ONLY every file would compile
// it, which makes the build four times as long.
#include <fmt/format-inl.h>

#include "fixed_text.hpp"

namespace fmt::detail {

template dragonbox::decimal_fp<float> dragonbox::to_decimal(float) noexcept;
template dragonbox::decimal_fp<double> dragonbox::to_decimal(double) noexcept;
template thousands_sep_result<char> thousands_sep_impl(locale_ref);
template char decimal_point_impl(locale_ref);
#if FMT_VERSION >= 100000 && FMT_VERSION < 110100
template void vformat_to(buffer<char> &, string_view, vformat_args<>::type, locale_ref);
#endif

}  // namespace fmt::detail

void ferry::toolkit::vformat_into(std::span<char> text, fmt::string_view format,
                                  fmt::format_args args) {
  *fmt::vformat_to_n(text.data(), text.size() - 1, format, args).out = '\0';
}
