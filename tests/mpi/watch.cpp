#include "mpi/watch.hpp"

#include <dlfcn.h>
#include <mpi.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <ferry/ferry.hpp>
#include <vector>

using ferry::test::node_of;
using ferry::test::watch;

namespace {

bool takes_failure(const char *name) {
  if (std::string_view(watch.failing) != name) return false;
  if (watch.calls_before_failure > 0) {
    --watch.calls_before_failure;
    return false;
  }
  watch.failing.clear();
  return true;
}

template <class... Args>
ferry_status pass_on(const char *name, ferry_status failure, Args... args) {
  if (takes_failure(name)) return ferry_set_last_error(failure, name);
  return reinterpret_cast<ferry_status (*)(Args...)>(dlsym(RTLD_NEXT, name))(args...);
}

bool is_on_device(const void *array) {
  ferry_memtype type = FERRY_MEMORY_HOST;
  ferry::check(ferry_memtype_of(array, &type));
  return type == FERRY_MEMORY_DEVICE;
}

// Device memory is staged message by message, as a GPU-aware MPI would. With no request it waits.
int all_to_all(const void *from, const int *from_counts, const int *from_offsets,
               MPI_Datatype from_type, void *to, const int *to_counts, const int *to_offsets,
               MPI_Datatype to_type, MPI_Comm comm, MPI_Request *request) {
  int ranks = 0;
  MPI_Comm_size(comm, &ranks);
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  int value_bytes = 0;
  MPI_Type_size(from_type, &value_bytes);
  const int64_t bytes = value_bytes;
  // A rank with no planes, or no sticks, passes one array that is empty and so in no memory.
  const bool stages = is_on_device(from) || is_on_device(to);
  ++watch.transposes;
  watch.device_transposes += stages ? 1 : 0;
  size_t span = 0;
  for (int peer = 0; peer < ranks; ++peer) {
    watch.bytes_sent += bytes * from_counts[peer];
    if (node_of != nullptr && node_of(peer) != node_of(rank))
      watch.bytes_between_nodes += bytes * from_counts[peer];
    watch.messages_sent += from_counts[peer] > 0 ? 1 : 0;
    if (stages)
      span = std::max<size_t>({span, size_t{1} + from_offsets[peer] + from_counts[peer],
                               size_t{1} + to_offsets[peer] + to_counts[peer]});
  }
  const auto copy = [&](void *sink, const void *source, const int *counts, const int *offsets) {
    for (int peer = 0; stages && peer < ranks; ++peer) {
      ferry::check(ferry_memcpy(static_cast<char *>(sink) + (bytes * offsets[peer]),
                                static_cast<const char *>(source) + (bytes * offsets[peer]),
                                bytes * counts[peer], nullptr));
    }
  };
  std::vector<ferry::Complex> sent(span);
  std::vector<ferry::Complex> received(span);
  copy(sent.data(), from, from_counts, from_offsets);
  const void *const source = stages ? sent.data() : from;
  void *const sink = stages ? received.data() : to;
  int code = request != nullptr
                 ? PMPI_Ialltoallv(source, from_counts, from_offsets, from_type, sink, to_counts,
                                   to_offsets, to_type, comm, request)
                 : PMPI_Alltoallv(source, from_counts, from_offsets, from_type, sink, to_counts,
                                  to_offsets, to_type, comm);
  if (request != nullptr && stages) code = PMPI_Wait(request, MPI_STATUS_IGNORE);
  copy(to, received.data(), to_counts, to_offsets);
  return takes_failure("MPI_Alltoallv") ? MPI_ERR_OTHER : code;
}

int64_t stopped_clock = 0;

template <class Args>
ferry_status compute_whole(const char *name, ferry_pw_plan *plan, const Args *args, double scale,
                           ferry_stream *stream) {
  watch.serial_fields += args->count;
  stopped_clock += args->count * watch.nanoseconds_for_field;
  return pass_on(name, FERRY_OUT_OF_MEMORY, plan, args, scale, stream);
}

}  // namespace

// NOLINTBEGIN(*-inconsistent-declaration-parameter-name): each MPI has its own
int MPI_Alltoallv(const void *from, const int *from_counts, const int *from_offsets,
                  MPI_Datatype from_type, void *to, const int *to_counts, const int *to_offsets,
                  MPI_Datatype to_type, MPI_Comm comm) {
  return all_to_all(from, from_counts, from_offsets, from_type, to, to_counts, to_offsets, to_type,
                    comm, nullptr);
}

int MPI_Ialltoallv(const void *from, const int *from_counts, const int *from_offsets,
                   MPI_Datatype from_type, void *to, const int *to_counts, const int *to_offsets,
                   MPI_Datatype to_type, MPI_Comm comm, MPI_Request *request) {
  return all_to_all(from, from_counts, from_offsets, from_type, to, to_counts, to_offsets, to_type,
                    comm, request);
}

int MPI_Allreduce(const void *from, void *to, int count, MPI_Datatype type, MPI_Op operation,
                  MPI_Comm comm) {
  watch.agreements += operation != MPI_LOR ? 1 : 0;
  return PMPI_Allreduce(from, to, count, type, operation, comm);
}

int MPI_Comm_split_type(MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm *node) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  return node_of != nullptr ? PMPI_Comm_split(comm, node_of(rank), key, node)
                            : PMPI_Comm_split_type(comm, type, key, info, node);
}

int MPI_Win_allocate_shared(MPI_Aint bytes, int unit, MPI_Info info, MPI_Comm comm, void *base,
                            MPI_Win *window) {
  if (takes_failure(__func__)) return MPI_ERR_NO_MEM;
  ++watch.windows;
  watch.window_bytes = bytes;
  return PMPI_Win_allocate_shared(bytes, unit, info, comm, base, window);
}

// Its failure is a window of pages that cannot be backed: those past the end of a file.
int MPI_Win_shared_query(MPI_Win window, int rank, MPI_Aint *bytes, int *unit, void *base) {
  const int code = PMPI_Win_shared_query(window, rank, bytes, unit, base);
  if (!takes_failure(__func__)) return code;
  const int empty = memfd_create("empty", 0);
  *static_cast<void **>(base) = mmap(nullptr, *bytes, PROT_READ | PROT_WRITE, MAP_SHARED, empty, 0);
  close(empty);
  return code;
}

int MPI_Win_free(MPI_Win *window) {
  --watch.windows;
  return PMPI_Win_free(window);
}

int statvfs(const char *path, struct statvfs *space) noexcept {
  static const auto usual =
      reinterpret_cast<int (*)(const char *, struct statvfs *)>(dlsym(RTLD_NEXT, "statvfs64"));
  const int code = usual(path, space);
  if (takes_failure("statvfs")) space->f_bavail = 1;
  return code;
}

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm *copy) {
  ++watch.duplicates;
  return PMPI_Comm_dup(comm, copy);
}

int MPI_Comm_free(MPI_Comm *comm) {
  ++watch.frees;
  return PMPI_Comm_free(comm);
}
// NOLINTEND(*-inconsistent-declaration-parameter-name)

std::chrono::steady_clock::time_point std::chrono::steady_clock::now() noexcept {
  timespec real{};
  clock_gettime(CLOCK_MONOTONIC, &real);
  return time_point(watch.nanoseconds_for_field != 0
                        ? nanoseconds(stopped_clock)
                        : seconds(real.tv_sec) + nanoseconds(real.tv_nsec));
}

ferry_status ferry_pw_apply(ferry_pw_plan *plan, const ferry_apply_args *args, double scale,
                            ferry_stream *stream) {
  return compute_whole(__func__, plan, args, scale, stream);
}

ferry_status ferry_pw_add_density(ferry_pw_plan *plan, const ferry_density_args *args, double scale,
                                  ferry_stream *stream) {
  return compute_whole(__func__, plan, args, scale, stream);
}

ferry_status ferry_pw_exchange(ferry_pw_plan *plan, const ferry_exchange_args *args, double scale,
                               ferry_stream *stream) {
  const int64_t band = std::max(args->components, 1);
  const int64_t bands = args->count / band;
  const int64_t pairs =
      args->with_itself != 0 ? bands * (bands + 1) / 2 : bands * args->orbital_count / band;
  watch.serial_pairs += pairs;
  stopped_clock += pairs * watch.nanoseconds_for_field;
  return pass_on(__func__, FERRY_OUT_OF_MEMORY, plan, args, scale, stream);
}

ferry_status ferry_pw_plan_create(const ferry_pw_desc *desc, ferry_pw_plan **plan) {
  watch.whole_lists += desc->count > 0 ? 1 : 0;
  return reinterpret_cast<decltype(&ferry_pw_plan_create)>(dlsym(RTLD_NEXT, __func__))(desc, plan);
}

ferry_status ferry_plane_apply(ferry_plane_plan *plan, int64_t count, const void *potential,
                               void *sticks, ferry_stream *stream) {
  watch.host_grids += is_on_device(potential) ? 0 : 1;
  return pass_on(__func__, FERRY_OUT_OF_MEMORY, plan, count, potential, sticks, stream);
}

ferry_status ferry_plane_add_density(ferry_plane_plan *plan, int64_t count, const void *sticks,
                                     void *density, double weight, ferry_stream *stream) {
  watch.host_grids += is_on_device(density) ? 0 : 1;
  return pass_on(__func__, FERRY_OUT_OF_MEMORY, plan, count, sticks, density, weight, stream);
}

ferry_status ferry_malloc_on(void **block, size_t bytes, ferry_memtype type, int32_t device) {
  watch.bytes_allocated += static_cast<int64_t>(bytes);
  return pass_on(__func__, FERRY_OUT_OF_MEMORY, block, bytes, type, device);
}

ferry_status ferry_plane_plan_create(const ferry_plane_desc *desc, ferry_plane_plan **plan) {
  return pass_on(__func__, FERRY_OUT_OF_MEMORY, desc, plan);
}

ferry_status ferry_stick_plan_create(const ferry_stick_desc *desc, ferry_stick_plan **plan) {
  return pass_on(__func__, FERRY_OUT_OF_MEMORY, desc, plan);
}

ferry_status ferry_plane_forward(ferry_plane_plan *plan, int64_t count, const void *planes,
                                 void *sticks, ferry_stream *stream) {
  watch.host_grids += is_on_device(planes) ? 0 : 1;
  return pass_on(__func__, FERRY_FAILURE, plan, count, planes, sticks, stream);
}

ferry_status ferry_plane_backward(ferry_plane_plan *plan, int64_t count, const void *sticks,
                                  void *planes, ferry_stream *stream) {
  watch.host_grids += is_on_device(planes) ? 0 : 1;
  return pass_on(__func__, FERRY_FAILURE, plan, count, sticks, planes, stream);
}

ferry_status ferry_pointwise(const ferry_pointwise_args *args, double scale, ferry_stream *stream) {
  const std::array<const void *, 3> arrays{args->input, args->output, args->factor};
  watch.uses_of_watched += std::ranges::count(arrays, watch.watched);
  return pass_on(__func__, FERRY_OUT_OF_MEMORY, args, scale, stream);
}

ferry_status ferry_stick_forward(ferry_stick_plan *plan, const void *sticks, void *coefficients,
                                 double scale, ferry_stream *stream) {
  return pass_on(__func__, FERRY_FAILURE, plan, sticks, coefficients, scale, stream);
}
