#include "host/line_fft.hpp"

#include <algorithm>
#include <numeric>

#include "host/context.hpp"
#include "host/prime_pass.hpp"
#include "host/radices.hpp"
#include "toolkit/roots.hpp"

namespace ferry::host {
namespace {

template <class Real>
void append(std::vector<Real> &table, const toolkit::Root &root) {
  table.push_back(static_cast<Real>(root.re));
  table.push_back(static_cast<Real>(root.im));
}

}  // namespace

// Since jk = (j^2 + k^2 - (k-j)^2) / 2, a DFT is a convolution between two multiplications by the
// chirp exp(-i pi j^2 / n). The convolution runs at a fast length of at least 2n - 1.
template <class Real>
class LineFft<Real>::Bluestein {
 public:
  Bluestein(const Kernels<Real> &kernels, size_t n)
      : kernels_(kernels),
        n_(n),
        padded_(kernels, fast_length((2 * n) - 1)),
        from_(padded_.source_offsets(Strided{kernels.element_size()})),
        forward_(padded_.sink_offsets(Direction::forward, Strided{kernels.element_size()})),
        backward_(padded_.sink_offsets(Direction::backward, Strided{kernels.element_size()})) {
    for (int64_t j = 0; j < static_cast<int64_t>(n); ++j) {
      append(chirp_, toolkit::root_of_unity(j * j, 2 * static_cast<int64_t>(n)));
    }
    transform_filter();
  }

  [[nodiscard]] size_t work_size() const { return 2 * padded_.work_size(); }

  void run(const Source<Real> &source, const Sink<Real> &sink, Real *work,
           Upcoming &upcoming) const {
    const RadixPasses<Real> &copy = kernels_.radix[1];
    copy.first[source.packing][0](source, work, n_, nullptr, upcoming);
    kernels_.multiply(work, chirp_.data(), n_);
    std::fill(work + (n_ * kernels_.element_size()), work + padded_.work_size(), Real{});
    transform(work, forward_);
    kernels_.multiply(work, filter_.data(), padded_.length());
    transform(work, backward_);
    kernels_.multiply(work, chirp_.data(), n_);
    copy.last[sink.packing](work, sink, n_, upcoming);
  }

 private:
  void transform(Real *line, const Offsets &to) const {
    padded_.run({.base = line, .offsets = from_.data(), .packing = split},
                {.base = line, .offsets = to.data(), .packing = split}, line + padded_.work_size());
  }

  // The spectrum of the conjugate chirp, wrapped to negative j, and normalised.
  void transform_filter() {
    const size_t length = padded_.length();
    const size_t element = kernels_.element_size();
    const Scratch<Real> scratch(work_size());
    Real *const line = scratch.data();
    std::fill_n(line, padded_.work_size(), Real{});
    for (size_t j = 0; j < n_; ++j) {
      for (const size_t at : {j * element, (length - j) % length * element}) {
        line[at] = chirp_[2 * j];
        line[at + kernels_.lanes] = -chirp_[(2 * j) + 1];
      }
    }
    transform(line, forward_);
    for (size_t at = 0; at < length * element; at += kernels_.lanes) {
      filter_.push_back(line[at] / static_cast<Real>(length));
    }
  }

  const Kernels<Real> &kernels_;
  size_t n_;
  LineFft<Real> padded_;
  Offsets from_;
  Offsets forward_;
  Offsets backward_;
  std::vector<Real> chirp_;
  std::vector<Real> filter_;
};

template <class Real>
LineFft<Real>::LineFft(const Kernels<Real> &kernels, size_t n, bool returns)
    : kernels_(kernels), n_(n), radices_(choose_radices(n)) {
  if (radices_.empty()) {
    radices_ = choose_radices_with_prime(n);
    if (radices_.empty()) {
      bluestein_ = std::make_unique<Bluestein>(kernels, n);
      return;
    }
    prime_ = std::make_unique<PrimePass<Real>>(kernels, n, radices_.back());
  }
  first_blocks_ = n / radices_.front();
  last_blocks_ = n / radices_.back();
  const size_t first = radices_.front();
  coprime_ = std::gcd(first, n / first) == 1;
  while (coprime_ && unit_ % first != 1 % first) unit_ += n / first;
  auto span = static_cast<int64_t>(n);
  for (size_t pass = 0; pass + 1 < radices_.size(); ++pass) {
    const auto radix = static_cast<int64_t>(radices_[pass]);
    for (int64_t j = 0; j < span / radix && (pass > 0 || !coprime_); ++j) {
      for (int64_t q = 1; q < radix; ++q) append(twiddles_, toolkit::root_of_unity(j * q, span));
    }
    span /= radix;
  }
  if (returns && !prime_) add_return_twiddles();
}

// On the way back, output p of pass i is turned by p r / (R_1 ... R_i), where r has the digits of
// its block reversed. A coprime first radix has no part in that.
template <class Real>
void LineFft<Real>::add_return_twiddles() {
  const size_t first = coprime_ ? 1 : 0;
  size_t blocks = n_;
  for (size_t pass = radices_.size() - 1; pass > 0; --pass) {
    const size_t span = blocks / (coprime_ ? radices_.front() : 1);
    blocks /= radices_[pass];
    for (size_t block = 0; block < blocks; ++block) {
      size_t reversed = 0;
      for (size_t digit = pass, rest = block; digit-- > first; rest /= radices_[digit]) {
        reversed = (reversed * radices_[digit]) + (rest % radices_[digit]);
      }
      for (size_t p = 1; p < radices_[pass]; ++p) {
        append(return_twiddles_, toolkit::root_of_unity(p * reversed, span));
      }
    }
  }
}

template <class Real>
LineFft<Real>::~LineFft() = default;

template <class Real>
size_t LineFft<Real>::work_size() const {
  if (bluestein_) return bluestein_->work_size();
  return prime_ ? prime_->work_size() : n_ * kernels_.element_size();
}

template <class Real>
size_t LineFft<Real>::input_index(size_t slot) const {
  if (bluestein_) return slot;
  if (radices_.size() == 1) return prime_->input_index(slot);
  const size_t radix = radices_.front();
  const size_t j = slot / radix;
  return ((slot % radix * (n_ / radix)) + (coprime_ ? radix * j : j)) % n_;
}

template <class Real>
size_t LineFft<Real>::output_index(size_t slot) const {
  if (bluestein_) return slot;
  if (prime_) {
    const size_t digit = slot % radices_.back();
    slot = slot - digit + prime_->output_index(digit);
  }
  // Past the first radix, the index is the slot with its digits reversed.
  size_t rest = 0;
  for (size_t pass = radices_.size() - 1; pass > 0; --pass) {
    rest = (rest * radices_[pass]) + (slot % radices_[pass]);
    slot /= radices_[pass];
  }
  if (!coprime_) return slot + (radices_.front() * rest);
  // The index that is `slot` modulo the first radix, and `rest` modulo the remaining length.
  return ((slot * unit_) + (rest * (n_ + 1 - unit_))) % n_;
}

// Inlined, as a short line feels the cost of a call.
template <class Real>
[[gnu::always_inline]] inline void LineFft<Real>::run_head(const Source<Real> &source, Real *work,
                                                           Upcoming &upcoming) const {
  kernels_.radix[radices_.front()].first[source.packing][coprime_ ? 0 : 1](
      source, work, first_blocks_, twiddles_.data(), upcoming);
  if (radices_.size() > 2) run_middle(work, upcoming);
}

template <class Real>
void LineFft<Real>::run_middle(Real *work, Upcoming &upcoming) const {
  size_t blocks = radices_.front();
  size_t m = first_blocks_;
  const Real *twiddles = twiddles_.data() + (coprime_ ? 0 : 2 * (blocks - 1) * m);
  for (size_t pass = 1; pass + 1 < radices_.size(); ++pass) {
    const size_t radix = radices_[pass];
    m /= radix;
    kernels_.radix[radix].middle(work, blocks, m, twiddles, false, upcoming);
    twiddles += 2 * (radix - 1) * m;
    blocks *= radix;
  }
}

template <class Real>
void LineFft<Real>::run(const Source<Real> &source, const Sink<Real> &sink, Real *work,
                        Upcoming &upcoming) const {
  if (bluestein_) {
    bluestein_->run(source, sink, work, upcoming);
    return;
  }
  if (prime_) {
    if (radices_.size() > 1) run_head(source, work, upcoming);
    prime_->run(radices_.size() > 1 ? prime_->in(work) : source, sink, work, upcoming);
    return;
  }
  run_head(source, work, upcoming);
  kernels_.radix[radices_.back()].last[sink.packing](work, sink, last_blocks_, upcoming);
}

template <class Real>
void LineFft<Real>::run_and_return(const Source<Real> &source, const Reals<const Real> &factors,
                                   const Sink<Real> &sink, Real *work, Upcoming &upcoming) const {
  run_head(source, work, upcoming);
  const Real *twiddles = return_twiddles_.data();
  size_t m = radices_.back();
  size_t blocks = last_blocks_;
  const RadixPasses<Real> &last = kernels_.radix[m];
  (factors.is_shared ? last.meet_shared : last.meet)[coprime_ && radices_.size() == 2 ? 0 : 1](
      work, blocks, factors, twiddles, upcoming);
  twiddles += 2 * (m - 1) * blocks;
  for (size_t pass = radices_.size() - 2; pass > 0; --pass) {
    const size_t radix = radices_[pass];
    blocks /= radix;
    kernels_.radix[radix].middle(work, blocks, m, twiddles, true, upcoming);
    twiddles += 2 * (radix - 1) * blocks;
    m *= radix;
  }
  kernels_.radix[radices_.front()].last_back[sink.packing == hollow ? 1 : 0](work, sink, m,
                                                                             upcoming);
}

template <class Real>
void LineFft<Real>::run_and_square(const Source<Real> &source, const Reals<Real> &sums,
                                   const Real *weights, Real *work, Upcoming &upcoming) const {
  run_head(source, work, upcoming);
  kernels_.radix[radices_.back()].square[sums.is_paired ? 1 : 0](work, last_blocks_, sums, weights,
                                                                 upcoming);
}

template class LineFft<float>;
template class LineFft<double>;

}  // namespace ferry::host
