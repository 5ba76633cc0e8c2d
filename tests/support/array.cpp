#include "support/array.hpp"

#include <algorithm>
#include <cstring>

#include "support/catch.hpp"

namespace ferry::test {
namespace {

// Repeated, it is a NaN in either precision, with bits that no arithmetic produces by itself.
constexpr uint32_t marker = 0x7FF8ABCD;

template <class Real>
void put_value(const Complex &value, char *to, int64_t width) {
  const std::complex<Real> rounded(value);
  std::memcpy(to, &rounded, width * sizeof(Real));
}

template <class Real>
Complex get_value(const char *from, int64_t width) {
  std::array<Real, 2> parts{};
  std::memcpy(parts.data(), from, width * sizeof(Real));
  return {parts[0], parts[1]};
}

int64_t next_margin() {
  static int64_t arrays = 0;
  return ++arrays % 5 < 2 ? 16 : 17;
}

int64_t span(const Positions &positions) {
  return positions.empty() ? 0 : *std::ranges::max_element(positions) + 1;
}

}  // namespace

Positions consecutive(int64_t size, int64_t count, int64_t distance) {
  return strided({size, 1, 1}, {1, 0, 0}, count, distance);
}

Positions strided(const Dims &n, const Dims &strides, int64_t count, int64_t distance) {
  Positions positions;
  for (int64_t field = 0; field < count; ++field) {
    for (int64_t at = 0; at < points(n); ++at) {
      positions.push_back((field * distance) + (at % n[0] * strides[0]) +
                          (at / n[0] % n[1] * strides[1]) + (at / n[0] / n[1] * strides[2]));
    }
  }
  return positions;
}

std::vector<ferry_memtype> memtypes() {
  const Buffer<char> probe(1, FERRY_MEMORY_DEVICE);
  ferry_memtype type = FERRY_MEMORY_HOST;
  check(ferry_memtype_of(probe.data(), &type));
  if (type == FERRY_MEMORY_HOST) return {FERRY_MEMORY_HOST};
  return {FERRY_MEMORY_HOST, FERRY_MEMORY_DEVICE, FERRY_MEMORY_PINNED, FERRY_MEMORY_UNIFIED};
}

ferry_memtype some_memtype(uint64_t n) {
  static const std::vector<ferry_memtype> types = memtypes();
  return types[n % types.size()];
}

Variant Variant::nth(uint64_t n) {
  const auto more = static_cast<int64_t>(n / 8);
  return {.flags = static_cast<int32_t>(n % 4),
          .extra = n / 4 % 2 == 0 ? Padding{}
                                  : Padding{(more + 1) % 3, more % 3 == 1 ? 0 : 1 + (more % 2)}};
}

Padding Variant::padded_n(const Dims &n) const {
  return {extra[0] != 0 ? n[0] + extra[0] : 0, extra[1] != 0 ? n[1] + extra[1] : 0};
}

int64_t Variant::grid_size(const Dims &n) const {
  return (n[0] + extra[0]) * (n[1] + extra[1]) * n[2];
}

Positions Variant::grids(const Dims &n, int64_t count, int64_t distance) const {
  return strided(n, {1, n[0] + extra[0], grid_size({n[0], n[1], 1})}, count, distance);
}

Array::Array(Positions positions, ValueType values, ferry_memtype type, int64_t least_reals)
    : margin_(next_margin()),
      positions_(std::move(positions)),
      width_(values.real ? 1 : 2),
      bytes_(values.single ? 4 : 8),
      image_((std::max(span(positions_) * width_, least_reals) + (2 * margin_)) * bytes_),
      memory_(image_.size(), type) {
  for (size_t at = 0; at < image_.size(); at += sizeof marker)
    std::memcpy(&image_[at], &marker, sizeof marker);
  copy(image_, memory_);
}

Array::Array(Positions positions, ValueType values, ferry_memtype type, const Values &first)
    : Array(std::move(positions), values, type) {
  write(first);
}

void Array::write(const Values &values) {
  REQUIRE(values.size() == positions_.size());
  const auto put = bytes_ == 4 ? put_value<float> : put_value<double>;
  for (size_t i = 0; i < values.size(); ++i)
    put(values[i], &image_[offset_of(positions_[i])], width_);
  copy(image_, memory_);
}

void Array::reinterpret(Positions positions, bool real) {
  positions_ = std::move(positions);
  width_ = real ? 1 : 2;
  watches_gaps_ = false;
}

Array::Bytes Array::download() const {
  Bytes now(image_.size());
  copy(memory_, now);
  return now;
}

Values Array::read() const {
  Bytes now = download();
  const auto get = bytes_ == 4 ? get_value<float> : get_value<double>;
  Values values;
  for (const int64_t position : positions_) {
    const int64_t at = offset_of(position);
    values.push_back(get(&now[at], width_));
    std::copy_n(&image_[at], width_ * bytes_, &now[at]);
  }
  const int64_t edge = margin_ * bytes_;
  if (!watches_gaps_) std::copy(image_.begin() + edge, image_.end() - edge, &now[edge]);
  const bool only_elements_changed = now == image_;
  REQUIRE(only_elements_changed);
  return values;
}

void Array::require_unchanged() const {
  const bool input_is_unchanged = download() == image_;
  REQUIRE(input_is_unchanged);
}

}  // namespace ferry::test
