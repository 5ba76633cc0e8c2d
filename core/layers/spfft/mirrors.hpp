// What a list means in a real backward transform. SpFFT's list has x >= 0, and gives
//
//   grid(r) = Re sum over G of weight(G) c(G) exp(+i G.r)
//
// The weight is 2 where G stands for its mirror -G too. It is 1 where no mirror is implied: in the
// plane x = n[0] / 2 and the column (0, n[1] / 2) of an even grid, and in a cell that is its own
// mirror. Elsewhere in the plane x = 0 a list may have both G and -G. The one with the lower (y, z)
// then stands for both, unless its value is zero.
//
// The usual list, half a sphere, is FERRY_PW_REAL_HALF as it stands. Any other runs as
// FERRY_PW_REAL with a scale of 2, on a copy of the coefficients that `weigh` has corrected.
#pragma once

#include <complex>

#include "layers/spfft/indices.hpp"

namespace ferry::spfft {

class Mirrors {
 public:
  // Collective.
  Mirrors(const Ranks &ranks, const Dims &n, std::span<const Triplet> list);

  // The same on every rank.
  bool is_plain_half() const { return is_plain_half_; }

  // Collective. The coefficients are in host memory.
  template <class Real>
  void weigh(const Ranks &ranks, std::complex<Real> *coefficients) const;

 private:
  struct Member {
    int g;     // its place in this rank's list
    int pair;  // the same on both ranks
  };

  std::vector<int> counted_once_;
  std::vector<Member> leaders_;
  std::vector<Member> followers_;
  int pairs_ = 0;
  bool is_plain_half_;
};

}  // namespace ferry::spfft
