// The workloads, and one of them made ready on one grid.
#pragma once

#include <ferry/ferry.hpp>
#include <functional>
#include <string>
#include <vector>

#include "support/g_lists.hpp"
#include "support/pw_oracle.hpp"

namespace ferry::bench {

using test::Dims;
using test::GList;

struct Workload {
  std::string name;
  int32_t kind;
  int64_t batch;
  std::function<GList(const Dims &)> list;
  std::vector<Dims> grids;
};

std::vector<Workload> workloads();

// Grids that no workload lists, and that ferry is never tuned on. They have factors 2, 3, 5 and 7.
std::vector<Dims> other_grids();

std::string to_string(const Dims &n);

// Every contender's large arrays are ferry::Buffers, so that all have the same page size.
template <class Real>
struct ProblemIn {
  using Value = std::complex<Real>;

  ProblemIn(const Workload &workload, const Dims &dims);

  [[nodiscard]] bool real() const { return kind != FERRY_PW_COMPLEX; }
  [[nodiscard]] int64_t points() const { return test::points(n); }
  [[nodiscard]] int64_t count() const { return std::ssize(list); }
  [[nodiscard]] double scale() const { return 1 / static_cast<double>(points()); }
  [[nodiscard]] int64_t grid_doubles() const { return points() * (real() ? 1 : 2); }
  [[nodiscard]] Real *grid(int64_t field) { return grids.data() + (field * grid_doubles()); }
  [[nodiscard]] Value *coefficients(int64_t field) { return lists.data() + (field * count()); }

  // Runs a round trip on white noise, and throws if either result is wrong.
  void verify(const std::string &name, const std::function<void()> &round_trip);

  Dims n;
  int32_t kind;
  int64_t batch;
  GList list;
  Buffer<Real> grids;
  Buffer<Value> lists;

 private:
  test::Values noise_;
  test::Expected forward_;
  test::Expected backward_;
};

using Problem = ProblemIn<double>;

}  // namespace ferry::bench
