#include "layers/mpi/operands.hpp"

#include "layers/mpi/checksum.hpp"

namespace ferry::mpi {
namespace {

// The layer reads and writes arrays itself, so the work that may still use them must end first.
// No such work can use pageable memory.
void wait_for_earlier_work(const Plan &plan, ferry_stream *stream,
                           const toolkit::Operands &arrays) {
  if (std::ranges::all_of(arrays, &toolkit::Location::is_pageable, &Operand::location)) return;
  int32_t before = 0;
  check(ferry_device_override(plan.device(), &before));
  const ferry_status status = ferry_stream_synchronize(stream);
  ferry_device_override(before, nullptr);
  check(status);
}

toolkit::Operands admit(const Plan &plan, ferry_stream *stream, toolkit::Operands arrays,
                        int64_t count, const char *in_place) {
  toolkit::check_operands(arrays, count, in_place);
  for (Operand &array : arrays) {
    array.is_shared = false;
    if (!array.is_empty()) array.location.type = memtype_of(array.data);
  }
  wait_for_earlier_work(plan, stream, arrays);
  return arrays;
}

}  // namespace

TransformRequest read_request(const Plan &plan, const TransformArgs *given, double scale,
                              ferry_stream *stream, Pass &pass) {
  const TransformArgs &args = *given;
  const toolkit::Shape &shape = plan.shape();
  pass.require_same({"count", args.count});
  const toolkit::Operands arrays{
      Operand::per_field("planes", args.planes,
                         shape.space.repeated(args.count, args.plane_distance),
                         toolkit::Role::read),
      Operand::per_field("coefficients", args.coefficients,
                         shape.frequency.repeated(args.count, args.coefficient_distance),
                         toolkit::Role::read)};
  return {
      {plan, plan, scale, stream, args.count, 1, admit(plan, stream, arrays, args.count, nullptr)},
      args};
}

ApplyRequest read_request(const Plan &plan, const ferry_apply_args *given, double scale,
                          ferry_stream *stream, Pass &pass) {
  const ferry_apply_args args = toolkit::read_arguments(given);
  const Plan &target = plan.output_plan(args.output_plan);
  const auto shape_of = [&](auto, auto) -> auto & { return target.shape(); };
  const auto arrays = admit(plan, stream, toolkit::describe(args, plan.shape(), shape_of).operands,
                            args.count, "equal distances");
  pass.require_same({"count", args.count});
  pass.require_same({"potential_kind", args.potential_kind});
  pass.require_same({"the number of output_plan", target.number()});
  pass.require_same({"the number of diagonals", arrays[3].is_empty() ? 0 : 1, plan.has_vectors()});
  pass.require_same(Term::real("scale", scale));
  pass.require_same(Term::real("keep", args.keep));
  return {{plan, target, scale, stream, args.count, toolkit::fields_in_band(args.potential_kind),
           arrays},
          args};
}

DensityRequest read_request(const Plan &plan, const ferry_density_args *given, double scale,
                            ferry_stream *stream, Pass &pass) {
  const ferry_density_args args = toolkit::read_arguments(given);
  const toolkit::Description description = toolkit::describe(args, plan.shape(), {});
  const auto arrays = admit(plan, stream, description.operands, args.count, nullptr);
  toolkit::check_weights(description, arrays);
  const std::span weights(args.weights, arrays[2].layout.elements());
  const bool counts = plan.has_points() || !weights.empty();
  pass.require_same({"count", args.count});
  pass.require_same({"density_kind", args.density_kind});
  pass.require_same({"the number of weights", std::ssize(weights), counts});
  pass.require_same({"the checksum of the weights", checksum(weights), counts});
  pass.require_same(Term::real("scale", scale));
  return {
      {plan, plan, scale, stream, args.count, toolkit::fields_in_band(args.density_kind), arrays},
      args};
}

ConvolveRequest read_request(const Plan &plan, const ferry_convolve_args *given, double scale,
                             ferry_stream *stream, Pass &pass) {
  const ferry_convolve_args args = toolkit::read_arguments(given);
  const auto arrays = admit(plan, stream, toolkit::describe(args, plan.shape(), {}).operands,
                            args.count, "equal distances");
  pass.require_same({"count", args.count});
  pass.require_same({"kernel_kind", args.kernel_kind, plan.has_vectors()});
  pass.require_same({"the number of partners", arrays[3].is_empty() ? 0 : 1, plan.has_points()});
  pass.require_same(Term::real("scale", scale));
  pass.require_same(Term::real("keep", args.keep));
  return {{plan, plan, scale, stream, args.count, 1, arrays}, args};
}

}  // namespace ferry::mpi
