// The plugin's own kernels, in OpenCL C. They are built once for each precision, with REAL defined
// as float or double.
//
// Complex values are pairs of reals, moved by vload2 and vstore2, which need only the alignment of
// one real. Strides and distances count reals. Index 0 is the item, and index 1 the field. Scales
// arrive as doubles in both precisions.
#pragma once

namespace ferry::opencl {

inline constexpr const char *common_source = R"(
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef REAL real;
typedef REAL2 real2;

real2 conjugate(real2 value) { return (real2)(value.x, -value.y); }
real2 real_part(real2 value) { return (real2)(value.x, (real)0); }
long offset(long4 at, long4 strides) { at *= strides; return at.x + at.y + at.z + at.w; }

// The point (x, y, z, field) that this work item has, on a grid of n.x by n.y by any depth.
long4 position(long4 n) {
  const long item = get_global_id(0);
  const long line = item / n.x;
  return (long4)(item - line * n.x, line % n.y, line / n.y, (long)get_global_id(1));
}
)";

inline constexpr const char *restride_source = R"(
// to(x, y, z, field) = from(x, y, z, field), where n.w is the reals in an element. With real_length
// set, `from` is half the spectrum of that many reals along x, and on a plane that is its own
// mirror  to(x, y, z) = (from(x, y, z) + conj from(x, -y, -z)) / 2.
kernel void restride(long count, global const real *from, long4 from_strides, global real *to,
                     long4 to_strides, long4 n, long real_length) {
  if (get_global_id(0) >= count) return;
  const long4 at = position(n);
  global const real *source = from + offset(at, from_strides);
  global real *sink = to + offset(at, to_strides);
  if (n.w == 1) {
    *sink = *source;
    return;
  }
  real2 value = vload2(0, source);
  if (real_length != 0 && (at.x == 0 || 2 * at.x == real_length)) {
    const long4 opposite = (long4)(at.x, (n.y - at.y) % n.y, (n.z - at.z) % n.z, at.w);
    global const real *mirror = from + offset(opposite, from_strides);
    value = mirror == source ? real_part(value) : (value + conjugate(vload2(0, mirror))) / 2;
  }
  vstore2(value, 0, sink);
}
)";

inline constexpr const char *map_source = R"(
kernel void clear(long count, global real *box, long box_distance) {
  const long cell = get_global_id(0);
  if (cell < count) vstore2((real2)(0), cell, box + get_global_id(1) * box_distance);
}

// The next two do what ferry/map.h defines. `mirror` may be null.
kernel void gather(long count, global const long *index, global const long *mirror,
                   global const real *box, long box_distance, global real *list,
                   long list_distance, double scale) {
  const long g = get_global_id(0);
  if (g >= count) return;
  box += get_global_id(1) * box_distance;
  const real2 value = index[g] >= 0 ? vload2(index[g], box) : conjugate(vload2(mirror[g], box));
  vstore2((real)scale * value, g, list + get_global_id(1) * list_distance);
}

// No two entries share an index, nor a mirror. So a pass that writes the indices, and then one that
// adds to the mirrors, has no race.
kernel void scatter(long count, global const long *index, global const long *mirror,
                    global const real *list, long list_distance, global real *box,
                    long box_distance, double scale, double weight, long to_mirrors) {
  const long g = get_global_id(0);
  if (g >= count) return;
  const long cell = to_mirrors ? mirror[g] : index[g];
  if (cell < 0) return;
  box += get_global_id(1) * box_distance;
  const real2 value = (real)scale * vload2(g, list + get_global_id(1) * list_distance);
  if (mirror != 0 && mirror[g] == index[g]) {
    vstore2(real_part(value), cell, box);
  } else {
    const real2 share = (real)weight * value;
    vstore2(to_mirrors ? vload2(cell, box) + conjugate(share) : share, cell, box);
  }
}
)";

// The operations of ferry/pointwise.h:  output = keep * output + scale * term. `strides` counts the
// elements along the three axes, and `grid` those from one part of a spinor's potential or density
// to the next. An item reads all of its input before it writes, so the output may be the input.
inline constexpr const char *pointwise_source = R"(
void put(global real *to, real term, real keep, real scale) {
  *to = keep == 0 ? scale * term : keep * *to + scale * term;
}

void put2(global real *to, real2 term, real keep, real scale) {
  put(to, term.x, keep, scale);
  put(to + 1, term.y, keep, scale);
}

real2 times(real2 a, real2 b) { return (real2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

// The term is factor * input. The widths count the reals in an element of each, and the factor's
// imaginary part is multiplied by `sign`. `factor` may be null.
kernel void multiply(long count, long4 n, long4 strides, global const real *input,
                     long input_distance, global real *output, long output_distance, double keep,
                     double scale, global const real *factor, long width, long factor_width,
                     long sign) {
  if (get_global_id(0) >= count) return;
  const long at = offset(position(n), strides);
  input += get_global_id(1) * input_distance + width * at;
  output += get_global_id(1) * output_distance + width * at;
  if (width == 1) {
    put(output, factor != 0 ? factor[at] * *input : *input, keep, scale);
    return;
  }
  real2 term = vload2(0, input);
  if (factor != 0 && factor_width == 1) term *= factor[at];
  if (factor != 0 && factor_width == 2) {
    term = times((real2)(factor[2 * at], sign * factor[2 * at + 1]), term);
  }
  put2(output, term, keep, scale);
}

// The term is (v + b.sigma) (up, down). Index 1 is the pair of fields.
kernel void multiply_spinor(long count, long4 n, long4 strides, global const real *input,
                            long input_distance, global real *output, long output_distance,
                            double keep, double scale, global const real *factor, long grid) {
  if (get_global_id(0) >= count) return;
  const long at = offset(position(n), strides);
  input += 2 * (get_global_id(1) * input_distance + at);
  output += 2 * (get_global_id(1) * output_distance + at);
  const real2 up = vload2(0, input);
  const real2 down = vload2(0, input + input_distance);
  const real v = factor[at];
  const real2 across = (real2)(factor[at + grid], factor[at + 2 * grid]);
  const real z = factor[at + 3 * grid];
  put2(output, (v + z) * up + times(conjugate(across), down), keep, scale);
  put2(output + output_distance, (v - z) * down + times(across, up), keep, scale);
}

// The term is the sum of |input|^2 over the fields. One item adds them all, so there is no race.
kernel void square(long count, long4 n, long4 strides, global const real *input,
                   long input_distance, long fields, global real *output, double keep,
                   double scale, long width) {
  if (get_global_id(0) >= count) return;
  const long at = offset(position(n), strides);
  real sum = 0;
  for (long field = 0; field < fields; ++field) {
    global const real *value = input + field * input_distance + width * at;
    sum += width == 1 ? value[0] * value[0] : value[0] * value[0] + value[1] * value[1];
  }
  put(output + at, sum, keep, scale);
}

// The four terms are the sums of psi* psi and psi* sigma psi over the pairs of fields.
kernel void square_spinor(long count, long4 n, long4 strides, global const real *input,
                          long input_distance, long fields, global real *output, double keep,
                          double scale, long grid) {
  if (get_global_id(0) >= count) return;
  const long at = offset(position(n), strides);
  real ups = 0;
  real downs = 0;
  real2 across = 0;
  for (long field = 0; field < fields; field += 2) {
    const real2 up = vload2(at, input + field * input_distance);
    const real2 down = vload2(at, input + (field + 1) * input_distance);
    ups += up.x * up.x + up.y * up.y;
    downs += down.x * down.x + down.y * down.y;
    across += times(conjugate(up), down);
  }
  put(output + at, ups + downs, keep, scale);
  put(output + at + grid, 2 * across.x, keep, scale);
  put(output + at + 2 * grid, 2 * across.y, keep, scale);
  put(output + at + 3 * grid, ups - downs, keep, scale);
}
)";

}  // namespace ferry::opencl
