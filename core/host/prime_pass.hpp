// The last pass of a LineFft whose length has one prime factor p above the largest radix.
#pragma once

#include <memory>

#include "host/line_fft.hpp"
#include "host/simd/batch_kernels.hpp"

namespace ferry::host {

template <class Real>
class PrimePass {
 public:
  PrimePass(const Kernels<Real> &kernels, size_t n, size_t p);

  // In reals, with the n elements that the passes before it leave.
  [[nodiscard]] size_t work_size() const;

  // The index from 0 to p - 1 that a slot of one block holds.
  [[nodiscard]] size_t input_index(size_t slot) const { return inputs_[slot]; }
  [[nodiscard]] size_t output_index(size_t slot) const { return outputs_[slot]; }

  // What the passes before it have left in `work`.
  [[nodiscard]] Source<Real> in(const Real *work) const { return {work, from_work_.data(), split}; }

  void run(const Source<Real> &source, const Sink<Real> &sink, Real *work,
           Upcoming &upcoming) const;

 private:
  void prepare_sums();
  void prepare_rader();
  void run_rader(const Source<Real> &source, const Sink<Real> &sink, Real *work,
                 Upcoming &upcoming) const;

  const Kernels<Real> &kernels_;
  const BatchKernels<Real> &batch_kernels_;
  size_t n_;
  size_t p_;
  std::vector<size_t> inputs_;
  std::vector<size_t> outputs_;
  Offsets from_work_;
  std::vector<Real> factors_;  // the roots of the sums, or the spectrum of Rader's filter

  std::unique_ptr<const LineFft<Real>> cycle_;  // Rader's transform, of length p - 1
  Offsets from_spectrum_;
  Offsets to_spectrum_;
};

}  // namespace ferry::host
