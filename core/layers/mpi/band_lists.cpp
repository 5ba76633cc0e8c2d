#include "layers/mpi/band_lists.hpp"

#include <cstring>

namespace ferry::mpi {

// Pinned memory lets a device overlap its copies. One field's messages are its whole list already.
BandLists::BandLists(const Plan &plan, const Request &request, const Deal &deal,
                     const Script &script)
    : plan_(plan),
      request_(request),
      deal_(deal),
      rank_(plan.comm().rank()),
      type_(plan.shape().frequency.type) {
  for (const Holding &rank : plan.holdings().first(rank_)) own_start_ += rank.vectors;
  const auto borrow = [&](int64_t values) {
    return allocate(values * type_.bytes(),
                    plan.is_on_device() ? FERRY_MEMORY_PINNED : FERRY_MEMORY_HOST, plan.device(),
                    request.stream);
  };
  const int64_t own = request.band * deal.most_bands(rank_);
  for (Slot &slot : std::span(slots_).first(script.slots())) {
    slot.parts = borrow(((request.band * deal.most_bands()) - own) * plan.desc().count);
    slot.messages = borrow(own > 1 ? own * (plan.all_vectors() - plan.desc().count) : 0);
    slot.wholes = borrow(own * plan.all_vectors());
  }
}

Operand BandLists::lists(std::byte *data, int64_t length, int64_t count, int64_t distance) const {
  return Operand::per_field("", data,
                            toolkit::Layout::packed(type_, length).repeated(count, distance),
                            toolkit::Role::updated);
}

Operand BandLists::wholes(const Round &round) const {
  return lists(slots_[round.slot].wholes.get(), plan_.all_vectors(), fields(rank_, round),
               plan_.all_vectors());
}

void BandLists::for_each_stretch(const Round &round,
                                 const std::function<void(int64_t, const Operand &)> &visit) const {
  const Slot &slot = slots_[round.slot];
  const int64_t length = plan_.desc().count;
  const int64_t start = first(0, round);
  const int64_t own = first(rank_, round);
  const int64_t after = own + fields(rank_, round);
  const std::array stretches{
      std::pair(start, lists(slot.parts.get(), length, own - start, length)),
      std::pair(own, lists(slot.wholes.get() + (own_start_ * type_.bytes()), length, after - own,
                           plan_.all_vectors())),
      std::pair(after, lists(slot.parts.get() + ((own - start) * length * type_.bytes()), length,
                             first(plan_.holdings().size(), round) - after, length))};
  for (const auto &[field, values] : stretches) {
    if (!values.is_empty()) visit(field, values);
  }
}

void BandLists::describe(const Round &round, Transfer::Side &parts,
                         Transfer::Side &messages) const {
  const Slot &slot = slots_[round.slot];
  const int64_t own = fields(rank_, round);
  parts.data = slot.parts.get();
  messages.data = (own > 1 ? slot.messages : slot.wholes).get();
  int64_t in_parts = 0;
  int64_t in_messages = 0;
  for (size_t peer = 0; peer < plan_.holdings().size(); ++peer) {
    const int64_t theirs = plan_.holdings()[peer].vectors;
    parts.set(peer, in_parts, peer == rank_ ? 0 : fields(peer, round) * plan_.desc().count);
    messages.set(peer, in_messages, peer == rank_ ? 0 : own * theirs);
    in_parts += parts.counts[peer];
    in_messages += own == 1 ? theirs : messages.counts[peer];
  }
}

void BandLists::copy_messages(const Round &round, bool packs) const {
  const Operand all = wholes(round);
  const int64_t own = fields(rank_, round);
  std::byte *message = slots_[round.slot].messages.get();
  int64_t start = 0;
  for (size_t peer = 0; peer < plan_.holdings().size() && own > 1; ++peer) {
    const int64_t bytes = plan_.holdings()[peer].vectors * type_.bytes();
    for (int64_t field = 0; field < own && peer != rank_; ++field, message += bytes) {
      std::byte *const part = all.field(field) + start;
      std::memcpy(packs ? message : part, packs ? part : message, bytes);
    }
    start += bytes;
  }
}

void BandLists::add_dealing(Script &script) const {
  script.work([this](const Round &round) {
    const Operand &input = request_.input();
    for_each_stretch(round, [&](int64_t start, const Operand &values) {
      const size_t bytes = values.layout.one_field().span_bytes();
      for (int64_t field = 0; field < values.layout.axes[toolkit::Layout::batch].extent; ++field) {
        if (input.location.host_reaches()) {
          std::memcpy(values.field(field), input.field(start + field), bytes);
        } else {
          check(ferry_memcpy(values.field(field), input.field(start + field), bytes,
                             request_.stream));
        }
      }
    });
  });
  script.send([this](const Round &round, Transfer &transfer) {
    describe(round, transfer.sent, transfer.received);
    transfer.type = type_;
  });
  script.work([this](const Round &round) { copy_messages(round, false); });
}

void BandLists::add_returning(Script &script) const {
  script.work([this](const Round &round) { copy_messages(round, true); });
  script.send([this](const Round &round, Transfer &transfer) {
    describe(round, transfer.received, transfer.sent);
    transfer.type = type_;
  });
}

}  // namespace ferry::mpi
