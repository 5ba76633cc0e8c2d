#include "mpi/exchange.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <utility>

#include "toolkit/refusal.hpp"
#include "toolkit/variables.hpp"

namespace ferry::mpi {
namespace {

constexpr int64_t value_bytes = sizeof(Complex);

// Fields share an exchange until its messages are long enough to hide their latency. More would
// only push them out of the cache.
int64_t batch_bytes(int64_t ranks) {
  return std::clamp<int64_t>(ranks << 16, int64_t{1} << 20, int64_t{256} << 20);
}

// Open MPI and MPICH have these as extensions, each in some of their releases.
bool mpi_answers_yes(const char *query) {
  const auto function = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, query));
  return function != nullptr && function() != 0;
}

bool mpi_reads(const std::string &api) {
  if (api == "cuda") return mpi_answers_yes("MPIX_Query_cuda_support");
  return api == "hip" &&
         (mpi_answers_yes("MPIX_Query_hip_support") || mpi_answers_yes("MPIX_Query_rocm_support"));
}

}  // namespace

ferry_memtype exchange_memory() {
  const std::optional<bool> setting = toolkit::read_switch("FERRY_MPI_GPU_AWARE");
  const bool is_aware = setting ? *setting : mpi_reads(device_api());
  return is_aware ? FERRY_MEMORY_DEVICE : FERRY_MEMORY_PINNED;
}

Exchange::Exchange(std::span<const Holding> ranks, int rank, ferry_memtype memory) {
  int64_t all_planes = 0;
  int64_t all_sticks = 0;
  for (const Holding &peer : ranks) {
    all_planes += peer.planes;
    all_sticks += peer.sticks;
  }
  const Holding &mine = ranks[rank];
  slab_.size = mine.planes * all_sticks;
  sticks_.size = all_planes * mine.sticks;
  if (std::max(slab_.size, sticks_.size) > INT_MAX) {
    toolkit::refuse("this rank's share has {} values, and MPI counts to 2^31. Use more ranks.",
                    std::max(slab_.size, sticks_.size));
  }
  int64_t first_stick = 0;
  int64_t largest = 1;
  for (const Holding &peer : ranks) {
    slab_.peers.push_back({first_stick, mine.planes, peer.sticks, all_sticks});
    sticks_.peers.push_back(
        {peer.first_plane * mine.sticks, peer.planes, mine.sticks, mine.sticks});
    first_stick += peer.sticks;
    largest = std::max({largest, peer.planes * all_sticks, all_planes * peer.sticks});
  }
  slab_.has_gaps = mine.planes > 1;
  for (Side *side : {&slab_, &sticks_}) {
    side->own = std::exchange(side->peers[rank], {});
    side->counts = side->offsets = std::vector<int>(ranks.size());
  }
  most_fields_ = std::max<int64_t>(1, batch_bytes(std::ssize(ranks)) / (largest * value_bytes));
  if (memory == FERRY_MEMORY_DEVICE) copies_.emplace();
}

Exchange::End Exchange::end_of(const Round &round, bool sends) {
  if (sends == (round.direction == toolkit::Direction::forward)) {
    return {slab_, round.slab, round.messages};
  }
  return {sticks_, round.sticks, round.messages + slab_.messages_size(round.fields)};
}

void Exchange::copy_rows(Complex *to, int64_t to_distance, const Complex *from,
                         int64_t from_distance, const Part &part) const {
  const int64_t together = to_distance == part.width && from_distance == part.width ? part.rows : 1;
  const size_t bytes = together * part.width * value_bytes;
  for (int64_t row = 0; bytes > 0 && row < part.rows; row += together) {
    Complex *const sink = to + (row * to_distance);
    const Complex *const source = from + (row * from_distance);
    if (copies_) {
      check(ferry_memcpy(sink, source, bytes, copies_->get()));
    } else {
      std::memcpy(sink, source, bytes);
    }
  }
}

void Exchange::copy_messages(const End &end, int64_t fields, bool packs) const {
  Complex *message = end.messages;
  for (const Part &part : end.side.peers) {
    for (int64_t field = 0; end.side.needs_packing(fields) && field < fields; ++field) {
      Complex *const rows = end.array + (field * end.side.size) + part.offset;
      packs ? copy_rows(message, part.width, rows, part.row_distance, part)
            : copy_rows(rows, part.row_distance, message, part.width, part);
      message += part.rows * part.width;
    }
  }
}

// The arrays are freed after a failure too, so no copy may be left queued.
template <class Copy>
void Exchange::copy_and_wait(const Copy &copy) const {
  try {
    copy();
    if (copies_) copies_->synchronize();
  } catch (...) {
    if (copies_) ferry_stream_synchronize(copies_->get());
    throw;
  }
}

void Exchange::pack(const Round &round) {
  const End from = end_of(round, true);
  const End to = end_of(round, false);
  copy_and_wait([&] {
    copy_messages(from, round.fields, true);
    for (int64_t field = 0; field < round.fields; ++field) {
      copy_rows(to.array + (field * to.side.size) + to.side.own.offset, to.side.own.row_distance,
                from.array + (field * from.side.size) + from.side.own.offset,
                from.side.own.row_distance, to.side.own);
    }
  });
}

Complex *Exchange::describe(const End &end, int64_t fields) {
  Side &side = end.side;
  const bool is_packed = side.needs_packing(fields);
  int64_t packed = 0;
  for (size_t peer = 0; peer < side.peers.size(); ++peer) {
    const Part &part = side.peers[peer];
    side.counts[peer] = static_cast<int>(fields * part.rows * part.width);
    side.offsets[peer] = static_cast<int>(is_packed ? packed : part.offset);
    packed += side.counts[peer];
  }
  return is_packed ? end.messages : end.array;
}

void Exchange::send_and_unpack(const Round &round, MPI_Comm comm) {
  const Range range("ferry_mpi exchange");
  const End from = end_of(round, true);
  const End to = end_of(round, false);
  const Complex *const sent = describe(from, round.fields);
  Complex *const received = describe(to, round.fields);
  check_mpi(MPI_Alltoallv(sent, from.side.counts.data(), from.side.offsets.data(),
                          MPI_C_DOUBLE_COMPLEX, received, to.side.counts.data(),
                          to.side.offsets.data(), MPI_C_DOUBLE_COMPLEX, comm),
            "MPI_Alltoallv");
  copy_and_wait([&] { copy_messages(to, round.fields, false); });
}

}  // namespace ferry::mpi
