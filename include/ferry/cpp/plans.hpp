// Plain FFTs, maps and partial transforms. Each call checks the type and length of its arrays.
// Include ferry/ferry.hpp.
#ifndef FERRY_CPP_PLANS_HPP
#define FERRY_CPP_PLANS_HPP

#include <algorithm>
#include <iterator>
#include <vector>

#include "arrays.hpp"
#include "resources.hpp"

namespace ferry {

namespace detail {

template <class T, auto destroy>
class Plan : public Owner<T, destroy> {
 protected:
  Plan() = default;
  template <class Create, class Desc>
  Plan(Create create, const Desc &desc) : Owner<T, destroy>(create, &desc) {}

  // Set once the C call has checked the sizes, so that their products cannot overflow.
  Field space_{};
  Field frequency_{};
};

// A descriptor whose other members are zero.
template <class Desc, class Fill>
Desc describe(const Fill &fill) {
  Desc desc{};
  desc.struct_size = sizeof desc;
  fill(desc);
  return desc;
}

}  // namespace detail

// Owns a plan for the FFTs of fft.h.
class FftPlan : public detail::Plan<ferry_fft_plan, ferry_fft_plan_destroy> {
 public:
  // Makes a plan with any strides.
  explicit FftPlan(const ferry_fft_desc &desc) : Plan(ferry_fft_plan_create, desc) {
    const bool is_complex = desc.kind == FERRY_FFT_COMPLEX;
    const bool is_single = (desc.flags & FERRY_SINGLE) != 0;
    space_ = {"signal", span(desc, desc.signal_stride, false), {is_complex, is_single}};
    frequency_ = {"spectrum", span(desc, desc.spectrum_stride, !is_complex), {true, is_single}};
  }

  // Makes a plan for packed arrays, with n[0] fastest. `flags` holds the options of options.h.
  FftPlan(std::initializer_list<int64_t> n, int32_t kind, int32_t flags = 0)
      : FftPlan(detail::describe<ferry_fft_desc>([&](ferry_fft_desc &desc) {
          desc.rank = std::ssize(n);
          for (size_t axis = 0; axis < n.size() && axis < 3; ++axis) desc.n[axis] = n.begin()[axis];
          desc.kind = kind;
          desc.flags = flags;
        })) {}

  // Calls ferry_fft_forward.
  void forward(Input signal, Output spectrum, StreamRef stream = {}) const {
    check(ferry_fft_forward(get(), space_.in(signal), frequency_.in(spectrum), stream.get()));
  }
  // Calls ferry_fft_backward.
  void backward(Input spectrum, Output signal, StreamRef stream = {}) const {
    check(ferry_fft_backward(get(), frequency_.in(spectrum), space_.in(signal), stream.get()));
  }
  // Calls ferry_fft_forward_many.
  void forward_many(int64_t count, Input signals, int64_t signal_distance, Output spectra,
                    int64_t spectrum_distance, StreamRef stream = {}) const {
    check(ferry_fft_forward_many(get(), count, space_.in(signals, count, signal_distance),
                                 signal_distance, frequency_.in(spectra, count, spectrum_distance),
                                 spectrum_distance, stream.get()));
  }
  // Calls ferry_fft_backward_many.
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

// Makes a map's descriptor, such as a PartialPlan takes. It points into the two arrays.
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

// Owns a map for the gather and scatter of map.h.
class Map : public detail::Plan<ferry_map, ferry_map_destroy> {
 public:
  // Makes a map, from the members of ferry_map_desc.
  Map(int64_t cells, std::span<const int64_t> index, std::span<const int64_t> mirror = {},
      int64_t flags = 0)
      : Plan(ferry_map_create, describe_map(cells, index, mirror, flags)) {
    const detail::Element element{true, (flags & FERRY_SINGLE) != 0};
    space_ = {"box", cells, element};
    frequency_ = {"list", std::ssize(index), element};
  }

  // Calls ferry_gather.
  void gather(Input box, Output list, double scale = 1, StreamRef stream = {}) const {
    check(ferry_gather(get(), space_.in(box), frequency_.in(list), scale, stream.get()));
  }
  // Calls ferry_scatter.
  void scatter(Input list, Output box, double scale = 1, StreamRef stream = {}) const {
    check(ferry_scatter(get(), frequency_.in(list), space_.in(box), scale, stream.get()));
  }
};

// Owns a plan for the transform of partial.h.
class PartialPlan : public detail::Plan<ferry_partial_plan, ferry_partial_plan_destroy> {
 public:
  // Makes a plan, from the members of ferry_partial_desc.
  PartialPlan(int64_t lines, const std::vector<int64_t> &n, int32_t kind,
              const ferry_map_desc *map = nullptr, int32_t flags = 0)
      : Plan(ferry_partial_plan_create,
             detail::describe<ferry_partial_desc>([&](ferry_partial_desc &desc) {
               desc.lines = lines;
               desc.rank = std::ssize(n);
               std::copy_n(n.begin(), std::min<size_t>(n.size(), 3), desc.n);
               desc.map = map;
               desc.kind = kind;
               desc.flags = flags;
             })) {
    int64_t points = std::ranges::count(n, 0) == 0 ? lines : 0;
    for (const int64_t length : n) points *= length;
    const bool is_single = (flags & FERRY_SINGLE) != 0;
    space_ = {"signal", points, {kind == FERRY_FFT_COMPLEX, is_single}};
    frequency_ = {"spectrum", map != nullptr ? map->count : points, {true, is_single}};
  }

  // Calls ferry_partial_forward.
  void forward(Input signal, Output spectrum, double scale = 1, StreamRef stream = {}) const {
    check(ferry_partial_forward(get(), space_.in(signal), frequency_.in(spectrum), scale,
                                stream.get()));
  }
  // Calls ferry_partial_backward.
  void backward(Input spectrum, Output signal, double scale = 1, StreamRef stream = {}) const {
    check(ferry_partial_backward(get(), frequency_.in(spectrum), space_.in(signal), scale,
                                 stream.get()));
  }
};

}  // namespace ferry

#endif
