// A call's arguments on this rank, checked by the front end that serial calls use too.
#pragma once

#include "layers/mpi/pass.hpp"
#include "toolkit/operators.hpp"

namespace ferry::mpi {

using toolkit::Operand;

// Each array is located, and one that was not given is empty. A shared one counts its grids as
// fields.
struct Request {
  const Plan &plan;
  const Plan &target;  // the plan of an apply's forward transform, or else the same
  double scale;
  ferry_stream *stream;
  int64_t count = 0;
  int64_t band = 1;  // fields that go together
  toolkit::Operands arrays{};

  [[nodiscard]] const Operand &input() const { return arrays[0]; }
  [[nodiscard]] const Operand &output() const { return arrays[1]; }
};

// Backward does not write the coefficients, nor forward the planes.
struct TransformArgs {
  toolkit::Direction direction;
  int64_t count;
  const void *planes;
  int64_t plane_distance;
  const void *coefficients;
  int64_t coefficient_distance;
};

template <class Args>
struct RequestWith : Request {
  Args args;
};

// The arrays are in the order of toolkit::operands_of. A transform's are the planes and the lists.
using TransformRequest = RequestWith<TransformArgs>;
using ApplyRequest = RequestWith<ferry_apply_args>;
using DensityRequest = RequestWith<ferry_density_args>;
using ConvolveRequest = RequestWith<ferry_convolve_args>;

// Each also tells the pass what the ranks must agree on.
TransformRequest read_request(const Plan &plan, const TransformArgs *given, double scale,
                              ferry_stream *stream, Pass &pass);
ApplyRequest read_request(const Plan &plan, const ferry_apply_args *given, double scale,
                          ferry_stream *stream, Pass &pass);
DensityRequest read_request(const Plan &plan, const ferry_density_args *given, double scale,
                            ferry_stream *stream, Pass &pass);
ConvolveRequest read_request(const Plan &plan, const ferry_convolve_args *given, double scale,
                             ferry_stream *stream, Pass &pass);

}  // namespace ferry::mpi
