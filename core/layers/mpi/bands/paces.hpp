// How long unlike ranks take for a band. Every rank holds the same figures, since they change only
// once a call has succeeded on all.
#pragma once

#include "layers/mpi/calls/request.hpp"

namespace ferry::mpi {

class Pacer {
 public:
  explicit Pacer(const Request &request);

  // For each rank. Like ranks have their mean.
  [[nodiscard]] std::span<const double> seconds() const { return seconds_; }
  // Only whole bands show a rank's pace, so a call that is due takes them if there are enough.
  [[nodiscard]] bool wants_bands(int64_t bands) const;
  [[nodiscard]] std::vector<int64_t> share(int64_t bands) const;

  // Runs a serial call, and counts its time.
  void time(const std::function<ferry_status()> &call);
  // Collective, after a call with these shares has succeeded.
  void update(std::span<const int64_t> shares);

 private:
  [[nodiscard]] bool is_due() const;

  Communicator &comm_;
  std::span<const Holding> ranks_;
  bool is_mixed_;
  Pace pace_;
  std::vector<double> seconds_;
  double spent_ = 0;
};

}  // namespace ferry::mpi
