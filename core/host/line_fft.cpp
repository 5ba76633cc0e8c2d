#include "host/line_fft.hpp"

#include <algorithm>
#include <numeric>

#include "host/context.hpp"
#include "host/radices.hpp"
#include "toolkit/roots.hpp"

namespace ferry::host {
namespace {

void append(std::vector<double> &table, const toolkit::Root &root) {
  table.push_back(root.re);
  table.push_back(root.im);
}

}  // namespace

// Since jk = (j^2 + k^2 - (k-j)^2) / 2, a DFT is a convolution between two multiplications by the
// chirp exp(-i pi j^2 / n). The convolution runs at a fast length of at least 2n - 1.
class LineFft::Bluestein {
 public:
  Bluestein(const Kernels &kernels, size_t n)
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

  void run(const Source &source, const Sink &sink, double *work) const {
    const RadixPasses &copy = kernels_.radix[1];
    copy.first[source.packing][0](source, work, n_, nullptr);
    kernels_.multiply(work, chirp_.data(), n_);
    std::fill(work + (n_ * kernels_.element_size()), work + padded_.work_size(), 0.0);
    transform(work, forward_);
    kernels_.multiply(work, filter_.data(), padded_.length());
    transform(work, backward_);
    kernels_.multiply(work, chirp_.data(), n_);
    copy.last[sink.packing](work, sink, n_);
  }

 private:
  void transform(double *line, const Offsets &to) const {
    padded_.run({.base = line, .offsets = from_.data(), .packing = split},
                {.base = line, .offsets = to.data(), .packing = split}, line + padded_.work_size());
  }

  // The spectrum of the conjugate chirp, wrapped to negative j, and normalised.
  void transform_filter() {
    const size_t length = padded_.length();
    const size_t element = kernels_.element_size();
    const Scratch scratch(work_size());
    double *const line = scratch.data();
    std::fill_n(line, padded_.work_size(), 0.0);
    for (size_t j = 0; j < n_; ++j) {
      for (const size_t at : {j * element, (length - j) % length * element}) {
        line[at] = chirp_[2 * j];
        line[at + kernels_.lanes] = -chirp_[(2 * j) + 1];
      }
    }
    transform(line, forward_);
    for (size_t at = 0; at < length * element; at += kernels_.lanes) {
      filter_.push_back(line[at] / static_cast<double>(length));
    }
  }

  const Kernels &kernels_;
  size_t n_;
  LineFft padded_;
  Offsets from_;
  Offsets forward_;
  Offsets backward_;
  std::vector<double> chirp_;
  std::vector<double> filter_;
};

LineFft::LineFft(const Kernels &kernels, size_t n)
    : kernels_(kernels), n_(n), radices_(choose_radices(n)) {
  if (radices_.empty()) {
    bluestein_ = std::make_unique<Bluestein>(kernels, n);
    return;
  }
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
}

LineFft::~LineFft() = default;

size_t LineFft::work_size() const {
  return bluestein_ ? bluestein_->work_size() : n_ * kernels_.element_size();
}

size_t LineFft::input_index(size_t slot) const {
  if (bluestein_) return slot;
  const size_t radix = radices_.front();
  const size_t j = slot / radix;
  return ((slot % radix * (n_ / radix)) + (coprime_ ? radix * j : j)) % n_;
}

size_t LineFft::output_index(size_t slot) const {
  if (bluestein_) return slot;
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

void LineFft::run(const Source &source, const Sink &sink, double *work) const {
  if (bluestein_) {
    bluestein_->run(source, sink, work);
    return;
  }
  const double *twiddles = twiddles_.data();
  size_t blocks = radices_.front();
  size_t m = n_ / blocks;
  kernels_.radix[blocks].first[source.packing][coprime_ ? 0 : 1](source, work, m, twiddles);
  if (!coprime_) twiddles += 2 * (blocks - 1) * m;
  for (size_t pass = 1; pass + 1 < radices_.size(); ++pass) {
    const size_t radix = radices_[pass];
    m /= radix;
    kernels_.radix[radix].middle(work, blocks, m, twiddles);
    twiddles += 2 * (radix - 1) * m;
    blocks *= radix;
  }
  kernels_.radix[radices_.back()].last[sink.packing](work, sink, blocks);
}

}  // namespace ferry::host
