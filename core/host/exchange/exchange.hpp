// Exact exchange on grids, for one list of G vectors. pairing.hpp orders the pairs, and stages.hpp
// takes them round the transform. This holds the tables, the scratch and the threads.
#pragma once

#include <memory>

#include "host/exchange/pairing.hpp"
#include "host/exchange/stages.hpp"

namespace ferry::host {

template <class Real>
class Exchange {
 public:
  // Null if the grid or the instruction set does not suit it.
  static std::unique_ptr<const Exchange> make(const Kernels<Real> &kernels, const PlaneShape &shape,
                                              size_t nz, int32_t kind, std::vector<int32_t> miller);

  // On a real grid, the list's second half is the mirror of its first.
  Exchange(const Kernels<Real> &kernels, const PlaneShape &shape, int32_t kind,
           const toolkit::MillerList &list, const Columns &columns);

  // The arguments are as ferry_operator_group has them. It takes all its scratch before it writes.
  void run(const ferry_exchange_args &args, double scale) const;

 private:
  void lay_kernel(const Member &member, const Real *listed, Real scale, Real *kernel) const;
  void measure_orbitals(const Member &member, Sweep<Real> &sweep) const;
  [[nodiscard]] Seating seating(const Sweep<Real> &sweep) const;
  void run_sweep(const Member &member, const Sweep<Real> &sweep, Share bands, const Real *kernel,
                 Real *seats, Real *work) const;

  int32_t kind_;
  PairStages<Real> stages_;
  std::vector<uint32_t> positions_;  // in the laid kernel, of each entry of the list
};

}  // namespace ferry::host
