// The pointwise group, from which the core composes the operators on the device.
#include "toolkit/pointwise.hpp"

#include "opencl/kernels.hpp"
#include "opencl/memory.hpp"
#include "opencl/transforms.hpp"

namespace ferry::opencl {
namespace {

void run(const ferry_pointwise_args &args, double scale, void *stream) {
  check_reach(args.input);
  check_reach(args.output);
  check_reach(args.factor);
  const toolkit::PointwiseForm form = toolkit::form_of(args.operation);
  const Launcher launch(precision_of(args), current_device().queue(stream));
  const Axes n{args.n[0], args.n[1], args.n[2], 0};
  const Axes strides{1, args.padded_n[0], args.padded_n[0] * args.padded_n[1], 0};
  const cl_long grid = strides[2] * n[2];
  const cl_long points = n[0] * n[1] * n[2];
  // The distance of a single field is never used, and so was never checked.
  const bool is_batch = args.count > 1;
  const bool is_spinor = form.band == 2;
  const cl_long from_distance = is_batch ? args.input_distance * form.input_width : 0;
  if (form.factor_width == 0) {
    launch(is_spinor ? "square_spinor" : "square", points, 1,
           {n, strides, args.input, from_distance, args.count, args.output, args.keep, scale,
            is_spinor ? grid : form.input_width});
    return;
  }
  const cl_long to_distance = is_batch ? args.output_distance * form.output_width : 0;
  if (is_spinor) {
    launch("multiply_spinor", points, args.count / 2,
           {n, strides, args.input, from_distance, args.output, to_distance, args.keep, scale,
            args.factor, grid});
    return;
  }
  const cl_long sign = args.operation == FERRY_TIMES_CONJUGATE ? -1 : 1;
  launch("multiply", points, args.count,
         {n, strides, args.input, from_distance, args.output, to_distance, args.keep, scale,
          args.factor, form.input_width, form.factor_width, sign});
}

}  // namespace

constinit const ferry_pointwise_group pointwise_group{
    .struct_size = sizeof pointwise_group,
    .context = nullptr,
    .run = [](void *, const ferry_pointwise_args *args, double scale, void *stream) {
      return answer([&] { run(*args, scale, stream); });
    }};

}  // namespace ferry::opencl
