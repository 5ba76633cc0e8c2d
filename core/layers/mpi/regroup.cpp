#include "layers/mpi/regroup.hpp"

#include <cstring>

namespace ferry::mpi {
namespace {

template <class Real>
void add_row(const std::byte *from, std::byte *to, size_t bytes, double keep) {
  const auto *const terms = reinterpret_cast<const Real *>(from);
  auto *const sums = reinterpret_cast<Real *>(to);
  for (size_t at = 0; at < bytes / sizeof(Real); ++at)
    sums[at] = static_cast<Real>((keep * sums[at]) + terms[at]);
}

// to = keep * to + from, where the two may differ in their padding.
void combine(const Operand &from, const Operand &to, double keep) {
  if (from.is_empty()) return;
  const toolkit::Runs runs(from.layout, to.layout);
  const auto add = from.layout.type.is_single ? add_row<float> : add_row<double>;
  const auto visit = [&](size_t source, size_t sink) {
    if (keep == 0) {
      std::memcpy(to.data + sink, from.data + source, runs.bytes());
    } else {
      add(from.data + source, to.data + sink, runs.bytes(), keep);
    }
  };
  runs.for_each(std::cref(visit));
}

}  // namespace

Regroup::Regroup(const Plan &plan, Script &script, const End &from, const End &to, double keep,
                 ferry_stream *stream)
    : plan_(plan),
      host_(plan, stream, true),
      rank_(plan.comm().rank()),
      most_(script.most_fields()),
      slots_(script.slots()),
      type_((from.kind == End::callers ? to : from).grids.layout.type),
      source_(from),
      sink_(to),
      keep_(keep),
      from_{.end = from},
      to_{.end = to} {
  lay_out(from_, to.boxes, true, stream);
  lay_out(to_, from.boxes, false, stream);
  if (from_.mirror.block)
    script.work([this](const Round &round) {
      host_.add(source_.fields(round, most_), from_.end.fields(round, most_), 0);
    });
  script.work([this](const Round &round) { pack(round); });
  script.send([this](const Round &round, Transfer &transfer) {
    describe(from_, round, transfer.sent);
    describe(to_, round, transfer.received);
    transfer.type = type_;
  });
  script.work([this](const Round &round) { unpack(round); },
              to.kind == End::callers && !to.grids.is_empty());
}

void Regroup::lay_out(Side &side, std::span<const Box> theirs, bool sends,
                      ferry_stream *stream) const {
  Operand &grids = side.end.grids;
  if (!grids.is_empty()) side.box = side.end.boxes[rank_];
  for (const Box &box : theirs) side.pieces.push_back(side.box.within(box));
  side.is_direct = side.end.kind != End::callers && most_ == 1 && (sends || keep_ == 0) &&
                   std::ranges::all_of(side.pieces, [&](const Box &piece) {
                     return piece.planes <= 1 || piece.rows == side.box.rows;
                   });
  const int64_t nx = plan_.desc().n[0];
  const Box *latest = nullptr;
  int64_t start = 0;
  for (size_t peer = 0; peer < theirs.size(); ++peer) {
    const Box &piece = side.pieces[peer];
    const bool travels = peer != rank_ && piece.planes > 0;
    if (travels && side.is_direct) {
      start = nx * (((piece.first_plane - side.box.first_plane) * side.box.rows) + piece.first_row -
                    side.box.first_row);
    } else if (travels && (!sends || latest == nullptr || piece != *latest)) {
      start = std::exchange(side.size, side.size + (nx * piece.all_rows()));
      latest = &piece;
    }
    side.offsets.push_back(start);
  }
  check_countable(side.is_direct ? nx * side.box.all_rows() : most_ * side.size);
  side.messages = allocate(slots_ * most_ * side.size * type_.bytes(), FERRY_MEMORY_HOST,
                           plan_.device(), stream);
  if (grids.location.host_reaches()) return;
  side.mirror = host_.borrow(grids.layout.repeated(slots_ * most_, plan_.shape().space_distance));
  side.end = {side.end.boxes, side.mirror.array, End::own_for_each_slot};
}

Operand Regroup::message(const Side &side, size_t peer, const Round &round) const {
  const int64_t at = (round.slot * most_ * side.size) + (round.fields * side.offsets[peer]);
  return Operand::per_field("", side.messages.get() + (at * type_.bytes()),
                            plan_.packed_layout(side.pieces[peer], type_.is_complex, round.fields),
                            toolkit::Role::updated);
}

Operand Regroup::piece(const Side &side, size_t peer, const Round &round) const {
  const Box &box = side.pieces[peer];
  if (box.planes == 0) return {};
  Operand part = side.end.fields(round, most_);
  auto &axes = part.layout.axes;
  part.data += (((box.first_plane - side.box.first_plane) * axes[2].stride) +
                ((box.first_row - side.box.first_row) * axes[1].stride)) *
               type_.bytes();
  axes[1].extent = box.rows;
  axes[2].extent = box.planes;
  return part;
}

void Regroup::describe(const Side &side, const Round &round, Transfer::Side &messages) const {
  const bool is_in_place = side.is_direct && !side.end.grids.is_empty();
  messages.data = is_in_place
                      ? side.end.fields(round, most_).data
                      : side.messages.get() + (round.slot * most_ * side.size * type_.bytes());
  for (size_t peer = 0; peer < side.pieces.size(); ++peer) {
    const int64_t values = peer == rank_ ? 0 : plan_.desc().n[0] * side.pieces[peer].all_rows();
    messages.set(peer, round.fields * side.offsets[peer], round.fields * values);
  }
}

// Ranks that get the same piece share one message.
void Regroup::pack(const Round &round) const {
  int64_t packed = -1;
  for (size_t peer = 0; peer < from_.pieces.size() && !from_.is_direct; ++peer) {
    if (peer == rank_ || from_.pieces[peer].planes == 0 || from_.offsets[peer] == packed) continue;
    combine(piece(from_, peer, round), message(from_, peer, round), 0);
    packed = from_.offsets[peer];
  }
}

// Pieces overlap only in a density, whose `keep` is 1. A mirror starts as a copy of the caller's
// array, so the sums are the same wherever that is.
void Regroup::unpack(const Round &round) const {
  const Operand mirrored = to_.mirror.block ? to_.end.fields(round, most_) : Operand{};
  if (keep_ != 0 && to_.mirror.block) host_.add(sink_.fields(round, most_), mirrored, 0);
  for (size_t peer = 0; peer < to_.pieces.size(); ++peer) {
    if (to_.pieces[peer].planes == 0 || (peer != rank_ && to_.is_direct)) continue;
    combine(peer == rank_ ? piece(from_, peer, round) : message(to_, peer, round),
            piece(to_, peer, round), keep_);
  }
  host_.add(mirrored, sink_.fields(round, most_), 0);
}

}  // namespace ferry::mpi
