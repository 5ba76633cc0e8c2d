// A small prime is summed directly, and so is one whose p - 1 has a large factor too. The others
// take Rader's algorithm. With a generator g, whose powers are all of 1 to p - 1, and w = exp(-2 pi
// i / p),
//
//   y[g^-k] = x[0] + sum over j of x[g^j] w^(g^(j-k)),
//
// which is a cyclic convolution of length p - 1. The tables of offsets hold both permutations.
#include "host/prime_pass.hpp"

#include <complex>
#include <numeric>

#include "host/radices.hpp"
#include "host/simd/choice.hpp"
#include "toolkit/roots.hpp"

namespace ferry::host {
namespace {

std::vector<toolkit::Root> roots_of(size_t n) {
  std::vector<toolkit::Root> roots(n);
  for (size_t k = 0; k < n; ++k) {
    roots[k] = toolkit::root_of_unity(static_cast<int64_t>(k), static_cast<int64_t>(n));
  }
  return roots;
}

// g^j for j < p - 1, with the least generator g.
std::vector<size_t> generators_powers(size_t p) {
  std::vector<size_t> powers;
  for (size_t g = 2; powers.size() != p - 1; ++g) {
    powers = {1};
    for (size_t power = g; power != 1; power = power * g % p) powers.push_back(power);
  }
  return powers;
}

}  // namespace

template <class Real>
PrimePass<Real>::PrimePass(const Kernels<Real> &kernels, size_t n, size_t p)
    : kernels_(kernels),
      batch_kernels_(chosen_batch_kernels<Real>()),
      n_(n),
      p_(p),
      inputs_(p),
      from_work_(n) {
  std::iota(inputs_.begin(), inputs_.end(), 0);
  outputs_ = inputs_;
  suits_rader(p) ? prepare_rader() : prepare_sums();
  for (size_t slot = 0; slot < n; ++slot) {
    from_work_[slot] = Strided{kernels.element_size()}(slot - (slot % p) + inputs_[slot % p]);
  }
}

template <class Real>
void PrimePass<Real>::prepare_sums() {
  const std::vector<toolkit::Root> roots = roots_of(p_);
  const size_t end = (p_ / 2) + 1;
  for (size_t first = 1; first < end; first += batch_kernels_.prime_outputs) {
    for (size_t j = 1; j < end; ++j) {
      for (size_t q = first; q < std::min(first + batch_kernels_.prime_outputs, end); ++q) {
        factors_.push_back(static_cast<Real>(roots[j * q % p_].re));
        factors_.push_back(static_cast<Real>(roots[j * q % p_].im));
      }
    }
  }
}

template <class Real>
void PrimePass<Real>::prepare_rader() {
  const size_t m = p_ - 1;
  cycle_ = std::make_unique<const LineFft<Real>>(kernels_, m);
  const LineFft<Real> &cycle = *cycle_;
  const std::vector<size_t> powers = generators_powers(p_);
  const auto power = [&](size_t j) { return static_cast<ptrdiff_t>(powers[j]); };
  const auto inverse = [&](size_t k) { return power((m - k) % m); };
  std::ranges::copy(cycle.source_offsets(power), inputs_.begin() + 1);
  std::ranges::copy(cycle.sink_offsets(Direction::backward, inverse), outputs_.begin() + 1);
  from_spectrum_ = cycle.source_offsets(Strided{kernels_.element_size()});
  to_spectrum_ = cycle.sink_offsets(Direction::forward, Strided{kernels_.element_size()});

  const std::vector<toolkit::Root> filter = roots_of(p_);
  const std::vector<toolkit::Root> roots = roots_of(m);
  for (size_t k = 0; k < m; ++k) {
    std::complex<long double> sum;
    for (size_t j = 0; j < m; ++j) {
      const toolkit::Root &a = filter[inverse(j)];
      const toolkit::Root &b = roots[j * k % m];
      sum += std::complex<long double>(a.re, a.im) * std::complex<long double>(b.re, b.im);
    }
    factors_.push_back(static_cast<Real>(sum.real() / m));
    factors_.push_back(static_cast<Real>(sum.imag() / m));
  }
}

template <class Real>
size_t PrimePass<Real>::work_size() const {
  return (n_ + (cycle_ ? 2 * p_ : 0)) * kernels_.element_size();
}

// The spectrum's first element is the sum of the inputs but x[0], and adds to every output.
template <class Real>
void PrimePass<Real>::run_rader(const Source<Real> &source, const Sink<Real> &sink, Real *work,
                                Upcoming &upcoming) const {
  const size_t element = kernels_.element_size();
  const RadixPasses<Real> &copy = kernels_.radix[1];
  Real *const first = work;
  Real *const total = first + element;
  Real *const spectrum = total + element;
  Real *const rest = spectrum + cycle_->work_size();
  Upcoming nothing;
  copy.first[source.packing][0](source, first, 1, nullptr, nothing);
  cycle_->run({source.base, source.offsets + 1, source.packing, source.ahead},
              {spectrum, to_spectrum_.data(), split}, rest, upcoming);
  for (size_t i = 0; i < element; ++i) total[i] = first[i] + spectrum[i];
  kernels_.multiply(spectrum, factors_.data(), p_ - 1);
  for (size_t i = 0; i < element; ++i) spectrum[i] += first[i];
  copy.last[sink.packing](total, sink, 1, nothing);
  cycle_->run({spectrum, from_spectrum_.data(), split},
              {sink.base, sink.offsets + 1, sink.packing, sink.ahead}, rest, nothing);
}

template <class Real>
void PrimePass<Real>::run(const Source<Real> &source, const Sink<Real> &sink, Real *work,
                          Upcoming &upcoming) const {
  if (!cycle_) {
    batch_kernels_.prime(source, sink, n_ / p_, p_, factors_.data(), work);
    return;
  }
  Source<Real> from = source;
  Sink<Real> to = sink;
  for (size_t slot = 0; slot < n_; slot += p_, from.offsets += p_, to.offsets += p_) {
    run_rader(from, to, work + (n_ * kernels_.element_size()), upcoming);
  }
}

template class PrimePass<float>;
template class PrimePass<double>;

}  // namespace ferry::host
