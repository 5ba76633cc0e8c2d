// MKL through its own interface: it also exports FFTW's names, which would hide FFTW.
#include <mkl_dfti.h>

#include "bench/contenders.hpp"

namespace ferry::bench {
namespace {

using Descriptor = std::shared_ptr<DFTI_DESCRIPTOR>;

void check_mkl(MKL_LONG status) {
  if (status != 0) throw std::runtime_error(DftiErrorMessage(status));
}

Descriptor describe(const DenseShape &shape, bool is_single, bool forward) {
  const auto [n, real, threads, forward_in_place, backward_apart, count] = shape;
  std::array<MKL_LONG, 3> dims{n[2], n[1], n[0]};
  DFTI_DESCRIPTOR_HANDLE handle = nullptr;
  check_mkl(DftiCreateDescriptor(&handle, is_single ? DFTI_SINGLE : DFTI_DOUBLE,
                                 real ? DFTI_REAL : DFTI_COMPLEX, 3, dims.data()));
  Descriptor owner(handle, [](DFTI_DESCRIPTOR_HANDLE made) { DftiFreeDescriptor(&made); });
  check_mkl(DftiSetValue(handle, DFTI_THREAD_LIMIT, static_cast<MKL_LONG>(threads)));
  if (real || (forward ? !forward_in_place : backward_apart))
    check_mkl(DftiSetValue(handle, DFTI_PLACEMENT, DFTI_NOT_INPLACE));
  const MKL_LONG row = real ? (n[0] / 2) + 1 : n[0];
  if (count > 1) {
    const MKL_LONG points = test::points(n);
    const MKL_LONG cells = row * n[1] * n[2];
    check_mkl(DftiSetValue(handle, DFTI_NUMBER_OF_TRANSFORMS, static_cast<MKL_LONG>(count)));
    check_mkl(DftiSetValue(handle, DFTI_INPUT_DISTANCE, forward ? points : cells));
    check_mkl(DftiSetValue(handle, DFTI_OUTPUT_DISTANCE, forward ? cells : points));
  }
  if (real) {
    std::array<MKL_LONG, 4> grid{0, n[0] * n[1], n[0], 1};
    std::array<MKL_LONG, 4> box{0, row * n[1], row, 1};
    check_mkl(DftiSetValue(handle, DFTI_CONJUGATE_EVEN_STORAGE, DFTI_COMPLEX_COMPLEX));
    check_mkl(DftiSetValue(handle, DFTI_INPUT_STRIDES, (forward ? grid : box).data()));
    check_mkl(DftiSetValue(handle, DFTI_OUTPUT_STRIDES, (forward ? box : grid).data()));
    if (!forward) check_mkl(DftiSetValue(handle, DFTI_DESTROY_INPUT, DFTI_ALLOW));
  }
  check_mkl(DftiCommitDescriptor(handle));
  return owner;
}

}  // namespace

template <class Real>
DenseFft<Real> make_mkl(const DenseShape &shape) {
  const Descriptor forward = describe(shape, sizeof(Real) == 4, true);
  const Descriptor backward = describe(shape, sizeof(Real) == 4, false);
  return {.forward =
              [=](Real *grid, std::complex<Real> *box) {
                check_mkl(shape.forward_in_place ? DftiComputeForward(forward.get(), box)
                                                 : DftiComputeForward(forward.get(), grid, box));
              },
          .backward =
              [=](std::complex<Real> *box, Real *grid) {
                check_mkl(shape.real || shape.backward_apart
                              ? DftiComputeBackward(backward.get(), box, grid)
                              : DftiComputeBackward(backward.get(), box));
              }};
}

template DenseFft<float> make_mkl(const DenseShape &);
template DenseFft<double> make_mkl(const DenseShape &);

}  // namespace ferry::bench
