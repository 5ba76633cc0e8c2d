#include "gpu/own/axis.hpp"

#include <fmt/format.h>

#include <tuple>

#include "toolkit/radices.hpp"
#include "toolkit/roots.hpp"

namespace ferry::gpu::own {
std::vector<size_t> radices_of(int64_t n, bool prefers_small) {
  if (n == 1) return {1};
  const auto cost = [&](const std::vector<size_t> &radices) {
    return std::tuple(prefers_small && radices[0] > largest_lean_radix, radices.size(), radices);
  };
  std::vector<size_t> best;
  toolkit::for_each_factoring(n, largest_radix, [&](const std::vector<size_t> &radices) {
    if (radices.size() <= 3 && (best.empty() || cost(radices) < cost(best))) best = radices;
  });
  return best;
}

std::string why_not_a_length(int64_t n) {
  if (n > longest_line) return fmt::format("{} is above {}", n, longest_line);
  return radices_of(n, false).empty() ? fmt::format("{} has a prime factor above 13", n) : "";
}

// A line lies in the tile as [first digit][middle digit][last digit], and each pass works in place
// along its own digit. Every stride is odd, which spreads neighbouring threads over the banks.
template <class Real>
Axis Axis::make(int64_t n, const Tuning &tuning, std::vector<Complex<Real>> &table) {
  const std::vector<size_t> radices = radices_of(n, tuning.prefers_small_radices);
  const auto first = static_cast<int32_t>(radices.size() > 1 ? radices.front() : 1);
  const auto middle = static_cast<int32_t>(radices.size() > 2 ? radices[1] : 1);
  const auto last = static_cast<int32_t>(radices.back());
  const int32_t middle_stride = last | 1;
  const int32_t first_stride = (middle * middle_stride) | 1;
  Axis axis{.n = static_cast<int32_t>(n), .pitch = (first * first_stride) | 1, .passes = {}};

  // Point j of butterfly b is turned by exp(2 pi i j (b mod rest) / (radix rest)), where `rest` is
  // the length that the later passes transform.
  const auto add_pass = [&](int32_t radix, int32_t rest, int32_t group_stride, int32_t stride) {
    if (radix == 1) return;
    axis.passes.push_back({.radix = radix,
                           .butterflies = Divisor(n / radix),
                           .group = Divisor(last),
                           .group_stride = group_stride,
                           .member_stride = 1,
                           .stride = stride,
                           .twiddles = static_cast<int32_t>(table.size())});
    for (int64_t j = 1; j < radix; ++j) {
      for (int64_t b = 0; b < n / radix; ++b, ++axis.twiddle_count) {
        const toolkit::Root root = toolkit::root_of_unity(j * (b % rest), int64_t{radix} * rest);
        table.push_back({static_cast<Real>(root.re), static_cast<Real>(-root.im)});
      }
    }
  };
  add_pass(first, middle * last, middle_stride, first_stride);
  add_pass(middle, last, first_stride, middle_stride);
  axis.passes.push_back({.radix = last,
                         .butterflies = Divisor(n / last),
                         .group = Divisor(first),
                         .group_stride = middle_stride,
                         .member_stride = first_stride,
                         .stride = 1,
                         .twiddles = -1});
  axis.is_lean = tuning.may_be_lean && radices[0] <= largest_lean_radix;
  for (size_t sums = 0; sums < axis.geometries.size(); ++sums)
    axis.geometries[sums] = tuning.geometry(
        axis.passes, sizeof(Real) * ((size_t{2} * axis.pitch) + (sums * n)), axis.is_lean);
  return axis;
}

template Axis Axis::make(int64_t, const Tuning &, std::vector<Complex<double>> &);
template Axis Axis::make(int64_t, const Tuning &, std::vector<Complex<float>> &);

}  // namespace ferry::gpu::own
