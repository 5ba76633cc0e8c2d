// MPICH over UCX spins while it waits. With more ranks than cores, each message would then cost a
// time slice, so a rank that finds nothing to do gives way.
#include <dlfcn.h>
#include <sched.h>

extern "C" [[gnu::visibility("default")]] unsigned ucp_worker_progress(void *worker) {
  static const auto progress = reinterpret_cast<unsigned (*)(void *)>(dlsym(RTLD_NEXT, __func__));
  const unsigned events = progress(worker);
  if (events == 0) sched_yield();
  return events;
}
