// The host's apply on 1, 2, 4 and so on up to all of the node's threads. It stops within a minute.
#include <fmt/format.h>
#include <omp.h>

#include <chrono>
#include <cstdio>
#include <ferry/ferry.hpp>

#include "bench/timing.hpp"
#include "support/g_lists.hpp"
#include "support/oracle.hpp"

using namespace ferry;

namespace {

void sweep(int64_t length, int64_t bands, int most, const std::function<bool()> &has_time) {
  const test::Dims n{length, length, length};
  const test::GList list = test::sphere(n, 0.25, 0);
  const PwPlan plan(n, list, FERRY_PW_COMPLEX, FERRY_ON_HOST);
  const test::Values input = test::white_noise(bands * list.size(), 1);
  test::Values output(input.size());
  const std::vector<double> potential(test::points(n), 1);
  const auto apply = [&] {
    plan.apply({.count = bands, .input = input, .output = output, .potential = potential});
  };
  fmt::print("{:3}^3, {:3} bands:", length, bands);
  double alone = 0;
  for (int wanted = 1; wanted < 2 * most && has_time(); wanted *= 2) {
    omp_set_num_threads(std::min(wanted, most));
    const double seconds = bench::race({{"", apply}}, 3).at("");
    if (wanted == 1) fmt::print(" {:.2f} ms;", 1e3 * (alone = seconds));
    if (wanted > 1) fmt::print(" {:.1f}x on {};", alone / seconds, std::min(wanted, most));
  }
  fmt::print("\n");
  std::fflush(stdout);
}

}  // namespace

int main() {
  try {
    const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(50);
    const auto has_time = [end] { return std::chrono::steady_clock::now() < end; };
    const int most = omp_get_max_threads();
    for (const int64_t length : {100, 36, 160}) {
      for (const int64_t bands : {1, 32}) sweep(length, bands, most, has_time);
    }
    return 0;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "host-threads: %s\n", error.what());
    return 1;
  }
}
