/* A user's MPI program. X(1) of 1, 2, 4, 8 is -3 + 6i. */
#include <ferry/mpi.h>
#include <stdio.h>
#include <stdlib.h>

/* A failure reaches every rank, so each can leave by itself. */
static void check(ferry_status status) {
  if (status == FERRY_SUCCESS) return;
  fprintf(stderr, "%s\n", ferry_last_error());
  MPI_Finalize();
  exit(1);
}

int main(void) {
  int rank = 0;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const double grid[4] = {1, 2, 4, 8};
  const int32_t miller[3] = {0, 0, 1};
  const ferry_pw_desc whole = {
      .struct_size = sizeof whole, .n = {1, 1, 4}, .count = 1, .miller = miller};
  double coefficients[2] = {0, 0};

  ferry_mpi_desc mine = {.struct_size = sizeof mine, .n = {1, 1, 4}, .kind = FERRY_PW_REAL};
  int32_t owner = 0;
  check(ferry_mpi_share(&whole, 1, MPI_COMM_WORLD, &mine.first_plane, &mine.plane_count, &owner));
  mine.miller = miller;
  mine.count = owner == rank ? 1 : 0;

  ferry_mpi_plan *plan = NULL;
  check(ferry_mpi_plan_create(&mine, MPI_COMM_WORLD, &plan));
  check(ferry_mpi_forward(plan, grid + mine.first_plane, coefficients, 1, NULL));
  ferry_mpi_plan_destroy(plan);

  MPI_Finalize();
  return owner != rank || (coefficients[0] == -3 && coefficients[1] == 6) ? 0 : 1;
}
