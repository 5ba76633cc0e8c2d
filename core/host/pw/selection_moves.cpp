// The moves of a Selection, whose tables selection.cpp makes.
#include <algorithm>
#include <array>

#include "host/complex_value.hpp"
#include "host/pw/selection.hpp"
#include "host/simd/kernels.hpp"

namespace ferry::host {
namespace {

// Entries between a prefetch and its use: in a queue, and in the caller's list.
constexpr int64_t lookahead = 32;
constexpr size_t list_lookahead = 512;

// Pairs go through the list in two interleaved runs, which the processor's own prefetcher loses.
// That costs nothing while the list is in cache, and they halve the trips to the queues.
template <class Real>
bool is_in_cache(size_t entries) {
  return entries * 2 * sizeof(Real) <= size_t{4} << 20;
}

// Calls visit(i) on the share, after touch(i + lookahead) where that is in it. A touch must be
// always_inline: GCC deletes a call to a function that only prefetches.
template <class Touch, class Visit>
void walk(const Share &share, const Touch &touch, const Visit &visit) {
  int64_t i = share.begin;
  for (; i + lookahead < share.end; ++i) {
    touch(i + lookahead);
    visit(i);
  }
  for (; i < share.end; ++i) visit(i);
}

}  // namespace

template <class Real>
void Selection::collect(size_t tile, const Real *cells, Real *queue) const {
  const uint32_t *const listed = queued_cells_.data() + queue_starts_[tile];
  const size_t length = queue_length(tile);
#pragma GCC unroll 4
  for (size_t i = 0; i < length; ++i) store_value(load_value(cells, listed[i]), queue, i);
}

template <class Real>
void Selection::spread(size_t tile, const Real *queue, Real *cells) const {
  const uint32_t *const listed = queued_cells_.data() + queue_starts_[tile];
  const size_t length = queue_length(tile);
  if (length < tiling_.cells) std::fill_n(cells, 2 * tiling_.cells, Real{});
#pragma GCC unroll 4
  for (size_t i = 0; i < length; ++i) store_value(load_value(queue, i), cells, listed[i]);
  for (const Reflection &reflection :
       std::ranges::equal_range(reflections_, tile, {}, &Reflection::tile)) {
    const ComplexValue<Real> value = load_value(cells, reflection.from);
    store_value(reflection.from == reflection.to
                    ? ComplexValue<Real>{value[0] * static_cast<Real>(reflection.weight), 0}
                    : ComplexValue<Real>{value[0], -value[1]},
                cells, reflection.to);
  }
}

template <class Real, class Put>
void Selection::gather_with(const Member &member, const Real *queues, Real scale,
                            const Put &put) const {
  const std::array<Real, 4> factors{scale, scale, scale, -scale};
  const uint32_t *const slots = entry_slots_.data();
  const auto put_single = [=](int64_t g) {
    put(load_value(queues, slots[g] / 2) * load_value(factors.data(), slots[g] % 2), g);
  };
  if (pairs_.empty() || !is_in_cache<Real>(entry_slots_.size())) {
    // A queue is read in order, so the line after an entry's is the next to be needed.
    walk(
        member.share(std::ssize(entry_slots_)),
        [=](int64_t g) __attribute__((always_inline)) {
          __builtin_prefetch(queues + slots[g] + (cache_line / sizeof(Real)));
        },
        put_single);
    return;
  }
  const Pair *const pairs = pairs_.data();
  walk(
      member.share(std::ssize(pairs_)),
      [=](int64_t i) __attribute__((always_inline)) {
        __builtin_prefetch(queues + (2 * size_t{pairs[i].slot}));
      },
      [=](int64_t i) {
        const Pair pair = pairs[i];
        const ComplexValue<Real> value = load_value(queues, pair.slot);
        put(value * load_value(factors.data(), 0), pair.direct);
        put(value * load_value(factors.data(), 1), pair.conjugate);
      });
  visit_singles(member, put_single);
}

template <class Real>
void Selection::gather(const Member &member, const Real *queues, const Result<Real> &result) const {
  if (result.keep == 0 && result.diagonal == nullptr) {
    gather_with(member, queues, result.scale,
                [to = result.coefficients](ComplexValue<Real> value, size_t g) {
                  store_value(value, to, g);
                });
    return;
  }
  gather_with(member, queues, result.scale, [result](ComplexValue<Real> value, size_t g) {
    if (result.diagonal != nullptr) value += result.diagonal[g] * load_value(result.input, g);
    if (result.keep != 0) value += result.keep * load_value(result.coefficients, g);
    store_value(value, result.coefficients, g);
  });
}

template <class Real, size_t width>
void Selection::scatter(const Member &member, const Real *list, Real *queues, Real scale) const {
  const std::array<Real, 4> factors{scale, scale, scale, -scale};
  const auto get = [=](size_t g, size_t conjugated) {
    if constexpr (width == 1) {
      return list[g] * scale;
    } else {
      return load_value(list, g) * load_value(factors.data(), conjugated);
    }
  };
  const auto put = [=](auto value, size_t slot) {
    std::memcpy(queues + (width * slot), &value, sizeof value);
  };
  const uint32_t *const slots = entry_slots_.data();
  const auto put_single = [=](int64_t g) { put(get(g, slots[g] % 2), slots[g] / 2); };
  if (pairs_.empty()) {
    walk(
        member.share(std::ssize(entry_slots_)),
        [=](int64_t g) __attribute__((always_inline)) {
          __builtin_prefetch(queues + (slots[g] / (2 / width)), 1);
        },
        put_single);
    return;
  }
  const bool is_cached = is_in_cache<Real>(entry_slots_.size());
  const Pair *const pairs = pairs_.data();
  walk(
      member.share(std::ssize(pairs_)),
      [=](int64_t i) __attribute__((always_inline)) {
        if (is_cached) return;
        __builtin_prefetch(list + (width * (pairs[i].direct + list_lookahead)), 0, 2);
        __builtin_prefetch(queues + (width * pairs[i].slot), 1);
      },
      [=](int64_t i) { put(get(pairs[i].direct, 0) + get(pairs[i].conjugate, 1), pairs[i].slot); });
  visit_singles(member, put_single);
}

template void Selection::collect(size_t, const float *, float *) const;
template void Selection::spread(size_t, const float *, float *) const;
template void Selection::gather(const Member &, const float *, const Result<float> &) const;
template void Selection::scatter<float, 1>(const Member &, const float *, float *, float) const;
template void Selection::scatter<float, 2>(const Member &, const float *, float *, float) const;
template void Selection::collect(size_t, const double *, double *) const;
template void Selection::spread(size_t, const double *, double *) const;
template void Selection::gather(const Member &, const double *, const Result<double> &) const;
template void Selection::scatter<double, 1>(const Member &, const double *, double *, double) const;
template void Selection::scatter<double, 2>(const Member &, const double *, double *, double) const;

}  // namespace ferry::host
