/* Uses OpenMP, and forks. Only the child then loads the libferry that the argument names. */
#include <dlfcn.h>
#include <ferry/ferry.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 48 };
static double values[2 * N * N * N] = {1};

static int transform(const char *file) {
  void *const library = dlopen(file, RTLD_NOW);
  ferry_status (*create)(const ferry_fft_desc *, ferry_fft_plan **) = NULL;
  ferry_status (*forward)(ferry_fft_plan *, const void *, void *, ferry_stream *) = NULL;
  const ferry_fft_desc desc = {.struct_size = sizeof desc, .rank = 3, .n = {N, N, N}};
  ferry_fft_plan *plan = NULL;
  if (library == NULL) return 2;
  *(void **)&create = dlsym(library, "ferry_fft_plan_create");
  *(void **)&forward = dlsym(library, "ferry_fft_forward");
  return create(&desc, &plan) != 0 || forward(plan, values, values, NULL) != 0 || values[2] != 1;
}

int main(int argc, char **argv) {
  int threads = 0;
  int status = -1;
#pragma omp parallel reduction(+ : threads)
  ++threads;
  if (argc != 2 || threads < 2) return 2;
  if (fork() == 0) {
    alarm(30);
    _exit(transform(argv[1]));
  }
  wait(&status);
  return status != 0;
}
