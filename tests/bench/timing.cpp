#include "bench/timing.hpp"

#include <malloc.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "bench/problem.hpp"

namespace ferry::bench {
namespace {

constexpr double shortest_sample = 0.01;

// Short runs are repeated, after one more to warm the cache.
double sample(const Contender &contender, double estimate) {
  const int repeats = static_cast<int>(std::ceil(shortest_sample / estimate));
  if (estimate < 10 * shortest_sample) contender.run();
  return time_once([&] {
           for (int i = 0; i < repeats; ++i) contender.run();
         }) /
         repeats;
}

}  // namespace

double time_once(const std::function<void()> &run) {
  const auto start = std::chrono::steady_clock::now();
  run();
  return combine_times(
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}

double allocated_bytes() {
  const struct mallinfo2 info = mallinfo2();
  return static_cast<double>(info.uordblks + info.hblkhd);
}

double allocated_and_pooled_bytes() {
  const auto held = [] {
    uint64_t bytes = 0;
    for (const ferry_memtype type : {FERRY_MEMORY_HOST, FERRY_MEMORY_PINNED}) {
      ferry_pool_stats pool{};
      pool.struct_size = sizeof pool;
      check(ferry_pool_stats_get(type, &pool));
      bytes += pool.held;
    }
    return bytes;
  };
  const uint64_t with_scratch = held();
  check(ferry_pool_trim());
  return allocated_bytes() + static_cast<double>(with_scratch - held());
}

Seconds race(const std::vector<Contender> &contenders, int rounds) {
  std::vector<std::vector<double>> samples(contenders.size());
  std::vector<double> estimates;
  Seconds best;
  const auto note = [&](const std::string &name, double seconds) {
    double &kept = best.try_emplace(name, seconds).first->second;
    kept = std::min(kept, seconds);
  };
  for (const Contender &contender : contenders) {
    estimates.push_back(std::max(time_once(contender.run), 1e-7));
    if (estimates.back() < shortest_sample) estimates.back() = sample(contender, estimates.back());
    note(contender.name, estimates.back());
  }
  for (int round = 0; round < rounds; ++round) {
    for (size_t i = 0; i < contenders.size(); ++i) {
      const bool is_hopeless = estimates[i] > 1.25 * best[contenders[i].name];
      if (!is_hopeless) samples[i].push_back(sample(contenders[i], estimates[i]));
    }
  }
  best.clear();
  for (size_t i = 0; i < contenders.size(); ++i) {
    std::ranges::sort(samples[i]);
    if (!samples[i].empty()) note(contenders[i].name, samples[i][samples[i].size() / 2]);
  }
  return best;
}

double geometric_mean(const std::vector<double> &values) {
  double sum = 0;
  for (const double value : values) sum += std::log(value);
  return std::exp(sum / static_cast<double>(values.size()));
}

}  // namespace ferry::bench
