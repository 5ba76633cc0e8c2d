// Exact exchange between two blocks of grids: by a backend's fused entry, or else one orbital at a
// time, as a convolution with that orbital for its partner.
#pragma once

#include "transform/operators/run.hpp"

namespace ferry::core {

// Some bands or orbitals on the grid. A block whose sums are empty only acts on the other.
struct Block {
  Operand grids;
  Operand sums;
  const double *weights;
};

// Calls write(), which changes the array. With this, the caller learns what a failure has left.
using Writer = std::function<void(const Operand &array, const std::function<void()> &write)>;

class Pairs {
 public:
  Pairs(ferry_pw_plan &plan, const Description &description, const Operation &operation,
        const Call &call, int64_t weights, Writer writer);

  // Adds to `keep` times the bands' sums, and to the orbitals' sums if they have any. With no
  // orbitals, the bands are their own.
  void add(const Block &bands, const Block *orbitals, double keep) const;

 private:
  [[nodiscard]] bool add_fused(const Block &bands, const Block *orbitals, double keep) const;
  void add_one_way(const Block &bands, const Block &orbitals, double keep) const;
  void add_spinor(const Block &bands, const Operand &orbital, double scale, double keep) const;
  void convolve(const Operand &from, const Operand &to, const Operand &partner, double scale,
                double keep) const;

  ferry_pw_plan &plan_;
  const Operation &operation_;
  OwnOperators backend_;
  const Call &call_;
  Operand kernel_;
  int64_t band_;
  Writer writer_;
  bool is_fused_;
  bool shares_round_trips_;
};

}  // namespace ferry::core
