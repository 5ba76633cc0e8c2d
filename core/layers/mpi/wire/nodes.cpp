#include "layers/mpi/wire/nodes.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>

namespace ferry::mpi {
namespace {

bool on_any_rank(bool fact, MPI_Comm comm) {
  int any = fact ? 1 : 0;
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, &any, 1, MPI_INT, MPI_LOR, comm), "MPI_Allreduce");
  return any != 0;
}

// MPI keeps its windows there, and may hang if one does not fit. Its own buffers, which grow as
// they are used, get the other half.
bool has_room_for(int64_t bytes) {
  struct statvfs space{};
  return statvfs("/dev/shm", &space) == 0 &&
         static_cast<uint64_t>(bytes) <= space.f_bavail * space.f_frsize / 2;
}

// Open MPI leaves the others waiting for a rank that cannot map the window, as under `ulimit -v`.
bool has_addresses_for(int64_t bytes) {
  const size_t with_mpis_own = bytes + (size_t{16} << 20);
  void *const range = mmap(nullptr, with_mpis_own, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return range != MAP_FAILED && munmap(range, with_mpis_own) == 0;
}

// Another process may have taken the room since. Where a store to a page that cannot be backed
// raises SIGBUS, a system call only fails.
bool touch(std::byte *from, const std::byte *end) {
  const int zeros = open("/dev/zero", O_RDONLY | O_CLOEXEC);
  for (ssize_t done = 0; from < end && (done = read(zeros, from, end - from)) > 0;) from += done;
  close(zeros);
  return from == end;
}

}  // namespace

Nodes::~Nodes() {
  if (node_ != MPI_COMM_NULL && is_running()) MPI_Comm_free(&node_);
}

void Nodes::find(MPI_Comm comm) {
  all_ = comm;
  MPI_Comm_rank(comm, &own_.node);
  check_mpi(MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, own_.node, MPI_INFO_NULL, &node_),
            "MPI_Comm_split_type");
  MPI_Comm_rank(node_, &own_.place);
  MPI_Comm_size(node_, &own_.ranks);
  check_mpi(MPI_Bcast(&own_.node, 1, MPI_INT, 0, node_), "MPI_Bcast");
  check_mpi(MPI_Allgather(&own_, sizeof own_, MPI_BYTE, seats_.data(), sizeof own_, MPI_BYTE, comm),
            "MPI_Allgather");
  // MPI counts the values of an array, of 4 bytes at least, to 2^31.
  if (std::ranges::max(seats_, {}, &Seat::ranks).ranks > 1) refused_ = int64_t{1} << 33;
}

// A place with its bits reversed: 0, then the middle of the node, then its quarters.
std::vector<uint32_t> Nodes::turns() const {
  std::vector<uint32_t> turns(seats_.size());
  for (size_t rank = 0; rank < turns.size(); ++rank) {
    uint32_t weight = 1U << 31;
    for (int bits = seats_[rank].place; bits != 0; bits /= 2, weight /= 2)
      turns[rank] += (bits % 2) * weight;
  }
  return turns;
}

// Each rank touches a part, so that the pages spread over the node's sockets.
void Nodes::grow(int64_t bytes) {
  release();
  const int64_t untried = std::exchange(refused_, bytes);
  if (on_any_rank(!has_room_for(bytes) || !has_addresses_for(bytes), all_)) return;
  MPI_Win made = MPI_WIN_NULL;
  void *const base = static_cast<void *>(&memory_);
  bool has_failed = MPI_Win_allocate_shared(own_.place == 0 ? bytes : 0, 1, MPI_INFO_NULL, node_,
                                            base, &made) != MPI_SUCCESS;
  // A window that only some of a node's ranks have cannot be freed.
  has_failed = on_any_rank(has_failed, node_);
  if (!has_failed) {
    window_ = made;
    MPI_Win_set_errhandler(window_, MPI_ERRORS_RETURN);
    MPI_Aint size = 0;
    int unit = 0;
    const auto edge = [&](int64_t place) { return memory_ + (bytes * place / own_.ranks); };
    has_failed = MPI_Win_lock_all(MPI_MODE_NOCHECK, window_) != MPI_SUCCESS ||
                 MPI_Win_shared_query(window_, 0, &size, &unit, base) != MPI_SUCCESS ||
                 !touch(edge(own_.place), edge(own_.place + 1));
  }
  if (on_any_rank(has_failed, all_)) {
    release();
    return;
  }
  capacity_ = bytes;
  refused_ = untried;
}

void Nodes::release() noexcept {
  if (window_ != MPI_WIN_NULL && is_running()) {
    MPI_Win_unlock_all(window_);
    MPI_Win_free(&window_);
  }
  window_ = MPI_WIN_NULL;
  memory_ = nullptr;
  capacity_ = 0;
}

void Nodes::close() noexcept {
  release();
  refused_ = 0;
}

void Nodes::meet(Fault &fault) const {
  const Range range("ferry_mpi wait");
  int has_failed = fault.status != FERRY_SUCCESS ? 1 : 0;
  MPI_Win_sync(window_);
  const int code = MPI_Allreduce(MPI_IN_PLACE, &has_failed, 1, MPI_INT, MPI_LOR, node_);
  MPI_Win_sync(window_);
  fault.attempt([&] { check_mpi(code, "MPI_Allreduce"); });
  if (has_failed == 0 || fault.status != FERRY_SUCCESS) return;
  fault.record(FERRY_FAILURE, "another rank on this node has failed.");
  fault.origin = Fault::echo;
}

}  // namespace ferry::mpi
