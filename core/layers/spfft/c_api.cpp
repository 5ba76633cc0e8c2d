// SpFFT's C interface, and the entry points of its Fortran module. A handle points to an object of
// the C++ interface, as SpFFT's does.
#include <cstdio>

#include "layers/spfft/classes.hpp"
#include "layers/spfft/errors.hpp"

#ifdef FERRY_SPFFT_SINGLE
#define ENTRY(name) FERRY_API SpfftError spfft_float_##name
#else
#define ENTRY(name) FERRY_API SpfftError spfft_##name
#endif

using namespace ferry::spfft;
using ::spfft::Grid;
using ::spfft::Real;
using ::spfft::Transform;
using ::spfft::Unit;

namespace {

// The caller knows nothing of ferry_last_error, so the message is printed too.
template <class Body>
SpfftError guarded(const char *call, const Body &body) noexcept {
  try {
    body();
    return SPFFT_SUCCESS;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "%s: %s\n", call, error.what());
    ferry_set_last_error(FERRY_FAILURE, error.what());
    return code_of(error);
  }
}

template <class T>
T &object(T *handle) {
  if (handle == nullptr) fail(SPFFT_INVALID_HANDLE_ERROR, "the handle is null. Create one first.");
  return *handle;
}

template <class T, class Make>
SpfftError answer(const char *call, T *result, const Make &make) {
  return guarded(call, [&] {
    require(result, "the pointer to the result");
    *result = make();
  });
}

template <class... Arguments>
SpfftError run_many(const char *call, void (*run)(int, Transform *, Arguments...), int count,
                    Transform **handles, Arguments... arguments) {
  return guarded(call, [&] {
    std::vector<Transform> transforms;
    for (int t = 0; t < count; ++t) transforms.push_back(object(require(handles, "transforms")[t]));
    run(count, transforms.data(), arguments...);
  });
}

}  // namespace

ENTRY(grid_create)(Grid **grid, int x, int y, int z, int columns, Unit units, int threads) {
  return answer(__func__, grid, [&] { return new Grid(x, y, z, columns, units, threads); });
}

ENTRY(grid_create_distributed)(Grid **grid, int x, int y, int z, int columns, int planes,
                               Unit units, int threads, Comm comm, SpfftExchangeType exchange) {
  return answer(__func__, grid, [&] {
    return new Grid({x, y, z}, columns, planes, units, threads, mpi().join(comm), exchange);
  });
}

ENTRY(grid_create_distributed_fortran)(Grid **grid, int x, int y, int z, int columns, int planes,
                                       Unit units, int threads, int comm,
                                       SpfftExchangeType exchange) {
  return answer(__func__, grid, [&] {
    return new Grid({x, y, z}, columns, planes, units, threads,
                    mpi().join(mpi().from_fortran(comm)), exchange);
  });
}

ENTRY(transform_create)(Transform **transform, Grid *grid, Unit unit, SpfftTransformType type,
                        int x, int y, int z, int planes, int count, SpfftIndexFormatType format,
                        const int *indices) {
  return answer(__func__, transform, [&] {
    return new Transform(
        object(grid).create_transform(unit, type, x, y, z, planes, count, format, indices));
  });
}

ENTRY(transform_create_independent)(Transform **transform, int threads, Unit unit,
                                    SpfftTransformType type, int x, int y, int z, int count,
                                    SpfftIndexFormatType format, const int *indices) {
  return answer(__func__, transform, [&] {
    return new Transform(threads, unit, type, x, y, z, count, format, indices);
  });
}

ENTRY(transform_create_independent_distributed)(Transform **transform, int threads, Comm comm,
                                                SpfftExchangeType exchange, Unit unit,
                                                SpfftTransformType type, int x, int y, int z,
                                                int planes, int count, SpfftIndexFormatType format,
                                                const int *indices) {
  return answer(__func__, transform, [&] {
    return new Transform(threads, mpi().join(comm), exchange,
                         {unit, type, {x, y, z}, planes, count, format}, indices);
  });
}

ENTRY(transform_create_independent_distributed_fortran)(Transform **transform, int threads,
                                                        int comm, SpfftExchangeType exchange,
                                                        Unit unit, SpfftTransformType type, int x,
                                                        int y, int z, int planes, int count,
                                                        SpfftIndexFormatType format,
                                                        const int *indices) {
  return answer(__func__, transform, [&] {
    return new Transform(threads, mpi().join(mpi().from_fortran(comm)), exchange,
                         {unit, type, {x, y, z}, planes, count, format}, indices);
  });
}

ENTRY(transform_clone)(Transform *transform, Transform **clone) {
  return answer(__func__, clone, [&] { return new Transform(object(transform).clone()); });
}

ENTRY(transform_get_space_domain)(Transform *transform, Unit location, Real **data) {
  return answer(__func__, data, [&] { return object(transform).space_domain_data(location); });
}

ENTRY(transform_set_execution_mode)(Transform *transform, SpfftExecType mode) {
  return guarded(__func__, [&] { object(transform).set_execution_mode(mode); });
}

ENTRY(transform_forward)(Transform *transform, Unit location, Real *output,
                         SpfftScalingType scaling) {
  return guarded(__func__, [&] { object(transform).forward(location, output, scaling); });
}

ENTRY(transform_forward_ptr)(Transform *transform, const Real *input, Real *output,
                             SpfftScalingType scaling) {
  return guarded(__func__, [&] { object(transform).forward(input, output, scaling); });
}

ENTRY(transform_backward)(Transform *transform, const Real *input, Unit location) {
  return guarded(__func__, [&] { object(transform).backward(input, location); });
}

ENTRY(transform_backward_ptr)(Transform *transform, const Real *input, Real *output) {
  return guarded(__func__, [&] { object(transform).backward(input, output); });
}

ENTRY(multi_transform_forward)(int count, Transform **transforms, const Unit *locations,
                               Real *const *outputs, const SpfftScalingType *scalings) {
  return run_many(__func__, ::spfft::multi_transform_forward, count, transforms, locations, outputs,
                  scalings);
}

ENTRY(multi_transform_forward_ptr)(int count, Transform **transforms, const Real *const *inputs,
                                   Real *const *outputs, const SpfftScalingType *scalings) {
  return run_many(__func__, ::spfft::multi_transform_forward, count, transforms, inputs, outputs,
                  scalings);
}

ENTRY(multi_transform_backward)(int count, Transform **transforms, const Real *const *inputs,
                                const Unit *locations) {
  return run_many(__func__, ::spfft::multi_transform_backward, count, transforms, inputs,
                  locations);
}

ENTRY(multi_transform_backward_ptr)(int count, Transform **transforms, const Real *const *inputs,
                                    Real *const *outputs) {
  return run_many(__func__, ::spfft::multi_transform_backward, count, transforms, inputs, outputs);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define GETTER(kind, Class, method, Result)                                   \
  ENTRY(kind##_##method)(Class * handle, Result * result) {                   \
    return answer(__func__, result, [&] { return object(handle).method(); }); \
  }

#define COMMON_CALLS(kind, Class)                                      \
  GETTER(kind, Class, device_id, int)                                  \
  GETTER(kind, Class, num_threads, int)                                \
  ENTRY(kind##_destroy)(Class * handle) {                              \
    return guarded(__func__, [&] { delete &object(handle); });         \
  }                                                                    \
  ENTRY(kind##_communicator)(Class * handle, void *result) {           \
    return guarded(__func__, [&] {                                     \
      const Comm comm = object(handle).communicator();                 \
      mpi().store(comm, require(result, "the pointer to the result")); \
    });                                                                \
  }                                                                    \
  ENTRY(kind##_communicator_fortran)(Class * handle, int *result) {    \
    return answer(__func__, result, [&] {                              \
      const Comm comm = object(handle).communicator();                 \
      return mpi().to_fortran(comm);                                   \
    });                                                                \
  }
// NOLINTEND(bugprone-macro-parentheses)

COMMON_CALLS(grid, Grid)
GETTER(grid, Grid, max_dim_x, int)
GETTER(grid, Grid, max_dim_y, int)
GETTER(grid, Grid, max_dim_z, int)
GETTER(grid, Grid, max_num_local_z_columns, int)
GETTER(grid, Grid, max_local_z_length, int)
GETTER(grid, Grid, processing_unit, Unit)

COMMON_CALLS(transform, Transform)
GETTER(transform, Transform, dim_x, int)
GETTER(transform, Transform, dim_y, int)
GETTER(transform, Transform, dim_z, int)
GETTER(transform, Transform, local_z_length, int)
GETTER(transform, Transform, local_z_offset, int)
GETTER(transform, Transform, local_slice_size, int)
GETTER(transform, Transform, global_size, long long)
GETTER(transform, Transform, num_local_elements, int)
GETTER(transform, Transform, num_global_elements, long long)
GETTER(transform, Transform, execution_mode, SpfftExecType)
