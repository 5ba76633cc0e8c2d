// What the sections that time a distributed operator share. A *cost* is a contender's time over
// that of the contender "no messages".
#pragma once

#include <fmt/format.h>
#include <mpi.h>

#include "bench/problem.hpp"
#include "bench/timing.hpp"

namespace ferry::bench {

class Costs {
 public:
  // Prints the row too.
  void add(const std::string &name, const Dims &n, const Seconds &seconds) {
    const double yardstick = seconds.at("no messages");
    fmt::print("{:<14}{:<12}{:9.3f} ms |", name, to_string(n), 1e3 * yardstick);
    for (const auto &[contender, time] : seconds) {
      if (contender == "no messages") continue;
      costs_[fmt::format("{:<14}{}", name, contender)].push_back(time / yardstick);
      fmt::print(" {} {:.2f}", contender, time / yardstick);
    }
    fmt::print("\n");
  }

  void print_means() const {
    fmt::print("\nGeometric means\n");
    for (const auto &[name, all] : costs_) fmt::print("{:<30}{:.2f}\n", name, geometric_mean(all));
  }

 private:
  std::map<std::string, std::vector<double>> costs_;
};

// This rank's equal share.
inline int64_t own_bands(int64_t bands) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  return (bands + ranks - 1 - rank) / ranks;
}

inline Contender on_slabs(const std::function<void()> &run) {
  return {"ferry on slabs", [=] {
            setenv("FERRY_MPI_SCHEDULE", "slabs", 1);
            run();
            unsetenv("FERRY_MPI_SCHEDULE");
          }};
}

inline void require_close(const std::string &name, const test::Values &got,
                          const test::Values &expected) {
  if (!(test::rms_error(got, expected) <= 1e-14 * test::rms(expected)))
    throw std::runtime_error(name + " is wrong");
}

}  // namespace ferry::bench
