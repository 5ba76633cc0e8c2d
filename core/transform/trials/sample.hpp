// A call like the caller's, on seeded arrays of its own.
#pragma once

#include <forward_list>
#include <vector>

#include "memory/pool.hpp"
#include "transform/trials/contest.hpp"

namespace ferry::core {

class Sample {
 public:
  // Each array is in the same kind of memory as the caller's, or else all are in ordinary memory.
  Sample(const Contest &contest, const ferry_stream &stream, bool is_all_on_host);

  [[nodiscard]] const Call &call() const { return call_; }

  // Gives the output its first values again.
  void reset() const;

  // How far the output is from that of a sample on the host, as a part of a typical value. Either
  // figure is NaN if some value is.
  struct Errors {
    double rms;
    double worst;
  };
  [[nodiscard]] Errors errors_against(const Sample &reference) const;

 private:
  void fill(size_t operand) const;

  Call call_;
  double least_typical_ = 0;
  std::vector<double> weights_;
  std::forward_list<Scratch> memory_;
  std::vector<size_t> bytes_;  // of each operand
};

}  // namespace ferry::core
