#include "transform/calls/staging.hpp"

namespace ferry::core {

Staging::Staging(const Call &largest, const Needs &needs, Kind kind) : stream_(largest.stream) {
  if (!needs.side) return;
  const StandIn::Choices choices{.side = *needs.side,
                                 .may_repack = needs.takes_any_strides,
                                 .overlaps = kind == overlapped,
                                 .guards = largest.done != nullptr};
  for (size_t i = largest.operands.size(); i-- > 0;) {
    const Operand &operand = largest.operands[i];
    if (operand.is_shared != (kind == shared) || operand.is_reached_from(choices.side)) continue;
    stand_ins_.emplace_front(std::piecewise_construct, std::tuple(i),
                             std::tie(operand, choices, stream_));
    has_buffers_ |= stand_ins_.front().second.has_buffer();
    involves_host_ |= has_buffers_ || operand.location.type != FERRY_MEMORY_PINNED;
  }
}

Staging::~Staging() {
  if (involves_host_ && std::uncaught_exceptions() != exceptions_) synchronize_quietly(stream_);
}

Call Staging::in_place_of(Call part) const {
  part.done = nullptr;
  for (const auto &[i, own] : stand_ins_) part.operands[i] = own.operand_for(part.operands[i]);
  return part;
}

void Staging::load(const Call &part, const ferry_stream &stream) const {
  for (const auto &[i, own] : stand_ins_) own.load(part.operands[i], stream);
}

void Staging::store(const Call &part, const ferry_stream &stream) const {
  for (const auto &[i, own] : stand_ins_) own.store(part.operands[i], stream);
}

void Staging::finish(const Call &part) const {
  for (const auto &[i, own] : stand_ins_) own.finish(part.operands[i]);
}

void Staging::load_in_order(const Call &part) const {
  if (has_buffers_) synchronize(stream_);
  load(part, stream_);
}

void Staging::store_in_order(const Call &part) const {
  if (is_empty()) return;
  unrepeatable([&] {
    store(part, stream_);
    if (involves_host_) synchronize(stream_);
    finish(part);
  });
}

}  // namespace ferry::core
