#include "layers/mpi/calls/regroup.hpp"

namespace ferry::mpi {

Regroup::Regroup(const Site &site, const Tiling &callers, Shares own, const Script &script)
    : site_(site), tiling_(callers), shares_(std::move(own)), rank_(site.plan().comm().rank()) {
  for (int64_t round = 0; round < (shares_.picks ? script.rounds() : 1); ++round)
    most_ = std::max(most_, count(rank_, script.round(round)));
  const int64_t fields = shares_.lasts ? script.count() : most_ * script.slots();
  const Layout layout = shares_.layout.repeated(fields, shares_.layout.distance());
  if (shares_.carries) {
    own_.array = {.data = shares_.memory, .layout = layout};
  } else if (!shares_.layout.is_empty()) {
    own_ = site.borrow(layout);
  }
  const Box &box = shares_.boxes[rank_];
  is_direct_ = most_ == 1 && !own_.array.is_empty() && own_.array.location.host_reaches() &&
               std::ranges::all_of(callers.boxes, [&](const Box &block) {
                 return box.within(block).planes <= 1 || box.within(block).rows == box.rows;
               });
}

void Regroup::pick(size_t rank, const Round &round, const Visit &visit) const {
  shares_.picks ? shares_.picks(rank, round, visit) : visit(round.first, round.fields);
}

int64_t Regroup::count(size_t rank, const Round &round) const {
  int64_t sum = 0;
  pick(rank, round, [&sum](int64_t, int64_t fields) { sum += fields; });
  return sum;
}

Operand Regroup::fields(const Round &round) const {
  return own_.array.part(shares_.lasts ? round.first : round.slot * most_, count(rank_, round));
}

// It visits this rank too, and gives the room that the others' messages take.
template <class Each>
int64_t Regroup::for_each_message(End end, const Round &round, const Each &each) const {
  const bool is_local = shares_.boxes.data() == tiling_.boxes.data();
  const int64_t own = count(rank_, round);
  const Box &box = shares_.boxes[rank_];
  int64_t size = 0;
  Message latest{};
  for (size_t peer = is_local ? rank_ : 0; peer < (is_local ? rank_ + 1 : tiling_.boxes.size());
       ++peer) {
    Message m{peer, tiling_.boxes[peer].within(box), own, size, false};
    if (end == at_callers) {
      m.piece = tiling_.boxes[rank_].within(shares_.boxes[peer]);
      m.fields = count(peer, round);
    }
    if (m.piece.planes == 0 || m.fields == 0 || shares_.layout.axes[Layout::batch].extent == 0)
      continue;
    if (shares_.carries &&
        !(end == at_own ? shares_.carries(peer, rank_) : shares_.carries(rank_, peer)))
      continue;
    if (end == at_own && is_direct_) {
      m.offset = tiling_.width * (((m.piece.first_plane - box.first_plane) * box.rows) +
                                  m.piece.first_row - box.first_row);
    } else if (end == at_callers && is_broadcast_ && m.piece == latest.piece) {
      m.offset = latest.offset;
    } else if (peer != rank_) {
      m.is_new = true;
      size += m.fields * tiling_.width * m.piece.all_rows();
      latest = m;
    }
    each(m);
  }
  return size;
}

Operand Regroup::values(End end, const Round &round, const Message &message) const {
  if (message.peer == rank_) return tiling_.cut(fields(round), shares_.boxes[rank_], message.piece);
  const toolkit::ElementType type = shares_.layout.type;
  return {.data = messages_[end].array.field(round.slot) + (message.offset * type.bytes()),
          .layout = tiling_.layout(message.piece, type, message.fields)};
}

void Regroup::make_room(const Script &script) {
  for (const End end : {at_callers, at_own}) {
    if (messages_[end].block) continue;
    int64_t size = 0;
    for (int64_t round = 0; round < (shares_.picks ? script.rounds() : 1); ++round)
      size = std::max(size, for_each_message(end, script.round(round), [](const Message &) {}));
    messages_[end] = site_.host().borrow(
        Layout::packed(shares_.layout.type, size).repeated(script.slots(), size));
    check_countable(end == at_own && is_direct_ ? shares_.layout.one_field().span() : size);
  }
}

void Regroup::add_sending(Script &script, End from) const {
  if (shares_.boxes.data() == tiling_.boxes.data()) return;
  script.send([this, from](const Round &round, Transfer &transfer) {
    transfer.type = shares_.layout.type;
    for (const End end : {at_callers, at_own}) {
      Transfer::Messages &all = end == from ? transfer.sent : transfer.received;
      all.data =
          end == at_own && is_direct_ ? fields(round).data : messages_[end].array.field(round.slot);
      std::ranges::fill(all.counts, 0);
      std::ranges::fill(all.offsets, 0);
      for_each_message(end, round, [&](const Message &m) {
        if (m.peer != rank_)
          all.set(m.peer, m.offset, m.fields * tiling_.width * m.piece.all_rows());
      });
    }
  });
}

void Regroup::copy_own(const Round &round, bool packs) const {
  for_each_message(at_own, round, [&](const Message &m) {
    if (!m.is_new) return;
    const Operand message = values(at_own, round, m);
    const Operand piece = tiling_.cut(fields(round), shares_.boxes[rank_], m.piece);
    site_.add(packs ? piece : message, packs ? message : piece, 0);
  });
}

void Regroup::visit_callers(const Round &round, const Operand &callers, const Store &visit) const {
  for_each_message(at_callers, round, [&](const Message &m) {
    if (!m.is_new && m.peer != rank_) return;
    const Operand all = values(at_callers, round, m);
    int64_t done = 0;
    const auto each = [&](int64_t first, int64_t fields) {
      visit(first, all.part(std::exchange(done, done + fields), fields),
            tiling_.cut(callers.fields_of_set(first, fields), tiling_.boxes[rank_], m.piece));
    };
    pick(m.peer, round, std::cref(each));
  });
}

void Regroup::add_loading(Script &script, const Operand &callers) {
  is_broadcast_ = !shares_.picks;
  make_room(script);
  script.work([this, &callers](const Round &round) {
    visit_callers(round, callers, [this](int64_t, const Operand &piece, const Operand &place) {
      site_.add(place, piece, 0);
    });
  });
  add_sending(script, at_callers);
  script.work([this](const Round &round) { copy_own(round, false); });
}

void Regroup::add_storing(Script &script, const Operand &callers, Store store) {
  make_room(script);
  script.work([this](const Round &round) { copy_own(round, true); });
  add_sending(script, at_own);
  script.work([this, &callers, store = std::move(store)](
                  const Round &round) { visit_callers(round, callers, store); },
              !callers.is_empty());
}

void Regroup::add_storing(Script &script, const Operand &callers, double keep) {
  add_storing(script, callers, [this, keep](int64_t, const Operand &piece, const Operand &place) {
    site_.add(piece, place, keep);
  });
}

}  // namespace ferry::mpi
