// The pw_gpu_* entry points: each turns its arguments into a shape.
#include <ferry/cp2k.h>

#include <tuple>

#include "layers/cp2k/cache.hpp"
#include "layers/cp2k/device.hpp"
#include "toolkit/drop_in.hpp"

using namespace ferry::cp2k;
using namespace ferry::drop_in;
using ferry::toolkit::Direction;

namespace {

int64_t length(int value, const char *name) {
  if (value < 0) refuse("{} is {}. Give 0 or more.", name, value);
  return value;
}

std::array<int64_t, 3> grid(const int *npts) {
  require(npts, "npts");
  return {length(npts[0], "npts[0]"), length(npts[1], "npts[1]"), length(npts[2], "npts[2]")};
}

// The last `rank` axes of a real grid.
Shape real_shape(const int *npts, int64_t rank) {
  const std::array<int64_t, 3> n = grid(npts);
  Shape shape{.lines = 1, .rank = rank, .n = {1, 1, 1}, .kind = FERRY_FFT_REAL};
  for (int64_t axis = 0; axis < 3 - rank; ++axis) shape.lines *= n[axis];
  std::copy(n.end() - rank, n.end(), shape.n.begin());
  return shape;
}

Shape complex_shape(int64_t lines, int64_t n) {
  return {.lines = lines, .rank = 1, .n = {n, 1, 1}, .kind = FERRY_FFT_COMPLEX};
}

Shape ray_shape(const int *npts, int mmax) {
  return complex_shape(length(mmax, "mmax"), length(require(npts, "npts"), "npts[0]"));
}

// The arrays are the host's, so a transform does without a device that is lost.
int32_t activate_if_possible() {
  const int32_t device = apply_chosen_device();
  std::ignore = ferry_device_activate();
  return device;
}

void run(const Shape &shape, Direction direction, const double *input, double *output,
         std::span<const int> map = {}, double scale = 1) {
  const int32_t device = activate_if_possible();
  if (shape.lines == 0 || std::ranges::count(shape.n, 0) != 0) return;
  find_or_make(shape, device, map)->run(direction, input, output, scale);
}

void run_mapped(Shape shape, Direction direction, const double *input, double *output,
                const int *map, int ngpts, int nmaps, double scale) {
  if (length(ngpts, "ngpts") > 0) {
    require(map, "map");
    if (nmaps != 1 && nmaps != 2) refuse("nmaps is {}. Give 1, or 2 with the cells of -G.", nmaps);
  }
  shape.maps = ngpts > 0 ? nmaps : 1;
  run(shape, direction, input, output, {map, static_cast<size_t>(ngpts) * shape.maps}, scale);
}

constexpr Direction forward = Direction::forward;
constexpr Direction backward = Direction::backward;

}  // namespace

void pw_gpu_init() {
  or_abort(__func__, activate_if_possible);
}

void pw_gpu_finalize() {
  or_abort(__func__, [] {
    clear_cache();
    ferry::check(ferry_finalize());
  });
}

void pw_gpu_cfffg(const double *din, double *zout, const int *map, const int *npts, int ngpts,
                  double scale) {
  or_abort(__func__,
           [&] { run_mapped(real_shape(npts, 3), forward, din, zout, map, ngpts, 1, scale); });
}

void pw_gpu_sfffc(const double *zin, double *dout, const int *map, const int *npts, int ngpts,
                  int nmaps, double scale) {
  or_abort(__func__,
           [&] { run_mapped(real_shape(npts, 3), backward, zin, dout, map, ngpts, nmaps, scale); });
}

void pw_gpu_cff(const double *din, double *zout, const int *npts) {
  or_abort(__func__, [&] { run(real_shape(npts, 2), forward, din, zout); });
}

void pw_gpu_ffc(const double *zin, double *dout, const int *npts) {
  or_abort(__func__, [&] { run(real_shape(npts, 2), backward, zin, dout); });
}

void pw_gpu_cf(const double *din, double *zout, const int *npts) {
  or_abort(__func__, [&] { run(real_shape(npts, 1), forward, din, zout); });
}

void pw_gpu_fc(const double *zin, double *dout, const int *npts) {
  or_abort(__func__, [&] { run(real_shape(npts, 1), backward, zin, dout); });
}

void pw_gpu_f(const double *zin, double *zout, int dir, int n, int m) {
  or_abort(__func__, [&] {
    run(complex_shape(length(m, "m"), length(n, "n")), dir > 0 ? forward : backward, zin, zout);
  });
}

void pw_gpu_fg(const double *zin, double *zout, const int *map, const int *npts, int mmax,
               int ngpts, double scale) {
  or_abort(__func__,
           [&] { run_mapped(ray_shape(npts, mmax), forward, zin, zout, map, ngpts, 1, scale); });
}

void pw_gpu_sf(const double *zin, double *zout, const int *map, const int *npts, int mmax,
               int ngpts, int nmaps, double scale) {
  or_abort(__func__, [&] {
    run_mapped(ray_shape(npts, mmax), backward, zin, zout, map, ngpts, nmaps, scale);
  });
}
