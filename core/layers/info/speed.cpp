#include "layers/info/speed.hpp"

#include <ferry/ferry.hpp>
#include <vector>

namespace ferry::info {
namespace {

constexpr int64_t bands = 8;

std::vector<Miller> wave_sphere(int64_t length) {
  const auto radius = static_cast<int32_t>(length / 4);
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
  const std::vector<Miller> list = wave_sphere(length);
  const PwPlan plan({length, length, length}, list, FERRY_PW_COMPLEX);
  const int64_t points = length * length * length;
  for (const ferry_memtype type : {FERRY_MEMORY_HOST, FERRY_MEMORY_DEVICE}) {
    auto psi = zeros<Complex>(bands * list.size(), type);
    auto reals = zeros<double>(points, type);
    auto grid = zeros<Complex>(points, type);
    plan.apply({.count = bands, .input = psi, .output = psi, .potential = reals}, 0.5);
    plan.add_density({.count = bands, .input = psi, .density = reals}, 0.5);
    plan.backward(std::span(psi).first(list.size()), grid);
  }
}

}  // namespace ferry::info
