// Plans and maps. Each call checks the type and length of its arrays. Include ferry/ferry.hpp.
#ifndef FERRY_CPP_PLANS_HPP
#define FERRY_CPP_PLANS_HPP

#include <algorithm>
#include <array>
#include <complex>
#include <concepts>
#include <iterator>
#include <vector>

#include "resources.hpp"

namespace ferry {

using Complex = std::complex<double>;
using Miller = std::array<int32_t, 3>;
using Stick = std::array<int32_t, 2>;

// An array argument: any contiguous range of double or Complex, such as a span, vector or Buffer.
template <class Void>
struct ArrayRef {
  template <std::ranges::contiguous_range R, class T = std::ranges::range_value_t<R>>
    requires(std::same_as<T, double> || std::same_as<T, Complex>)
  ArrayRef(R &&range)
      : data(std::ranges::data(range)),
        size(std::ranges::ssize(range)),
        is_complex(std::same_as<T, Complex>) {}

  Void *data;
  int64_t size;
  bool is_complex;
};
using Input = ArrayRef<const void>;
using Output = ArrayRef<void>;

namespace detail {

// What one field of an argument must be.
struct Field {
  const char *name;
  int64_t size;
  bool is_complex;

  template <class Void>
  [[nodiscard]] Void *in(const ArrayRef<Void> &array, int64_t count = 1,
                         int64_t distance = 0) const {
    if (array.is_complex != is_complex) {
      throw Error(FERRY_INVALID_ARGUMENT, std::string(name) +
                                              " has the wrong type. This plan takes " +
                                              (is_complex ? "std::complex<double>." : "double."));
    }
    const bool is_used = size > 0 && count > 0;
    if (is_used &&
        (array.size < size || (count > 1 && distance > (array.size - size) / (count - 1)))) {
      throw Error(FERRY_INVALID_ARGUMENT,
                  std::string(name) + " has " + std::to_string(array.size) +
                      " elements. Pass room for " + std::to_string(count) + " x " +
                      std::to_string(size) +
                      (count > 1 ? ", at a distance of " + std::to_string(distance) : "") + ".");
    }
    return array.data;
  }
};

template <class T, auto destroy>
class Plan : public Owner<T, destroy> {
 protected:
  template <class Create, class Desc>
  Plan(Create create, const Desc &desc) : Owner<T, destroy>(create, &desc) {}

  // Set once the C call has checked the sizes, so that their products cannot overflow.
  Field space_{};
  Field frequency_{};
};

template <size_t N>
const int32_t *flatten(std::span<const std::array<int32_t, N>> list) {
  static_assert(sizeof(std::array<int32_t, N>) == N * sizeof(int32_t));
  return reinterpret_cast<const int32_t *>(list.data());
}

// A zeroed descriptor, so that fields which later releases add take their defaults.
template <class Desc, class Fill>
Desc describe(const Fill &fill) {
  Desc desc{};
  desc.struct_size = sizeof desc;
  fill(desc);
  return desc;
}

}  // namespace detail

class FftPlan : public detail::Plan<ferry_fft_plan, ferry_fft_plan_destroy> {
 public:
  explicit FftPlan(const ferry_fft_desc &desc) : Plan(ferry_fft_plan_create, desc) {
    const bool is_complex = desc.kind == FERRY_FFT_COMPLEX;
    space_ = {"signal", span(desc, desc.signal_stride, false), is_complex};
    frequency_ = {"spectrum", span(desc, desc.spectrum_stride, !is_complex), true};
  }

  // Packed arrays, with n[0] fastest.
  FftPlan(std::initializer_list<int64_t> n, int32_t kind)
      : FftPlan(detail::describe<ferry_fft_desc>([&](ferry_fft_desc &desc) {
          desc.rank = std::ssize(n);
          for (size_t axis = 0; axis < n.size() && axis < 3; ++axis) desc.n[axis] = n.begin()[axis];
          desc.kind = kind;
        })) {}

  void forward(Input signal, Output spectrum, StreamRef stream = {}) const {
    check(ferry_fft_forward(get(), space_.in(signal), frequency_.in(spectrum), stream.get()));
  }
  void backward(Input spectrum, Output signal, StreamRef stream = {}) const {
    check(ferry_fft_backward(get(), frequency_.in(spectrum), space_.in(signal), stream.get()));
  }
  void forward_many(int64_t count, Input signals, int64_t signal_distance, Output spectra,
                    int64_t spectrum_distance, StreamRef stream = {}) const {
    check(ferry_fft_forward_many(get(), count, space_.in(signals, count, signal_distance),
                                 signal_distance, frequency_.in(spectra, count, spectrum_distance),
                                 spectrum_distance, stream.get()));
  }
  void backward_many(int64_t count, Input spectra, int64_t spectrum_distance, Output signals,
                     int64_t signal_distance, StreamRef stream = {}) const {
    check(ferry_fft_backward_many(get(), count, frequency_.in(spectra, count, spectrum_distance),
                                  spectrum_distance, space_.in(signals, count, signal_distance),
                                  signal_distance, stream.get()));
  }

 private:
  static int64_t span(const ferry_fft_desc &desc, const int64_t *strides, bool halved) {
    for (int64_t axis = 0; axis < desc.rank; ++axis) {
      if (desc.n[axis] == 0) return 0;
    }
    int64_t size = 1;
    for (int64_t axis = 0; axis < desc.rank; ++axis) {
      const int64_t steps = halved && axis == 0 ? desc.n[0] / 2 : desc.n[axis] - 1;
      size += steps * (strides[0] == 0 ? size : strides[axis]);
    }
    return size;
  }
};

// The descriptor points into the two arrays.
inline ferry_map_desc describe_map(int64_t cells, std::span<const int64_t> index,
                                   std::span<const int64_t> mirror = {}, int64_t flags = 0) {
  if (!mirror.empty() && mirror.size() != index.size()) {
    throw Error(FERRY_INVALID_ARGUMENT, "mirror has " + std::to_string(mirror.size()) +
                                            " entries and index " + std::to_string(index.size()) +
                                            ". Give one of each for every G.");
  }
  return detail::describe<ferry_map_desc>([&](ferry_map_desc &desc) {
    desc.cells = cells;
    desc.count = std::ssize(index);
    desc.index = index.data();
    desc.mirror = mirror.empty() ? nullptr : mirror.data();
    desc.flags = flags;
  });
}

class Map : public detail::Plan<ferry_map, ferry_map_destroy> {
 public:
  Map(int64_t cells, std::span<const int64_t> index, std::span<const int64_t> mirror = {},
      int64_t flags = 0)
      : Plan(ferry_map_create, describe_map(cells, index, mirror, flags)) {
    space_ = {"box", cells, true};
    frequency_ = {"list", std::ssize(index), true};
  }

  void gather(Input box, Output list, double scale = 1, StreamRef stream = {}) const {
    check(ferry_gather(get(), space_.in(box), frequency_.in(list), scale, stream.get()));
  }
  void scatter(Input list, Output box, double scale = 1, StreamRef stream = {}) const {
    check(ferry_scatter(get(), frequency_.in(list), space_.in(box), scale, stream.get()));
  }
};

class PartialPlan : public detail::Plan<ferry_partial_plan, ferry_partial_plan_destroy> {
 public:
  PartialPlan(int64_t lines, const std::vector<int64_t> &n, int32_t kind,
              const ferry_map_desc *map = nullptr)
      : Plan(ferry_partial_plan_create,
             detail::describe<ferry_partial_desc>([&](ferry_partial_desc &desc) {
               desc.lines = lines;
               desc.rank = std::ssize(n);
               std::copy_n(n.begin(), std::min<size_t>(n.size(), 3), desc.n);
               desc.map = map;
               desc.kind = kind;
             })) {
    int64_t points = std::ranges::count(n, 0) == 0 ? lines : 0;
    for (const int64_t length : n) points *= length;
    space_ = {"signal", points, kind == FERRY_FFT_COMPLEX};
    frequency_ = {"spectrum", map != nullptr ? map->count : points, true};
  }

  void forward(Input signal, Output spectrum, double scale = 1, StreamRef stream = {}) const {
    check(ferry_partial_forward(get(), space_.in(signal), frequency_.in(spectrum), scale,
                                stream.get()));
  }
  void backward(Input spectrum, Output signal, double scale = 1, StreamRef stream = {}) const {
    check(ferry_partial_backward(get(), frequency_.in(spectrum), space_.in(signal), scale,
                                 stream.get()));
  }
};

class PwPlan : public detail::Plan<ferry_pw_plan, ferry_pw_plan_destroy> {
 public:
  PwPlan(const std::array<int64_t, 3> &n, std::span<const Miller> miller, int32_t kind)
      : Plan(ferry_pw_plan_create, detail::describe<ferry_pw_desc>([&](ferry_pw_desc &desc) {
               std::ranges::copy(n, desc.n);
               desc.count = std::ssize(miller);
               desc.miller = detail::flatten(miller);
               desc.kind = kind;
             })) {
    space_ = {"grid", n[0] * n[1] * n[2], kind == FERRY_PW_COMPLEX};
    frequency_ = {"coefficients", std::ssize(miller), true};
  }

  void forward(Input grid, Output coefficients, double scale = 1, StreamRef stream = {}) const {
    check(
        ferry_pw_forward(get(), space_.in(grid), frequency_.in(coefficients), scale, stream.get()));
  }
  void backward(Input coefficients, Output grid, double scale = 1, StreamRef stream = {}) const {
    check(ferry_pw_backward(get(), frequency_.in(coefficients), space_.in(grid), scale,
                            stream.get()));
  }
  void forward_many(int64_t count, Input grids, int64_t grid_distance, Output coefficients,
                    int64_t coefficient_distance, double scale = 1, StreamRef stream = {}) const {
    check(ferry_pw_forward_many(get(), count, space_.in(grids, count, grid_distance), grid_distance,
                                frequency_.in(coefficients, count, coefficient_distance),
                                coefficient_distance, scale, stream.get()));
  }
  void backward_many(int64_t count, Input coefficients, int64_t coefficient_distance, Output grids,
                     int64_t grid_distance, double scale = 1, StreamRef stream = {}) const {
    check(ferry_pw_backward_many(get(), count,
                                 frequency_.in(coefficients, count, coefficient_distance),
                                 coefficient_distance, space_.in(grids, count, grid_distance),
                                 grid_distance, scale, stream.get()));
  }
};

class PlanePlan : public detail::Plan<ferry_plane_plan, ferry_plane_plan_destroy> {
 public:
  PlanePlan(const std::array<int64_t, 2> &n, std::span<const Stick> sticks, int32_t kind)
      : Plan(ferry_plane_plan_create,
             detail::describe<ferry_plane_desc>([&](ferry_plane_desc &desc) {
               std::ranges::copy(n, desc.n);
               desc.stick_count = std::ssize(sticks);
               desc.sticks = detail::flatten(sticks);
               desc.kind = kind;
             })) {
    space_ = {"planes", n[0] * n[1], kind == FERRY_PW_COMPLEX};
    frequency_ = {"sticks", std::ssize(sticks), true};
  }

  void forward(int64_t count, Input planes, Output sticks, StreamRef stream = {}) const {
    check(ferry_plane_forward(get(), count, space_.in(planes, count, space_.size),
                              frequency_.in(sticks, count, frequency_.size), stream.get()));
  }
  void backward(int64_t count, Input sticks, Output planes, StreamRef stream = {}) const {
    check(ferry_plane_backward(get(), count, frequency_.in(sticks, count, frequency_.size),
                               space_.in(planes, count, space_.size), stream.get()));
  }
};

class StickPlan : public detail::Plan<ferry_stick_plan, ferry_stick_plan_destroy> {
 public:
  StickPlan(const std::array<int64_t, 3> &n, std::span<const Stick> sticks,
            std::span<const Miller> miller, int32_t kind)
      : Plan(ferry_stick_plan_create,
             detail::describe<ferry_stick_desc>([&](ferry_stick_desc &desc) {
               std::ranges::copy(n, desc.n);
               desc.stick_count = std::ssize(sticks);
               desc.sticks = detail::flatten(sticks);
               desc.count = std::ssize(miller);
               desc.miller = detail::flatten(miller);
               desc.kind = kind;
             })) {
    space_ = {"sticks", n[2] * std::ssize(sticks), true};
    frequency_ = {"coefficients", std::ssize(miller), true};
  }

  void forward(Input sticks, Output coefficients, double scale = 1, StreamRef stream = {}) const {
    check(ferry_stick_forward(get(), space_.in(sticks), frequency_.in(coefficients), scale,
                              stream.get()));
  }
  void backward(Input coefficients, Output sticks, double scale = 1, StreamRef stream = {}) const {
    check(ferry_stick_backward(get(), frequency_.in(coefficients), space_.in(sticks), scale,
                               stream.get()));
  }
};

}  // namespace ferry

#endif
