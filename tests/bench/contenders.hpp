// The transforms of ferry and of each peer at its best.
#pragma once

#include <memory>

#include "bench/problem.hpp"
#include "bench/timing.hpp"

namespace ferry::bench {

// A library's full 3D transform between a grid and a box. A real grid's box is half the spectrum.
// A complex backward transform works in place, and so may a forward one; a real backward one may
// overwrite the box.
template <class Real>
struct DenseFft {
  std::function<void(Real *grid, std::complex<Real> *box)> forward;
  std::function<void(std::complex<Real> *box, Real *grid)> backward;
};

struct DenseShape {
  Dims n;
  bool real;
  int threads;
  bool forward_in_place = false;
  // These two are for MKL alone: a complex backward transform out of place, and a packed batch.
  bool backward_apart = false;
  int count = 1;
};

template <class Real>
DenseFft<Real> make_fftw(const DenseShape &shape);
template <class Real>
DenseFft<Real> make_mkl(const DenseShape &shape);

// A peer's plane-wave transform on some threads. Forward divides by the number of points.
template <class Real>
struct PeerTransform {
  std::function<void(Real *grid, std::complex<Real> *list)> forward;
  std::function<void(const std::complex<Real> *list, Real *grid)> backward;
  Real *own_grid;  // the fastest to use, if it was asked for
};

// One way to use a peer. `make` takes the threads, and whether the grid is the peer's own.
template <class Real>
struct Peer {
  std::string name;
  std::function<PeerTransform<Real>(int threads, bool has_own_grid)> make;
};
template <class Real>
using Peers = std::vector<Peer<Real>>;

template <class Real>
void add_dense(Peers<Real> &peers, const ProblemIn<Real> &problem, const std::string &name,
               DenseFft<Real> (*make)(const DenseShape &));
template <class Real>
void add_spfft(Peers<Real> &peers, const ProblemIn<Real> &problem);

// All that were built.
template <class Real>
Peers<Real> peers_for(const ProblemIn<Real> &problem) {
  Peers<Real> peers;
  add_dense(peers, problem, "FFTW", make_fftw<Real>);
#ifdef FERRY_BENCH_MKL
  add_dense(peers, problem, "MKL", make_mkl<Real>);
#endif
#ifdef FERRY_BENCH_SPFFT
  add_spfft(peers, problem);
#endif
  return peers;
}

using Contenders = std::vector<Contender>;

// Grid -> coefficients -> grid.
template <class Real>
Contender ferry_round_trip(ProblemIn<Real> &p) {
  const auto plan =
      std::make_shared<PwPlan>(p.n, p.list, p.kind, sizeof(Real) == 4 ? FERRY_SINGLE : 0);
  return {"ferry", [plan, &p] {
            check(ferry_pw_forward_many(plan->get(), p.batch, p.grid(0), p.points(),
                                        p.coefficients(0), p.count(), p.scale(), nullptr));
            check(ferry_pw_backward_many(plan->get(), p.batch, p.coefficients(0), p.count(),
                                         p.grid(0), p.points(), 1, nullptr));
          }};
}

// Widens a real grid to complex, transforms it whole with FFTW, and gathers.
void add_cp2k_recipe(Contenders &contenders, Problem &problem, int threads);

// Runs body(i) for each i < count, on `threads` threads.
template <class Body>
void parallel_for(int threads, int64_t count, const Body &body) {
  if (threads == 1) {
    for (int64_t i = 0; i < count; ++i) body(i);
    return;
  }
#pragma omp parallel for schedule(static) num_threads(threads)
  for (int64_t i = 0; i < count; ++i) body(i);
}

// The ways to spread a batch over threads: one field at a time on all of them, or a field each.
// make(threads) gives what does one field's work.
using FieldTrip = std::function<void(int64_t field)>;
void add_batched(Contenders &contenders, int64_t batch, int threads, const std::string &name,
                 const std::function<FieldTrip(int threads)> &make);

}  // namespace ferry::bench
