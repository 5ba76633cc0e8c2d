// The operators by whole bands: each rank gets all the coefficients of some bands, and runs the
// serial operator on them, with a whole potential or density of its own.
#pragma once

#include "layers/mpi/schedule.hpp"

namespace ferry::mpi {

// The schedule has no reason against bands. It and the request outlive the program.
std::unique_ptr<Program> by_bands(const ApplyRequest &request, Schedule &schedule);
std::unique_ptr<Program> by_bands(const DensityRequest &request, Schedule &schedule);

// A communicator's only rank has everything, so any call is the serial one on the caller's arrays.
template <class Args>
std::unique_ptr<Program> alone(const RequestWith<Args> &r, const Schedule &schedule) {
  auto program = std::make_unique<Program>();
  program->body = Script(1);
  const auto run = [&r, &schedule](const Round &) {
    ferry_pw_plan *const plan = schedule.whole_plan();
    Args args = r.args;
    if constexpr (std::is_same_v<Args, ferry_apply_args>) {
      args.output_plan = schedule.whole_target();
      check(ferry_pw_apply(plan, &args, r.scale, r.stream));
    } else if constexpr (std::is_same_v<Args, ferry_density_args>) {
      check(ferry_pw_add_density(plan, &args, r.scale, r.stream));
    } else if constexpr (std::is_same_v<Args, ferry_convolve_args>) {
      check(ferry_pw_convolve(plan, &args, r.scale, r.stream));
    } else if (args.direction == toolkit::Direction::forward) {
      check(ferry_pw_forward_many(plan, r.count, args.planes, args.plane_distance, r.arrays[1].data,
                                  args.coefficient_distance, r.scale, r.stream));
    } else {
      check(ferry_pw_backward_many(plan, r.count, args.coefficients, args.coefficient_distance,
                                   r.arrays[0].data, args.plane_distance, r.scale, r.stream));
    }
  };
  program->body.work(run, true);
  return program;
}

}  // namespace ferry::mpi
