#include "layers/info/speed.hpp"

#include <ferry/ferry.hpp>
#include <vector>

namespace ferry::info {
namespace {

constexpr int64_t bands = 8;

std::vector<Miller> sphere(int32_t radius) {
  std::vector<Miller> list;
  for (int32_t l = -radius; l <= radius; ++l) {
    for (int32_t k = -radius; k <= radius; ++k) {
      for (int32_t h = -radius; h <= radius; ++h) {
        if ((h * h) + (k * k) + (l * l) <= radius * radius) list.push_back({h, k, l});
      }
    }
  }
  return list;
}

template <class T>
Buffer<T> zeros(size_t size, ferry_memtype type) {
  Buffer<T> array(size, type);
  check(ferry_memset(array.data(), 0, size * sizeof(T), nullptr));
  return array;
}

}  // namespace

void provoke_trials(int64_t length) {
  const std::vector<Miller> list = sphere(static_cast<int32_t>(length / 4));
  const std::vector<Miller> pair_list = sphere(static_cast<int32_t>((length / 2) - 1));
  const PwPlan plan({length, length, length}, list, FERRY_PW_COMPLEX);
  const PwPlan pairs({length, length, length}, pair_list, FERRY_PW_COMPLEX);
  const int64_t points = length * length * length;
  for (const ferry_memtype type : {FERRY_MEMORY_HOST, FERRY_MEMORY_DEVICE}) {
    auto psi = zeros<Complex>(bands * list.size(), type);
    auto reals = zeros<double>(points, type);
    auto grid = zeros<Complex>(points, type);
    plan.apply({.count = bands, .input = psi, .output = psi, .potential = reals}, 0.5);
    plan.add_density({.count = bands, .input = psi, .density = reals}, 0.5);
    plan.backward(std::span(psi).first(list.size()), grid);

    auto sums = zeros<Complex>(psi.size(), type);
    const auto exchange = detail::describe<ferry_exchange_args>([&](ferry_exchange_args &args) {
      args.count = bands, args.input = psi.data(), args.output = sums.data();
      args.orbital_count = 2, args.orbitals = psi.data(), args.kernel = reals.data();
      args.input_distance = args.output_distance = args.orbital_distance = std::ssize(list);
      args.band_plan = args.orbital_plan = plan.get();
    });
    check(ferry_pw_exchange(pairs.get(), &exchange, 0.5, nullptr));
  }
}

}  // namespace ferry::info
