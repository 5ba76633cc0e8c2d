// The baseline's kernels, in the form of gpu/kernels.hpp. It owns its arrays, so it can move each
// complex value in one aligned access.
#pragma once

#include <cstdint>

#ifndef FERRY_KERNEL
#define FERRY_KERNEL
#endif

#define FERRY_EACH_BASELINE_KERNEL(X) \
  X(bench::Widen)                     \
  X(bench::Narrow)                    \
  X(bench::Pull) X(bench::Push) X(bench::Multiply) X(bench::AddSquares) X(bench::WithOrbital)

namespace ferry::bench {

struct alignas(16) Pair {
  double re;
  double im;
};

struct Widen {
  const double *from;
  Pair *to;

  FERRY_KERNEL void operator()(int64_t i) const { to[i] = {from[i], 0}; }

  template <class Visit>
  void each_pointer(const Visit &visit) {
    visit(from), visit(to);
  }
};

struct Narrow {
  const Pair *from;
  double *to;

  FERRY_KERNEL void operator()(int64_t i) const { to[i] = from[i].re; }

  template <class Visit>
  void each_pointer(const Visit &visit) {
    visit(from), visit(to);
  }
};

// to[j] = scale * from[table[j] / 2], conjugated if table[j] is odd, and zero if it is negative.
struct Pull {
  const int32_t *table;
  const Pair *from;
  Pair *to;
  uint32_t from_size;  // of one field
  uint32_t to_size;
  double scale;

  FERRY_KERNEL void operator()(int64_t i) const {
    const uint32_t field = static_cast<uint32_t>(i) / to_size;
    const int32_t source = table[static_cast<uint32_t>(i) % to_size];
    const Pair value = source < 0 ? Pair{0, 0} : from[(field * from_size) + (source / 2)];
    to[i] = {scale * value.re, (source % 2 == 0 ? scale : -scale) * value.im};
  }

  template <class Visit>
  void each_pointer(const Visit &visit) {
    visit(table), visit(from), visit(to);
  }
};

// box[table[g] / 2] = list[g]. With mirrors, the table goes on with the cell of each -G or -1,
// which gets the conjugate.
struct Push {
  const int32_t *table;
  const Pair *list;
  Pair *box;
  uint32_t count;
  uint32_t cells;
  bool has_mirrors;

  FERRY_KERNEL void operator()(int64_t i) const {
    const uint32_t first = static_cast<uint32_t>(i) / count * cells;
    const uint32_t g = static_cast<uint32_t>(i) % count;
    const Pair value = list[i];
    const int32_t mirror = has_mirrors ? table[count + g] : -1;
    if (mirror >= 0) box[first + mirror] = {value.re, -value.im};
    box[first + (table[g] / 2)] = value;
  }

  template <class Visit>
  void each_pointer(const Visit &visit) {
    visit(table), visit(list), visit(box);
  }
};

struct Multiply {
  Pair *grids;
  const double *potential;
  uint32_t points;

  FERRY_KERNEL void operator()(int64_t i) const {
    const double factor = potential[static_cast<uint32_t>(i) % points];
    const Pair value = grids[i];
    grids[i] = {factor * value.re, factor * value.im};
  }

  template <class Visit>
  void each_pointer(const Visit &visit) {
    visit(grids), visit(potential);
  }
};

// to = conj(orbital) * from, or else to += orbital * from.
struct WithOrbital {
  const Pair *from;
  const Pair *orbital;
  Pair *to;
  uint32_t points;
  bool adds;

  FERRY_KERNEL void operator()(int64_t i) const {
    const Pair a = orbital[static_cast<uint32_t>(i) % points];
    const Pair b = from[i];
    const double im = adds ? a.im : -a.im;
    const Pair old = adds ? to[i] : Pair{0, 0};
    to[i] = {old.re + (a.re * b.re) - (im * b.im), old.im + (a.re * b.im) + (im * b.re)};
  }

  template <class Visit>
  void each_pointer(const Visit &visit) {
    visit(from), visit(orbital), visit(to);
  }
};

struct AddSquares {
  const Pair *grids;
  double *density;
  uint32_t points;
  int64_t bands;

  FERRY_KERNEL void operator()(int64_t i) const {
    double sum = density[i];
    for (int64_t band = 0; band < bands; ++band) {
      const Pair value = grids[(band * points) + i];
      sum += (value.re * value.re) + (value.im * value.im);
    }
    density[i] = sum;
  }

  template <class Visit>
  void each_pointer(const Visit &visit) {
    visit(grids), visit(density);
  }
};

}  // namespace ferry::bench
