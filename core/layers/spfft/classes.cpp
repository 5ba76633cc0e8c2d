#include "layers/spfft/classes.hpp"

#include <climits>

#include "layers/spfft/errors.hpp"

using namespace ferry::spfft;

namespace spfft {
namespace {

template <class T>
T &held(const std::shared_ptr<T> &pointer) {
  if (!pointer) fail(SPFFT_INVALID_HANDLE_ERROR, "this object was moved from. Use the new one.");
  return *pointer;
}

// ferry's calls return complete, so the transforms run in turn.
template <class Run, class... Arrays>
void run_each(int count, Transform *transforms, const Run &run, const Arrays *...arrays) {
  if (count <= 0) return;
  require(transforms, "transforms");
  (require(arrays, "an array of arguments"), ...);
  for (int t = 0; t < count; ++t) {
    for (int earlier = 0; earlier < t; ++earlier) {
      if (&transforms[t].plan().workspace() != &transforms[earlier].plan().workspace()) continue;
      refuse("transforms {} and {} share a grid. Give each its own, as clone does.", earlier, t);
    }
  }
  for (int t = 0; t < count; ++t) run(transforms[t], arrays[t]...);
}

constexpr auto run_forward = [](Transform &each, auto... arguments) { each.forward(arguments...); };
constexpr auto run_backward = [](Transform &each, auto... arguments) {
  each.backward(arguments...);
};

}  // namespace

Grid::Grid(const Dims &n, int columns, int planes, Unit units, int threads,
           std::unique_ptr<Ranks> ranks, SpfftExchangeType exchange)
    : workspace_(std::make_shared<Workspace>(
          Limits{std::is_same_v<Real, float>, n, columns, planes, units, threads, exchange},
          std::move(ranks))) {}

Grid::Grid(int x, int y, int z, int columns, Unit units, int threads)
    : Grid({x, y, z}, columns, z, units, threads, alone(), SPFFT_EXCH_DEFAULT) {}

Grid::Grid(int x, int y, int z, int columns, int planes, Unit units, int threads,
           ompi_communicator_t *comm, SpfftExchangeType exchange)
    : Grid({x, y, z}, columns, planes, units, threads, mpi().join(reinterpret_cast<Comm>(comm)),
           exchange) {}

Grid::Grid(int x, int y, int z, int columns, int planes, Unit units, int threads,
           MPI_ABI_Comm *comm, SpfftExchangeType exchange)
    : Grid({x, y, z}, columns, planes, units, threads, mpi().join(mpi().from_standard_abi(comm)),
           exchange) {}

Grid::Grid(int x, int y, int z, int columns, int planes, Unit units, int threads, int comm,
           SpfftExchangeType exchange)
    : Grid({x, y, z}, columns, planes, units, threads, mpi().join(comm), exchange) {}

Grid::Grid(const Grid &other) : workspace_(other.workspace().duplicate()) {}

Grid &Grid::operator=(const Grid &other) {
  if (this != &other) workspace_ = other.workspace().duplicate();
  return *this;
}

Transform Grid::create_transform(Unit unit, SpfftTransformType type, int x, int y, int z,
                                 int planes, int count, SpfftIndexFormatType format,
                                 const int *indices) const {
  held(workspace_);
  const Request request{unit, type, {x, y, z}, planes, count, format};
  return Transform(std::make_shared<TransformState>(workspace_, request, indices));
}

Transform::Transform(std::shared_ptr<TransformState> plan) : plan_(std::move(plan)) {}

Transform::Transform(int threads, std::unique_ptr<Ranks> ranks, SpfftExchangeType exchange,
                     const Request &request, const int *indices) {
  const auto &[unit, type, n, planes, count, format] = request;
  if (ranks->size() == 1 && n[2] > 0) require_all_planes(planes, n[2]);
  *this = Grid(n, INT_MAX, planes, unit, threads, std::move(ranks), exchange)
              .create_transform(unit, type, n[0], n[1], n[2], planes, count, format, indices);
}

Transform::Transform(int threads, Unit unit, SpfftTransformType type, int x, int y, int z,
                     int count, SpfftIndexFormatType format, const int *indices)
    : Transform(threads, alone(), SPFFT_EXCH_DEFAULT, {unit, type, {x, y, z}, z, count, format},
                indices) {}

Transform::Transform(int threads, ompi_communicator_t *comm, SpfftExchangeType exchange, Unit unit,
                     SpfftTransformType type, int x, int y, int z, int planes, int count,
                     SpfftIndexFormatType format, const int *indices)
    : Transform(threads, mpi().join(reinterpret_cast<Comm>(comm)), exchange,
                {unit, type, {x, y, z}, planes, count, format}, indices) {}

Transform::Transform(int threads, MPI_ABI_Comm *comm, SpfftExchangeType exchange, Unit unit,
                     SpfftTransformType type, int x, int y, int z, int planes, int count,
                     SpfftIndexFormatType format, const int *indices)
    : Transform(threads, mpi().join(mpi().from_standard_abi(comm)), exchange,
                {unit, type, {x, y, z}, planes, count, format}, indices) {}

Transform::Transform(int threads, int comm, SpfftExchangeType exchange, Unit unit,
                     SpfftTransformType type, int x, int y, int z, int planes, int count,
                     SpfftIndexFormatType format, const int *indices)
    : Transform(threads, mpi().join(comm), exchange, {unit, type, {x, y, z}, planes, count, format},
                indices) {}

// SpFFT's signatures fix which of these are const.
// NOLINTBEGIN(readability-make-member-function-const)
// clang-format off
const Workspace &Grid::workspace() const { return held(workspace_); }
int Grid::max_dim_x() const { return workspace().limits().n[0]; }
int Grid::max_dim_y() const { return workspace().limits().n[1]; }
int Grid::max_dim_z() const { return workspace().limits().n[2]; }
int Grid::max_num_local_z_columns() const { return workspace().limits().columns; }
int Grid::max_local_z_length() const { return workspace().limits().planes; }
Unit Grid::processing_unit() const { return workspace().limits().units; }
int Grid::device_id() const { return workspace().device(); }
int Grid::num_threads() const { return workspace().limits().threads; }
Comm Grid::communicator() const { return workspace().ranks().comm(); }

TransformState &Transform::plan() const { return held(plan_); }
Transform Transform::clone() const { return Transform(plan().clone()); }
SpfftTransformType Transform::type() const { return plan().request().type; }
int Transform::dim_x() const { return plan().request().n[0]; }
int Transform::dim_y() const { return plan().request().n[1]; }
int Transform::dim_z() const { return plan().request().n[2]; }
int Transform::local_z_length() const { return plan().request().planes; }
int Transform::local_z_offset() const { return plan().first_plane(); }
int Transform::local_slice_size() const { return plan().slab_points(); }
long long Transform::global_size() const { return plan().points(); }
int Transform::num_local_elements() const { return plan().request().count; }
long long Transform::num_global_elements() const { return plan().total_count(); }
Unit Transform::processing_unit() const { return plan().request().unit; }
int Transform::device_id() const { return plan().workspace().device(); }
int Transform::num_threads() const { return plan().workspace().limits().threads; }
Comm Transform::communicator() const { return plan().workspace().ranks().comm(); }
SpfftExecType Transform::execution_mode() const { return plan().mode; }
void Transform::set_execution_mode(SpfftExecType mode) { plan().mode = mode; }
// clang-format on

Real *Transform::space_domain_data(Unit location) {
  return static_cast<Real *>(plan().buffer(location));
}

void Transform::forward(Unit location, Real *output, SpfftScalingType scaling) {
  forward(space_domain_data(location), output, scaling);
}

void Transform::forward(const Real *input, Real *output, SpfftScalingType scaling) {
  plan().forward(input, output, scaling);
}

void Transform::backward(const Real *input, Unit location) {
  backward(input, space_domain_data(location));
}

void Transform::backward(const Real *input, Real *output) {
  plan().backward(input, output);
}
// NOLINTEND(readability-make-member-function-const)

void multi_transform_forward(int count, Transform *transforms, const Unit *locations,
                             Real *const *outputs, const SpfftScalingType *scalings) {
  run_each(count, transforms, run_forward, locations, outputs, scalings);
}

void multi_transform_forward(int count, Transform *transforms, const Real *const *inputs,
                             Real *const *outputs, const SpfftScalingType *scalings) {
  run_each(count, transforms, run_forward, inputs, outputs, scalings);
}

void multi_transform_backward(int count, Transform *transforms, const Real *const *inputs,
                              const Unit *locations) {
  run_each(count, transforms, run_backward, inputs, locations);
}

void multi_transform_backward(int count, Transform *transforms, const Real *const *inputs,
                              Real *const *outputs) {
  run_each(count, transforms, run_backward, inputs, outputs);
}

}  // namespace spfft
