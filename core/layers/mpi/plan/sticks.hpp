// The sticks that a list of G vectors lies on.
#pragma once

#include <ferry/ferry.hpp>
#include <unordered_map>
#include <vector>

namespace ferry::mpi {

// A stick is named by its position h + n[0] k in a plane, with h and k wrapped to be positive.
class PlaneIndex {
 public:
  explicit PlaneIndex(const int64_t *n) : nx_(n[0]), ny_(n[1]) {}

  // Any indices wrap: the stick plan refuses those that are out of range.
  [[nodiscard]] int64_t position(int64_t h, int64_t k) const {
    return wrap(h, nx_) + (nx_ * wrap(k, ny_));
  }
  [[nodiscard]] int64_t mirror(int64_t at) const { return position(-(at % nx_), -(at / nx_)); }

  // The indices nearest to zero, as people write them.
  [[nodiscard]] Stick stick(int64_t at) const {
    return {nearest(at % nx_, nx_), nearest(at / nx_, ny_)};
  }

 private:
  static int64_t wrap(int64_t index, int64_t n) {
    if (index <= -n || index >= n) index %= n;
    return index < 0 ? index + n : index;
  }
  static int32_t nearest(int64_t index, int64_t n) {
    return static_cast<int32_t>(2 * index > n ? index - n : index);
  }

  int64_t nx_;
  int64_t ny_;
};

// On a real grid a stick's mirror holds its conjugates, so one of the two is transposed for both.
struct StickClaim {
  int64_t position;
  int64_t with_mirror;  // 0 or 1
};

struct StickList {
  std::vector<StickClaim> claims;                // by position
  std::vector<int64_t> lengths;                  // G vectors on each
  std::unordered_map<int64_t, size_t> index_of;  // from the position of any listed G
};

// Checks all but the Miller indices themselves.
void check_list(const ferry_pw_desc &list);

StickList sticks_of(const ferry_pw_desc &list);

}  // namespace ferry::mpi
