#include "host/radices.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "host/simd/choice.hpp"
#include "toolkit/radices.hpp"

namespace ferry::host {
namespace {

// Cycles per element, by radix: a pass without twiddles, and what twiddles add.
struct Costs {
  std::array<double, largest_radix + 1> pass;
  double twiddles;
};

// With AVX2 on Zen 3.
constexpr Costs narrow_costs{
    {0, 2.1, 2.2, 2.7, 2.5, 3.1, 3.0, 5.3, 4.0, 4.5, 4.8, 10, 4.0, 13, 6.6, 7.0, 5.0}, 1.1};
// With AVX-512 on Ice Lake, where a pass's loads and stores alone take four cycles.
constexpr Costs wide_costs{
    {0, 4.0, 4.6, 4.3, 4.2, 4.8, 4.4, 6.2, 4.5, 5.6, 5.3, 10, 4.9, 12, 7.5, 7.5, 7.0}, 1.9};

const Costs &costs() {
  return chosen_kernels<double>().lanes == 8 ? wide_costs : narrow_costs;
}

struct Choice {
  std::vector<size_t> radices;
  double cost = std::numeric_limits<double>::infinity();
};

// Puts the best first radix in front. One that is coprime to the rest needs no twiddles.
Choice arrange(std::vector<size_t> radices, size_t n) {
  // The largest radix has the least room in registers for twiddles, so it goes last.
  std::ranges::reverse(radices);
  const auto first =
      std::ranges::find_if(radices, [&](size_t r) { return std::gcd(r, n / r) == 1; });
  const bool saves_twiddles = first != radices.end();
  if (saves_twiddles) std::rotate(radices.begin(), first, first + 1);
  double cost = costs().twiddles * static_cast<double>(radices.size() - (saves_twiddles ? 2 : 1));
  for (const size_t radix : radices) cost += costs().pass[radix];
  return {.radices = radices, .cost = cost};
}

Choice best_choice(size_t n) {
  if (n <= largest_radix) return {.radices = {n, 1}, .cost = costs().pass[n] + costs().pass[1]};
  Choice best;
  toolkit::for_each_factoring(n, largest_radix, [&](const std::vector<size_t> &radices) {
    Choice choice = arrange(radices, n);
    if (choice.cost < best.cost) best = std::move(choice);
  });
  return best;
}

// These two are for each element, and infinite where they do not apply. Past 127, the roots of the
// direct sums would crowd the cache.
double summing_cost(size_t prime) {
  return prime <= 127 ? costs().pass[2] + (static_cast<double>(prime) * 2 / 3) : Choice{}.cost;
}

double rader_cost(size_t prime) {
  return (2 * best_choice(prime - 1).cost) + costs().pass[1] + (2 * costs().twiddles);
}

Choice best_choice_with_prime(size_t n) {
  size_t prime = n;
  for (size_t factor = 2; factor <= largest_radix; ++factor) {
    while (prime % factor == 0) prime /= factor;
  }
  // Below 17 squared, what is left is one prime.
  if (prime == 1 || prime >= 289) return {};
  const double cost = std::min(summing_cost(prime), rader_cost(prime));
  if (!std::isfinite(cost)) return {};
  Choice choice = prime == n ? Choice{.radices = {}, .cost = 0} : best_choice(n / prime);
  std::erase(choice.radices, 1);
  choice.radices.push_back(prime);
  choice.cost += cost;
  return choice;
}

}  // namespace

std::vector<size_t> choose_radices(size_t n) {
  return best_choice(n).radices;
}

std::vector<size_t> choose_radices_with_prime(size_t n) {
  return best_choice_with_prime(n).radices;
}

bool suits_rader(size_t prime) {
  return rader_cost(prime) < summing_cost(prime);
}

double line_cost(size_t n) {
  const double cost = std::min(best_choice(n).cost, best_choice_with_prime(n).cost);
  if (std::isfinite(cost)) return cost * static_cast<double>(n);
  return (2 * line_cost(fast_length((2 * n) - 1))) + (6 * costs().pass[1] * static_cast<double>(n));
}

size_t fast_length(size_t least) {
  size_t best = 0;
  double best_cost = std::numeric_limits<double>::infinity();
  for (const size_t odd : {1, 3, 5, 7, 9, 15, 21, 25, 35, 45}) {
    size_t length = odd;
    while (length < least) length *= 2;
    const double cost = best_choice(length).cost * static_cast<double>(length);
    if (cost < best_cost) {
      best = length;
      best_cost = cost;
    }
  }
  return best;
}

}  // namespace ferry::host
