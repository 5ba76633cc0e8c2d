/* A user's C program. It passes every public struct, so it also serves as the client that is
 * compiled against the frozen headers. Each transform is of 1, 2, 4, 8, whose X(1) is -3 + 6i. */
#include <ferry/ferry.h>
#include <stdio.h>
#include <stdlib.h>

static const double line[4] = {1, 2, 4, 8};

static void check(ferry_status status) {
  if (status == FERRY_SUCCESS) return;
  fprintf(stderr, "%s\n", ferry_last_error());
  exit(1);
}

static void expect(int holds, const char *what) {
  if (!holds) check(ferry_set_last_error(FERRY_FAILURE, what));
}

static void expect_first_harmonic(const double *value, const char *what) {
  const double re = value[0] + 3;
  const double im = value[1] - 6;
  expect(re * re + im * im < 1e-28, what);
}

static void plane_waves(void) {
  const int32_t miller[3] = {0, 0, 1};
  const ferry_pw_desc desc = {.struct_size = sizeof desc,
                              .n = {1, 1, 4},
                              .count = 1,
                              .miller = miller,
                              .kind = FERRY_PW_REAL_HALF};
  const ferry_plane_desc planes = {
      .struct_size = sizeof planes, .n = {1, 1}, .stick_count = 1, .sticks = miller};
  const ferry_stick_desc sticks = {sizeof sticks, {1, 1, 4},     1, miller, 1,
                                   miller,        FERRY_PW_REAL, 0};
  ferry_pw_plan *plan = NULL;
  ferry_plane_plan *plane_plan = NULL;
  ferry_stick_plan *stick_plan = NULL;
  double stick[8];
  double results[2][2] = {{0}};
  check(ferry_pw_plan_create(&desc, &plan));
  check(ferry_plane_plan_create(&planes, &plane_plan));
  check(ferry_stick_plan_create(&sticks, &stick_plan));
  check(ferry_pw_forward(plan, line, results[0], 1, NULL));
  check(ferry_plane_forward(plane_plan, 4, line, stick, NULL));
  check(ferry_stick_forward(stick_plan, stick, results[1], 1, NULL));
  expect_first_harmonic(results[0], "the plane-wave transform is wrong");
  expect_first_harmonic(results[1], "its two halves are wrong");
  ferry_pw_plan_destroy(plan);
  ferry_plane_plan_destroy(plane_plan);
  ferry_stick_plan_destroy(stick_plan);
}

static void primitives(void) {
  const int64_t cell = 1;
  const ferry_fft_desc desc = {sizeof desc, 1, {4}, {0}, {0}, FERRY_FFT_REAL, 0};
  const ferry_map_desc map = {sizeof map, 4, 1, &cell, NULL, 0};
  const ferry_partial_desc partial = {sizeof partial, 1, 1, {4}, &map, FERRY_FFT_REAL, 0};
  ferry_fft_plan *plan = NULL;
  ferry_partial_plan *partial_plan = NULL;
  double results[4][2] = {{0}};
  check(ferry_fft_plan_create(&desc, &plan));
  check(ferry_partial_plan_create(&partial, &partial_plan));
  check(ferry_fft_forward(plan, line, results, NULL));
  check(ferry_partial_forward(partial_plan, line, results[3], 1, NULL));
  expect_first_harmonic(results[1], "the FFT is wrong");
  expect_first_harmonic(results[3], "the partial transform is wrong");
  ferry_fft_plan_destroy(plan);
  ferry_partial_plan_destroy(partial_plan);
}

static void memory(void) {
  ferry_mirror *mirror = NULL;
  ferry_mirror_info info = {.struct_size = sizeof info};
  ferry_pool_stats stats = {.struct_size = sizeof stats};
  ferry_device_info device = {.struct_size = sizeof device};
  check(ferry_mirror_create(1000, &mirror));
  check(ferry_mirror_resize(mirror, 10));
  check(ferry_mirror_describe(mirror, &info));
  check(ferry_memcpy(info.device, line, 10, NULL));
  expect(info.bytes == 10 && info.capacity >= 1000, "the mirror's sizes are wrong");
  ferry_mirror_destroy(mirror);
  check(ferry_pool_stats_get(FERRY_MEMORY_PINNED, &stats));
  expect(stats.in_use == 0 && stats.peak <= stats.held, "the pool's figures are wrong");
  check(ferry_device_describe(&device));
  expect(device.free_bytes <= device.total_bytes && device.name[0] != 0, "the device is wrong");
}

int main(void) {
  plane_waves();
  primitives();
  memory();
  return 0;
}
