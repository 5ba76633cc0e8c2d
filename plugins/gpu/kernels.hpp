// The kernels' bodies, as plain C++ that nvcc, hipcc and the simulator all compile. Each is
// called once for each index. Complex values are pairs of reals, so that alignment is enough;
// std::complex is avoided because nvcc can drop its arithmetic silently.
#pragma once

#include <cstdint>

#include "toolkit/pointwise.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): Real is a type
#define FERRY_EACH_KERNEL_OF(X, Real) \
  X(Restride<Real>)                   \
  X(Gather<Real>)                     \
  X(Scatter<Real>) X(Turned<Gather<Real>>) X(Turned<Scatter<Real>>) X(Pointwise<Real>)
// NOLINTEND(bugprone-macro-parentheses)
#define FERRY_EACH_KERNEL(X) FERRY_EACH_KERNEL_OF(X, double) FERRY_EACH_KERNEL_OF(X, float)

namespace ferry::gpu {

// A batch of three-dimensional arrays. Strides are in reals.
struct Strides {
  int64_t x;
  int64_t y;
  int64_t z;
  int64_t field;
};

// to(x, y, z, field) = from(x, y, z, field). With `real_length` set, `from` is half the spectrum of
// that many reals along x, and a plane that is its own mirror is made Hermitian on the way:
//   to(x, y, z) = (from(x, y, z) + conj from(x, -y, -z)) / 2
template <class Real>
struct Restride {
  const Real *from;
  Real *to;
  Strides from_strides;
  Strides to_strides;
  int64_t nx;
  int64_t ny;
  int64_t nz;
  int64_t width;  // reals in an element
  int64_t real_length;

  FERRY_KERNEL void operator()(int64_t i) const {
    const int64_t x = i % nx;
    const int64_t y = i / nx % ny;
    const int64_t z = i / nx / ny % nz;
    const int64_t field = i / nx / ny / nz;
    const Real *const line = from + (x * from_strides.x) + (field * from_strides.field);
    const Real *const source = line + (y * from_strides.y) + (z * from_strides.z);
    Real *const sink = to + (x * to_strides.x) + (y * to_strides.y) + (z * to_strides.z) +
                       (field * to_strides.field);
    if (real_length != 0 && (x == 0 || 2 * x == real_length)) {
      const Real *const mirror =
          line + ((ny - y) % ny * from_strides.y) + ((nz - z) % nz * from_strides.z);
      sink[0] = (source[0] + mirror[0]) / 2;
      sink[1] = mirror == source ? 0 : (source[1] - mirror[1]) / 2;
      return;
    }
    sink[0] = source[0];
    if (width == 2) sink[1] = source[1];
  }

  template <class Visit>
  void each_pointer(const Visit &visit) {
    visit(from), visit(to);
  }
};

// Where each field of the two arrays of a map starts, in reals.
struct Distances {
  int64_t box;
  int64_t list;
};

// list[g] = scale * box[sources[g] / 2], conjugated if sources[g] is odd.
template <class Real>
struct Gather {
  const uint32_t *sources;
  const Real *box;
  Real *list;
  int64_t count;
  Distances distances;
  Real scale;

  FERRY_KERNEL void operator()(int64_t i) const {
    const int64_t field = i / count;
    move(i % count, field * distances.box, field * distances.list, 2);
  }

  // The box and the list start at these offsets, and the list's entries are `step` reals apart.
  FERRY_KERNEL void move(int64_t g, int64_t in_box, int64_t in_list, int64_t step) const {
    const uint32_t source = sources[g];
    const Real *const cell = box + in_box + (source & ~1U);
    Real *const entry = list + in_list + (step * g);
    entry[0] = scale * cell[0];
    entry[1] = (source % 2 == 0 ? scale : -scale) * cell[1];
  }

  template <class Visit>
  void each_pointer(const Visit &visit) {
    visit(sources), visit(box), visit(list);
  }
};

// A cell that a scatter writes, and the entries that land on it. -1 is none.
struct Target {
  int32_t cell;
  int32_t direct;
  int32_t conjugate;
};

// box[cell] = weight * scale * (list[direct] + conj list[conjugate]), or, if the two are one entry,
// scale times its real part. Each cell is written once, so there is no race.
template <class Real>
struct Scatter {
  const Target *targets;
  const Real *list;
  Real *box;
  int64_t count;
  Distances distances;
  Real scale;
  Real weight;

  FERRY_KERNEL void operator()(int64_t i) const {
    const int64_t field = i / count;
    move(i % count, field * distances.box, field * distances.list, 2);
  }

  FERRY_KERNEL void move(int64_t t, int64_t in_box, int64_t in_list, int64_t step) const {
    const Target target = targets[t];
    const Real *const entries = list + in_list;
    Real re = 0;
    Real im = 0;
    if (target.direct >= 0) {
      re = entries[step * target.direct];
      im = entries[(step * target.direct) + 1];
    }
    const bool is_own_mirror = target.direct == target.conjugate;
    if (target.conjugate >= 0 && !is_own_mirror) {
      re += entries[step * target.conjugate];
      im -= entries[(step * target.conjugate) + 1];
    }
    Real *const cell = box + in_box + (2 * int64_t{target.cell});
    cell[0] = is_own_mirror ? scale * re : weight * scale * re;
    cell[1] = is_own_mirror ? 0 : weight * scale * im;
  }

  template <class Visit>
  void each_pointer(const Visit &visit) {
    visit(targets), visit(list), visit(box);
  }
};

// A gather or scatter on each plane of each field, with the lists of one field interleaved:
//
//   box [field][plane][cell]  <->  list [field][entry][plane]
//
// The map's distances are those between the boxes of two planes, and between the lists of two
// fields. A warp takes four planes of eight entries, so it moves 64 adjacent bytes of the list at a
// time, and 128 of the box where the entries are in the box's order.
template <class Map>
struct Turned {
  static constexpr int64_t tile = 4;

  Map map;
  int64_t planes;
  int64_t tiles;  // that cover the planes

  FERRY_KERNEL void operator()(int64_t i) const {
    const int64_t row = i / tile / map.count;
    const int64_t field = row / tiles;
    const int64_t plane = (row % tiles * tile) + (i % tile);
    if (plane >= planes) return;
    map.move(i / tile % map.count, ((field * planes) + plane) * map.distances.box,
             (field * map.distances.list) + (2 * plane), 2 * planes);
  }

  template <class Visit>
  void each_pointer(const Visit &visit) {
    map.each_pointer(visit);
  }
};

// ferry_pointwise. A product has a thread for each point of each band. A square has one for each
// point, which adds the bands in order.
template <class Real>
struct Pointwise {
  ferry_pointwise_args args;
  toolkit::PointwiseForm form;
  double scale;
  int64_t bands_per_thread;

  FERRY_KERNEL void operator()(int64_t i) const {
    const int64_t row = i / args.n[0];
    const int64_t plane = row / args.n[1];
    const int64_t at =
        (i % args.n[0]) +
        (args.padded_n[0] * ((row % args.n[1]) + (args.padded_n[1] * (plane % args.n[2]))));
    const int64_t first = plane / args.n[2];
    for (int64_t band = first; band < first + bands_per_thread; ++band)
      update(toolkit::band_of<Real>(args, form, scale, band), at);
  }

  template <int32_t candidate = FERRY_TIMES_REAL>
  FERRY_KERNEL void update(const toolkit::Band<Real> &band, int64_t at) const {
    if (args.operation == candidate) {
      band.template update<candidate>(at);
    } else if constexpr (candidate < FERRY_SQUARE_SPINOR) {
      update<candidate + 1>(band, at);
    }
  }

  // For the simulator's count. The factor is shared, so it counts once.
  [[nodiscard]] int64_t bytes_moved() const {
    const int64_t shared = form.band == 2 ? 4 : 1;
    const int64_t outputs = form.factor_width == 0 ? shared : args.count * form.output_width;
    const int64_t reals = (args.count * form.input_width) + (outputs * (args.keep == 0 ? 1 : 2)) +
                          (args.factor != nullptr ? shared * form.factor_width : 0);
    return int64_t{sizeof(Real)} * reals * args.n[0] * args.n[1] * args.n[2];
  }

  template <class Visit>
  void each_pointer(const Visit &visit) {
    visit(args.input), visit(args.output), visit(args.factor);
  }
};

}  // namespace ferry::gpu
