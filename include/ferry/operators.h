/* Operators on a plane-wave plan: apply a potential, sum a density, convolve, and apply exact
 * exchange.
 *
 * Below, B is the plan's backward transform and F its forward one, both unscaled. The rules of pw.h
 * apply. Every grid has the plan's padding, and every array but the weights has the plan's
 * precision and may be host or device memory. The output of apply or convolve may be the input
 * itself, with equal distances. Any other overlap with an output is an error.
 *
 * A call that is refused changes nothing. A call that runs out of memory never updates a field
 * twice, and its message says so if it had updated some. Fields do not mix, so a NaN in one band
 * reaches no other band's output. A band's last bits may depend on how many the call has. */
#ifndef FERRY_OPERATORS_H
#define FERRY_OPERATORS_H

#include "pw.h"

/* What a potential, a density or a kernel holds at each point. */
enum {
  /* One real number. */
  FERRY_FACTOR_REAL = 0,
  /* One complex number. A complex potential needs a FERRY_PW_COMPLEX plan. */
  FERRY_FACTOR_COMPLEX = 1,
  /* Four real grids, for a FERRY_PW_COMPLEX plan. Fields 2b and 2b + 1 are then the up and
   * down parts of band b. A potential is (v, bx, by, bz), which means v + b.sigma. A density is
   * psi^H psi, then psi^H sigma psi for x, y and z. */
  FERRY_FACTOR_SPINOR = 2
};

/* The arguments of ferry_pw_apply. A distance counts complex values. */
typedef struct ferry_apply_args {
  size_t struct_size;      /* sizeof this struct */
  int64_t count;           /* fields, which may be 0 */
  const void *input;       /* coefficients */
  int64_t input_distance;  /* from one field's start to the next */
  void *output;            /* coefficients */
  int64_t output_distance; /* the same for the output */
  const void *potential;   /* on the plan's grid, shared by the fields */
  const void *diagonal;    /* null, or one real for each G, such as the kinetic energy */
  /* Null, or the plan of F. It is another list with the same grid, padding and precision, and its
   * grid is real if this plan's is. It cannot be combined with a diagonal. */
  ferry_pw_plan *output_plan;
  double keep;            /* the factor on the old output, which with 0 is not read */
  int32_t potential_kind; /* a FERRY_FACTOR_ constant */
  int32_t flags;          /* must be 0 */
  /* The reals from one grid of a spinor potential to the next. 0 means no gap. */
  int64_t potential_distance;
} ferry_apply_args;

/* Applies a local potential to each field, and adds a term that is diagonal in G.
 *
 *   output = keep * output + scale * F[potential * B[input]] + diagonal * input
 *
 * With `scale` = 1 / (n[0] n[1] n[2]), the middle term is the potential times the wave function. */
FERRY_API ferry_status ferry_pw_apply(ferry_pw_plan *plan, const ferry_apply_args *args,
                                      double scale, ferry_stream *stream);

/* The arguments of ferry_pw_add_density. */
typedef struct ferry_density_args {
  size_t struct_size;     /* sizeof this struct */
  int64_t count;          /* fields, which may be 0 */
  const void *input;      /* coefficients */
  int64_t input_distance; /* in complex values, from one field's start to the next */
  /* One for each band, in host memory, read before the call returns. Null means 1. */
  const double *weights;
  void *density;        /* a real grid, or four */
  int32_t density_kind; /* FERRY_FACTOR_REAL or FERRY_FACTOR_SPINOR */
  int32_t flags;        /* must be 0 */
  /* The reals from one grid of a spinor density to the next. 0 means no gap. */
  int64_t density_distance;
} ferry_density_args;

/* Adds the density of the bands to a grid.
 *
 *   density += scale * sum over b of weights[b] * |B[input_b]|^2
 *
 * The bands are added in a fixed order. One of weight 0 adds nothing, whatever it holds. */
FERRY_API ferry_status ferry_pw_add_density(ferry_pw_plan *plan, const ferry_density_args *args,
                                            double scale, ferry_stream *stream);

/* The arguments of ferry_pw_convolve. A distance counts the grid's own elements. */
typedef struct ferry_convolve_args {
  size_t struct_size;      /* sizeof this struct */
  int64_t count;           /* fields, which may be 0 */
  const void *input;       /* grids */
  int64_t input_distance;  /* from one field's start to the next */
  void *output;            /* grids */
  int64_t output_distance; /* the same for the output */
  /* One for each G, in the list's order: 4 pi / G^2 for Poisson's equation, iG for a gradient. */
  const void *kernel;
  /* Null, or one grid of the plan's type, such as the occupied orbital of exact exchange. */
  const void *partner;
  double keep;         /* the factor on the old output, which with 0 is not read */
  int32_t kernel_kind; /* FERRY_FACTOR_REAL or FERRY_FACTOR_COMPLEX */
  int32_t flags;       /* must be 0 */
} ferry_convolve_args;

/* Multiplies each grid by a kernel in reciprocal space. A G that is not in the list is dropped.
 *
 *   output = keep * output + scale * partner * B[kernel * F[conj(partner) * input]]
 *
 * A null partner means 1. The usual `scale` is 1 / (n[0] n[1] n[2]), which normalises F. */
FERRY_API ferry_status ferry_pw_convolve(ferry_pw_plan *plan, const ferry_convolve_args *args,
                                         double scale, ferry_stream *stream);

/* The arguments of ferry_pw_exchange. It takes two sets of wave functions: the bands, on which it
 * acts, and the orbitals, which define it. A set with a plan is coefficients on that plan's list,
 * and a set without is grids. A distance counts the array's own elements. */
typedef struct ferry_exchange_args {
  size_t struct_size;      /* sizeof this struct */
  int64_t count;           /* fields of the bands, which may be 0 */
  const void *input;       /* the bands */
  int64_t input_distance;  /* from one field's start to the next */
  void *output;            /* laid out as the input is */
  int64_t output_distance; /* the same for the output */
  /* Null, or the list of the input and the output. It has the same grid, padding and precision as
   * the plan of the call, and its grid is real if that plan's is. */
  ferry_pw_plan *band_plan;
  int64_t orbital_count;       /* fields of the orbitals, which may be 0 */
  const void *orbitals;        /* they may be the very array of the bands */
  int64_t orbital_distance;    /* from one field's start to the next */
  ferry_pw_plan *orbital_plan; /* null, or their list, with the rules of band_plan */
  /* One for each orbital, of either sign, in host memory, read before the call returns. Null means
   * 1. An orbital of weight 0 costs nothing and adds nothing, whatever it holds. */
  const double *weights;
  const void *kernel; /* one real for each G of the call's plan, such as 4 pi / G^2 */
  double keep;        /* the factor on the old output, which with 0 is not read */
  /* 2 for spinors. Fields 2b and 2b + 1 are then one band or orbital, and a pair's density sums
   * both. 0 means 1. */
  int32_t components;
  /* Not 0 if the orbitals are the bands themselves. Every member that names the orbitals must then
   * be 0, and `weights` has one for each band. */
  int32_t with_itself;
  int32_t flags;  /* must be 0 */
  int32_t unused; /* stands where a compiler would pad */
  /* Null, or a second output, laid out as the orbitals are. It gets the result of the same call
   * with the two sets swapped, which serves a code that shares out blocks of pairs itself. */
  void *orbital_output;
  int64_t orbital_output_distance; /* from one field's start to the next */
  const double *band_weights;      /* the bands' weights in that result; null means 1 */
} ferry_exchange_args;

/* Applies exact (Fock) exchange to each band.
 *
 *   output_i = keep * output_i + scale * F'[sum over j of
 *                weights[j] * phi_j * B[kernel * F[conj(phi_j) * psi_i]]]
 *
 * The plan's list holds the G vectors of the pair densities. With a band_plan, psi_i is the
 * backward transform of input_i by that plan, and F' is its forward one. Without, psi_i is input_i,
 * and F' does nothing. The orbitals phi_j follow orbital_plan likewise. A NaN in an orbital reaches
 * every band.
 *
 * With with_itself or an orbital_output, one round trip can serve the pairs (i, j) and (j, i). The
 * host does that where it is exact: on a real grid, or if the list has -G with each G and their
 * kernels are equal. The result is the same either way, but for rounding. */
FERRY_API ferry_status ferry_pw_exchange(ferry_pw_plan *plan, const ferry_exchange_args *args,
                                         double scale, ferry_stream *stream);

#endif
