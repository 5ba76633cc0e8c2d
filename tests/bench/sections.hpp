// The parts of the benchmark. Each prints its table as it goes.
#pragma once

#include <fstream>
#include <string>
#include <vector>

#include "bench/problem.hpp"
#include "bench/timing.hpp"

namespace ferry::bench {

struct Options {
  std::vector<int> threads;
  std::string only;  // a part of the workloads' names
  int64_t most_points = INT64_MAX;
  int rounds = 5;
  std::vector<Dims> grids;  // if any, these replace the workloads' own
  bool peers = true;
  std::string against;  // the file of another libferry
};

struct Row {
  std::string workload;
  std::string grid;
  int threads;
  Seconds seconds;
  double speedup;  // the fastest peer's time over ferry's
};

// Plane-wave round trips, beside each peer.
std::vector<Row> time_plane_waves(const Options &options);

// The same in single precision, also beside ferry's own doubles.
std::vector<Row> time_single_precision(const Options &options);

// Apply, density and convolve, beside each peer's three steps.
std::vector<Row> time_operators(const Options &given);

// Exact exchange, beside the loop over pairs on each peer.
std::vector<Row> time_pairs(const Options &options);

// Its time and scratch, at the usual number of bands and at ten times that.
void measure_pair_growth(const Options &options);

// Long lines and thin grids beside FFTW, and plane waves on the thin grids beside each peer.
std::vector<Row> time_odd_shapes(const Options &options);

// Plain batched FFTs beside FFTW, and in 3D beside MKL too.
std::vector<Row> time_ffts(const Options &options);

// One 3D FFT for each call, on boxes of 10 to 64 points a side, beside FFTW and MKL.
std::vector<Row> time_small_boxes(const Options &options);

// CP2K's calls, beside the native ones.
std::vector<Row> time_drop_in(const Options &given);

// The OpenCL backend, beside bare VkFFT.
std::vector<Row> time_opencl(const Options &given);

// Distributed round trips, beside SpFFT and FFTW-MPI. Only rank 0 prints, once MPI is started.
void start_mpi();
std::vector<Row> time_mpi(const Options &options);

// The distributed operators, beside the same work with no messages, and beside SpFFT.
void time_mpi_operators(const Options &given);

// Distributed exact exchange, beside the same work with no messages.
void time_mpi_pairs(const Options &options);

// These two start this program again with other settings, and its section `task` then does the
// work. The first gives the cost of the trials on the chosen backend, and the second that of the
// default threads when processes fill the node.
void time_trials(const Options &options);
void time_crowding(const Options &options);
void run_task(const Options &options);

// The time and memory that plans take.
void measure_plans(const Options &options);

// The chosen backend, with arrays on the device and in pinned memory.
void time_device(const Options &options);

// The pool and ranges, beside glibc's allocator.
void time_overheads(const Options &options);

// Visits each workload and grid that the options ask for.
template <class Visit>
void for_each_case(const Options &options, const Visit &visit) {
  for (const Workload &workload : workloads()) {
    if (workload.name.find(options.only) == std::string::npos) continue;
    // It differs from wave-complex-16 only in its grids.
    if (!options.grids.empty() && workload.name == "wave-small") continue;
    for (const Dims &n : options.grids.empty() ? workload.grids : options.grids) {
      if (test::points(n) <= options.most_points) visit(workload, n);
    }
  }
}

// Prints the row, and keeps it.
void add_row(std::vector<Row> &rows, const std::string &workload, const std::string &grid,
             int threads, const Seconds &seconds);

struct Summary {
  std::string workload;
  int threads;
  double mean;
  const Row *thinnest;
};

std::vector<Summary> summarise(const std::vector<Row> &rows);
void print_summary(const std::vector<Row> &rows);
std::ofstream open_output(const std::string &path);
void write_json(const std::vector<Row> &rows, const std::string &path);
void write_chart(const std::vector<Row> &rows, const std::string &path);

// The CPU, and the instruction set in use.
std::string machine();

// Each peer's version, and the instruction sets that it was built for.
std::string describe_peers();

}  // namespace ferry::bench
