#include "transform/staging.hpp"

#include "runtime/runtime.hpp"

namespace ferry::core {

Staging::Staging(const Call &largest, const Needs &needs, Kind kind) : stream_(largest.stream) {
  if (!needs.side) return;
  const StandIn::Choices choices{
      .side = *needs.side, .may_repack = needs.takes_any_strides, .overlaps = kind == overlapped};
  for (size_t i = 0; i < stand_ins_.size(); ++i) {
    const Operand &operand = largest.operands[i];
    if (operand.is_shared != (kind == shared) || operand.is_reached_from(choices.side)) continue;
    has_buffers_ |= stand_ins_[i].emplace(operand, choices, stream_).has_buffer();
    involves_host_ |= has_buffers_ || operand.location.type != FERRY_MEMORY_PINNED;
    is_empty_ = false;
  }
}

Staging::~Staging() {
  if (!involves_host_ || std::uncaught_exceptions() == exceptions_) return;
  const ferry_stream_group &streams = *started.load()->table.streams;
  streams.synchronize(streams.context, stream_.object);
}

template <class Visit>
void Staging::for_each(const Call &part, const Visit &visit) const {
  for (size_t i = 0; i < stand_ins_.size(); ++i) {
    if (const auto &stand_in = stand_ins_[i]) visit(*stand_in, part.operands[i]);
  }
}

Call Staging::in_place_of(Call part) const {
  for (size_t i = 0; i < stand_ins_.size(); ++i) {
    if (const auto &stand_in = stand_ins_[i]) {
      part.operands[i] = stand_in->operand_for(part.operands[i]);
    }
  }
  return part;
}

void Staging::load(const Call &part, const ferry_stream &stream) const {
  for_each(part, [&](const StandIn &own, const Operand &operand) { own.load(operand, stream); });
}

void Staging::store(const Call &part, const ferry_stream &stream) const {
  for_each(part, [&](const StandIn &own, const Operand &operand) { own.store(operand, stream); });
}

void Staging::finish(const Call &part) const {
  for_each(part, [](const StandIn &own, const Operand &operand) { own.finish(operand); });
}

void Staging::load_in_order(const Call &part) const {
  if (has_buffers_) synchronize(stream_);
  load(part, stream_);
}

void Staging::store_in_order(const Call &part) const {
  if (is_empty_) return;
  unrepeatable([&] {
    store(part, stream_);
    if (involves_host_) synchronize(stream_);
    finish(part);
  });
}

}  // namespace ferry::core
