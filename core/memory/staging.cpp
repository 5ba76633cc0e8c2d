#include "memory/staging.hpp"

#include <cstring>

namespace ferry::core {
namespace {

// Below this many bytes in a run, starting a copy costs more than the bytes do.
constexpr size_t long_run_bytes = 16384;

bool is_mostly_gaps(const Layout &layout) {
  return layout.span() > 2 * layout.elements();
}

Layout layout_of_stand_in(const Operand &array, bool may_repack) {
  const Layout &given = array.layout;
  const Layout field = given.one_field();
  if (array.is_shared) return given;
  if (may_repack && is_mostly_gaps(field) && is_mostly_gaps(given)) return given.without_gaps();
  // Padded planes keep their distance, which a backend may take for granted.
  const bool closes_up = field.span() == field.elements() || given.distance() > 2 * field.span();
  return closes_up ? field.repeated(given.axes[Layout::batch].extent, field.span()) : given;
}

}  // namespace

Temporary::Temporary(const Layout &layout, Side side, const ferry_stream &stream)
    : scratch_(layout.span_bytes(), memtype_for(side), stream),
      operand_(Operand::per_field("scratch", scratch_.data(), layout, Role::read)) {
  operand_.location = {.type = memtype_for(side), .device = stream.device};
}

StandIn::StandIn(const Operand &largest, const Choices &choices, const ferry_stream &stream)
    : own_(layout_of_stand_in(largest, choices.may_repack), choices.side, stream) {
  if (choices.side == Side::host) return;
  const Layout layout = own_.as(largest.role).layout;
  const Runs runs(largest.layout, layout);
  const bool has_short_runs = runs.count() > 1 && runs.bytes() < long_run_bytes;
  const bool is_pageable = largest.location.is_pageable();
  loads_through_buffer_ = has_short_runs || (choices.overlaps && is_pageable);
  if (loads_through_buffer_ || (choices.guards && largest.is_written())) {
    const bool is_pinned = choices.overlaps || !(is_pageable || has_short_runs);
    buffer_.emplace(layout.span_bytes(), is_pinned ? FERRY_MEMORY_PINNED : FERRY_MEMORY_HOST,
                    stream);
  }
}

Operand StandIn::operand_for(const Operand &part) const {
  Operand operand = own_.as(part.role).part(0, part.layout.axes[Layout::batch].extent);
  operand.is_shared = part.is_shared;
  return operand;
}

void StandIn::load(const Operand &part, const ferry_stream &stream) const {
  if (!part.is_read()) return;
  const Operand own = operand_for(part);
  const Runs runs(part.layout, own.layout);
  std::byte *const buffer = buffer_ && loads_through_buffer_ ? buffer_->data() : nullptr;
  runs.for_each([&](size_t from, size_t to) {
    if (buffer != nullptr) {
      std::memcpy(buffer + to, part.data + from, runs.bytes());
    } else {
      copy(own.data + to, part.data + from, runs.bytes(), stream);
    }
  });
  if (buffer != nullptr) copy(own.data, buffer, own.layout.span_bytes(), stream);
}

void StandIn::store(const Operand &part, const ferry_stream &stream) const {
  if (!part.is_written()) return;
  const Operand own = operand_for(part);
  if (buffer_) {
    copy(buffer_->data(), own.data, own.layout.span_bytes(), stream);
    return;
  }
  const Runs runs(part.layout, own.layout);
  const auto copy_run = [&](size_t to, size_t from) {
    copy(part.data + to, own.data + from, runs.bytes(), stream);
  };
  // By reference it takes no memory, so arrays can be restored when there is none.
  runs.for_each(std::cref(copy_run));
}

void StandIn::finish(const Operand &part) const {
  if (!buffer_ || !part.is_written()) return;
  const Runs runs(part.layout, operand_for(part).layout);
  runs.for_each([&](size_t to, size_t from) {
    std::memcpy(part.data + to, buffer_->data() + from, runs.bytes());
  });
}

void SavedArrays::add(const Operand &array) {
  std::list<Saved> one;
  const Saved &saved = one.emplace_back(array, stream_);
  try {
    saved.copy.load(saved.array, stream_);
    synchronize(stream_);
  } catch (...) {
    synchronize_quietly(stream_);
    throw;
  }
  arrays_.splice(arrays_.end(), one);
}

void SavedArrays::restore() const {
  try {
    for (const Saved &saved : arrays_) saved.copy.store(saved.array, stream_);
    synchronize(stream_);
  } catch (...) {
    synchronize_quietly(stream_);
    throw;
  }
}

}  // namespace ferry::core
