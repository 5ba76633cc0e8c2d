// A program that knows only SpFFT's headers. It runs seeded random cases and writes down every
// answer, so that two libraries can be compared. Each rank draws every case whole.
#pragma once

// SpFFT's two headers of multi-transform calls share an include guard, so the first one wins.
#ifdef TRANSCRIPT_SINGLE
#include <spfft/multi_transform_float.hpp>
#endif

#include <spfft/spfft.h>

#include <array>
#include <random>
#include <spfft/exceptions.hpp>
#include <spfft/spfft.hpp>
#include <string>
#include <vector>

#ifdef TRANSCRIPT_SINGLE
#define C_CALL(name) spfft_float_##name
using Grid = spfft::GridFloat;
using Transform = spfft::TransformFloat;
#else
#define C_CALL(name) spfft_##name
using Grid = spfft::Grid;
using Transform = spfft::Transform;
#endif
using Real = Transform::ValueType;
using Reals = std::vector<Real>;

struct Job {
  bool has_mpi = false;
  int rank = 0;
  int size = 1;
};
inline Job job;

// Writes one line: the label, a colon, and the numbers.
void note(const std::string &label, const std::vector<double> &numbers);
void note(const std::string &label, const Real *values, size_t count);

struct Case {
  explicit Case(unsigned seed);

  // From 0 to `bound` - 1, and the same on every rank.
  int draw(int bound) { return static_cast<int>(random() % bound); }

  int count() const { return static_cast<int>(indices.size() / 3); }
  size_t slab_reals() const {
    return size_t{type == SPFFT_TRANS_R2C ? 1U : 2U} * n[0] * n[1] * planes;
  }

  Grid grid() const;
  Transform on(const Grid &grid) const;
  Transform independent() const;

  std::mt19937 random;
  std::string name;
  std::array<int, 3> n{};
  std::array<int, 3> most{};  // the grid's limits
  SpfftProcessingUnitType unit = SPFFT_PU_HOST;
  SpfftTransformType type;
  SpfftExchangeType exchange;
  SpfftScalingType scaling;
  int threads;

  // This rank's.
  int planes = 0;
  int most_planes;
  int columns = 0;
  std::vector<int> indices;
  Reals coefficients;
  Reals slab;

 private:
  void draw_list();
};

void note_errors();

// Errors on one rank, which would leave SpFFT's other ranks waiting.
void note_lone_errors();
