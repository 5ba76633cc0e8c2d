/* A user's C program that passes the operators' structs. Its plan is in single
 * precision, on a padded grid of four points, and has the one wave exp(2 pi i z / 4). */
#include <ferry/ferry.h>
#include <stdio.h>
#include <stdlib.h>

static void check(ferry_status status) {
  if (status == FERRY_SUCCESS) return;
  fprintf(stderr, "%s\n", ferry_last_error());
  exit(1);
}

static void expect(float value, float expected, const char *what) {
  if (!((value - expected) * (value - expected) < 1e-10F))
    check(ferry_set_last_error(FERRY_FAILURE, what));
}

int main(void) {
  const int32_t miller[3] = {0, 0, 1};
  const ferry_pw_desc desc = {.struct_size = sizeof desc,
                              .n = {1, 1, 4},
                              .count = 1,
                              .miller = miller,
                              .kind = FERRY_PW_COMPLEX,
                              .flags = FERRY_SINGLE,
                              .padded_n = {2, 1}};
  ferry_pw_plan *plan = NULL;
  check(ferry_pw_plan_create(&desc, &plan));

  /* One wave sees the potential's sum. */
  const float wave[2] = {1, 2};
  const float potential[8] = {1, 99, 2, 99, 4, 99, 8, 99};
  float applied[2] = {0, 0};
  const ferry_apply_args apply = {.struct_size = sizeof apply,
                                  .count = 1,
                                  .input = wave,
                                  .output = applied,
                                  .potential = potential};
  check(ferry_pw_apply(plan, &apply, 1, NULL));
  expect(applied[1], 30, "the applied potential is wrong");

  float rho[8] = {0};
  const ferry_density_args density = {
      .struct_size = sizeof density, .count = 1, .input = wave, .density = rho};
  check(ferry_pw_add_density(plan, &density, 1, NULL));
  expect(rho[6], 5, "the density is wrong");

  /* A spike at z = 0 leaves the kernel times the wave, which is i at z = 1. */
  const float kernel = 3;
  float grid[16] = {1};
  const ferry_convolve_args convolve = {
      .struct_size = sizeof convolve, .count = 1, .input = grid, .output = grid, .kernel = &kernel};
  check(ferry_pw_convolve(plan, &convolve, 1, NULL));
  expect(grid[5], 3, "the convolution is wrong");

  const ferry_pointwise_args product = {.struct_size = sizeof product,
                                        .n = {8, 1, 1},
                                        .count = 1,
                                        .input = rho,
                                        .output = rho,
                                        .factor = potential,
                                        .operation = FERRY_TIMES_REAL,
                                        .flags = FERRY_SINGLE};
  check(ferry_pointwise(&product, 1, NULL));
  expect(rho[6], 40, "the product is wrong");

  ferry_pw_plan_destroy(plan);
  return 0;
}
