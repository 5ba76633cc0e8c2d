// An argument for a call under test: in any kind of memory, often aligned only as one real number
// is, and watched for writes to anything but its elements. The rest is NaN, so a read of it shows.
#pragma once

#include <ferry/ferry.hpp>
#include <vector>

#include "support/oracle.hpp"

namespace ferry::test {

// Which elements of an array are in use, in the order of the values that they hold.
using Positions = std::vector<int64_t>;

Positions consecutive(int64_t size, int64_t count = 1, int64_t distance = 0);
Positions strided(const Dims &n, const Dims &strides, int64_t count, int64_t distance);

// The kinds of memory worth testing on this backend.
std::vector<ferry_memtype> memtypes();

// The nth of those, going round.
ferry_memtype some_memtype(uint64_t n);

struct ValueType {
  ValueType(bool is_real, bool is_single = false) : real(is_real), single(is_single) {}
  bool real;
  bool single;
};

// A plan's options, and what follows from them for its arrays.
struct Variant {
  // The nth of the eight combinations, going round.
  static Variant nth(uint64_t n);

  [[nodiscard]] bool is_single() const { return (flags & FERRY_SINGLE) != 0; }
  [[nodiscard]] ValueType type(bool real) const { return {real, is_single()}; }
  [[nodiscard]] double allowed_error() const { return is_single() ? single_tolerance : tolerance; }

  [[nodiscard]] Padding padded_n(const Dims &n) const;
  // With the padding.
  [[nodiscard]] int64_t grid_size(const Dims &n) const;
  [[nodiscard]] Positions grids(const Dims &n, int64_t count = 1, int64_t distance = 0) const;

  int32_t flags = 0;
  Padding extra{};  // points past n
};

class Array {
 public:
  Array(Positions positions, ValueType values, ferry_memtype type, int64_t least_reals = 0);
  Array(Positions positions, ValueType values, ferry_memtype type, const Values &first);

  // The address of a real number, counted from the array's start.
  [[nodiscard]] void *at(int64_t reals) { return memory_.data() + ((margin_ + reals) * bytes_); }
  [[nodiscard]] double *data() { return static_cast<double *>(at(0)); }

  void write(const Values &values);

  // Reads the same memory through other positions from now on.
  void reinterpret(Positions positions, bool real);

  // Requires that nothing but the elements has changed, unless the array was reinterpreted.
  [[nodiscard]] Values read() const;
  void require_unchanged() const;

 private:
  using Bytes = std::vector<char>;

  [[nodiscard]] Bytes download() const;
  [[nodiscard]] int64_t offset_of(int64_t position) const {
    return (margin_ + (position * width_)) * bytes_;
  }

  int64_t margin_;  // reals before and after; odd for three arrays in five
  Positions positions_;
  int64_t width_;
  int64_t bytes_;  // of a real
  bool watches_gaps_ = true;
  Bytes image_;  // as last written
  Buffer<char> memory_;
};

}  // namespace ferry::test
