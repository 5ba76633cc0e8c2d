#include "layers/mpi/plan/transpose.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "layers/mpi/wire/gpu_aware.hpp"
#include "toolkit/refusal.hpp"
#include "toolkit/variables.hpp"

namespace ferry::mpi {
namespace {

// Fields share a transpose until its messages are long enough to hide their latency. More would
// only push them out of the cache.
int64_t batch_bytes(int64_t ranks) {
  return std::max<int64_t>(ranks << 16, int64_t{1} << 20);
}

// For the arrays and messages of two rounds.
constexpr int64_t most_bytes = int64_t{128} << 20;

}  // namespace

ferry_memtype transpose_memory() {
  const bool is_aware = toolkit::is_set("FERRY_MPI_GPU_AWARE")
                            ? toolkit::read_switch("FERRY_MPI_GPU_AWARE")
                            : reads_device_memory(running_mpi(), device_api());
  return is_aware ? FERRY_MEMORY_DEVICE : FERRY_MEMORY_PINNED;
}

Transpose::Transpose(std::span<const Holding> ranks, std::span<const Box> slabs, int rank,
                     ferry_memtype memory, toolkit::ElementType type, int64_t copied)
    : memory_(memory), value_bytes_(type.bytes()), type_(type) {
  int64_t all_planes = 0;
  int64_t all_sticks = 0;
  for (size_t peer = 0; peer < ranks.size(); ++peer) {
    all_planes += slabs[peer].planes;
    all_sticks += ranks[peer].sticks;
    has_status_apart_ |= ranks[peer].transposes_on_device != 0;
  }
  const int64_t planes = slabs[rank].planes;
  const int64_t sticks = ranks[rank].sticks;
  slab_.size = planes * all_sticks;
  sticks_.size = all_planes * sticks;
  check_round(1);
  int64_t first_stick = 0;
  int64_t largest = 1;
  int64_t held = 1;  // values for one field, on the rank that has most
  for (size_t peer = 0; peer < ranks.size(); ++peer) {
    const int64_t theirs = ranks[peer].sticks;
    slab_.peers.push_back({first_stick, planes, theirs, all_sticks});
    sticks_.peers.push_back({slabs[peer].first_plane * sticks, slabs[peer].planes, sticks, sticks});
    first_stick += theirs;
    largest = std::max({largest, slabs[peer].planes * all_sticks, all_planes * theirs});
    held = std::max(held, 2 * ((slabs[peer].planes * all_sticks) + (all_planes * theirs)) +
                              (6 * slabs[peer].planes * copied));
  }
  slab_.has_gaps = planes > 1;
  for (Half *side : {&slab_, &sticks_}) side->own = std::exchange(side->peers[rank], {});
  most_fields_ = std::max<int64_t>(
      1,
      std::min(batch_bytes(std::ssize(ranks)) / largest, most_bytes / (2 * held)) / value_bytes_);
  if (memory == FERRY_MEMORY_DEVICE) Fault().attempt([&] { copies_ = std::make_unique<Stream>(); });
  if (memory == FERRY_MEMORY_DEVICE && !copies_) memory_ = FERRY_MEMORY_PINNED;
}

void Transpose::check_round(int64_t fields) const {
  check_countable(fields * std::max(slab_.size, sticks_.size));
}

Transpose::End Transpose::end_of(const Buffers &round, bool sends) const {
  if (sends == (round.direction == toolkit::Direction::forward)) {
    return {slab_, round.slab, round.messages, round.is_on_device};
  }
  return {sticks_, round.sticks,
          round.messages + (slab_.messages_size(round.fields) * value_bytes_), round.is_on_device};
}

std::byte *Transpose::start_of(const End &end, int64_t field, const Rows &part) const {
  return end.array + (((field * end.side.size) + part.offset) * value_bytes_);
}

void Transpose::copy_rows(std::byte *to, int64_t to_distance, const std::byte *from,
                          int64_t from_distance, const Rows &part, bool is_on_device) const {
  const int64_t together = to_distance == part.width && from_distance == part.width ? part.rows : 1;
  const size_t bytes = together * part.width * value_bytes_;
  for (int64_t row = 0; bytes > 0 && row < part.rows; row += together) {
    std::byte *const sink = to + (row * to_distance * value_bytes_);
    const std::byte *const source = from + (row * from_distance * value_bytes_);
    if (is_on_device) {
      check(ferry_memcpy(sink, source, bytes, copies_->get()));
    } else {
      std::memcpy(sink, source, bytes);
    }
  }
}

void Transpose::copy_messages(const End &end, int64_t fields, bool packs) const {
  std::byte *message = end.messages;
  for (const Rows &part : end.side.peers) {
    for (int64_t field = 0; end.side.needs_packing(fields) && field < fields; ++field) {
      std::byte *const rows = start_of(end, field, part);
      packs ? copy_rows(message, part.width, rows, part.row_distance, part, end.is_on_device)
            : copy_rows(rows, part.row_distance, message, part.width, part, end.is_on_device);
      message += part.rows * part.width * value_bytes_;
    }
  }
}

// The arrays are freed after a failure too, so no copy may be left queued.
template <class Copy>
void Transpose::copy_and_wait(const Buffers &round, const Copy &copy) const {
  try {
    copy();
    if (round.is_on_device) copies_->synchronize();
  } catch (...) {
    if (round.is_on_device) ferry_stream_synchronize(copies_->get());
    throw;
  }
}

void Transpose::pack(const Buffers &round) const {
  const End from = end_of(round, true);
  const End to = end_of(round, false);
  copy_and_wait(round, [&] {
    copy_messages(from, round.fields, true);
    for (int64_t field = 0; field < round.fields; ++field) {
      copy_rows(start_of(to, field, to.side.own), to.side.own.row_distance,
                start_of(from, field, from.side.own), from.side.own.row_distance, to.side.own,
                round.is_on_device);
    }
  });
}

void Transpose::describe(const End &end, int64_t fields, Transfer::Messages &messages) {
  const bool is_packed = end.side.needs_packing(fields);
  int64_t packed = 0;
  for (size_t peer = 0; peer < end.side.peers.size(); ++peer) {
    const Rows &part = end.side.peers[peer];
    messages.set(peer, is_packed ? packed : part.offset, fields * part.rows * part.width);
    packed += messages.counts[peer];
  }
  messages.data = is_packed ? end.messages : end.array;
}

void Transpose::describe(const Buffers &round, Transfer &transfer) const {
  describe(end_of(round, true), round.fields, transfer.sent);
  describe(end_of(round, false), round.fields, transfer.received);
  transfer.type = type_;
  transfer.has_status_apart = has_status_apart_;
}

void Transpose::unpack(const Buffers &round) const {
  copy_and_wait(round, [&] { copy_messages(end_of(round, false), round.fields, false); });
}

}  // namespace ferry::mpi
