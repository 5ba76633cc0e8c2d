#include "transform/calls/execute.hpp"

#include <algorithm>
#include <utility>

#include "toolkit/fixed_text.hpp"
#include "transform/calls/copy_lanes.hpp"
#include "transform/calls/pipeline.hpp"
#include "transform/calls/staging.hpp"

namespace ferry::core {
namespace {

// The one limit on a part. Its operands, and the kernel's scratch, each fit this or are one band.
constexpr size_t part_bytes = size_t{256} << 20;

// A device backend takes scratch in proportion to its operands. The host's stays bounded.
int64_t fields_in_part(const Call &call, const Needs &needs) {
  const bool is_bounded = needs.side != Side::device && !must_stage(call, needs);
  size_t bytes = 0;
  for (const Operand &operand : call.operands) {
    if (is_bounded || operand.is_shared || operand.is_empty()) continue;
    bytes += operand.layout.one_field().elements() * operand.layout.type.bytes();
  }
  bytes = std::max(bytes, needs.scratch_bytes);
  if (bytes == 0) return call.count;
  const auto bands = static_cast<int64_t>(part_bytes / bytes) / needs.band;
  return std::clamp(bands * needs.band, needs.band, call.count);
}

// A part must copy for longer than the host takes to queue the next: this is 80 us at 50 GB/s.
constexpr size_t least_copied_bytes = size_t{4} << 20;

// How many fields make copies that are worth overlapping. Only fields that lie one after another
// can be copied apart.
int64_t fields_worth_overlapping(const Call &call, const Needs &needs) {
  size_t bytes = 0;
  for (const Operand &operand : call.operands) {
    if (needs.side != Side::device || operand.is_reached_from(Side::device)) continue;
    if (!operand.layout.has_fields_apart()) return call.count;
    bytes += needs.band * operand.layout.one_field().elements() * operand.layout.type.bytes();
  }
  if (bytes == 0) return call.count;
  return needs.band * static_cast<int64_t>((least_copied_bytes + bytes - 1) / bytes);
}

// If memory runs out, the scratch that the attempt borrowed is released too, and the fields that
// are left are tried again without overlap: first in parts of the same size, then in halves.
void run_in_parts(const Call &call, const Needs &needs, const Kernel &kernel, bool loses_values) {
  const int64_t overlapped = fields_worth_overlapping(call, needs);
  int64_t most = std::min(fields_in_part(call, needs), overlapped);
  int64_t done = 0;
  for (bool has_retried = false; done < call.count; has_retried = true) {
    try {
      const auto run = overlapped < call.count && !has_retried ? run_overlapped : run_in_turn;
      toolkit::with_failures_only([&] {
        done == 0 ? run(call, needs, kernel, most, done)
                  : run(call.part(done, call.count), needs, kernel, most, done);
      });
    } catch (const Error &error) {
      if (!is_worth_retrying(error)) throw;
      if (has_retried && most == needs.band) {
        if (done == 0 || !loses_values) throw;
        std::array<char, 80> progress{};
        toolkit::format_into(progress, "The first {} fields are done, and the rest are not.", done);
        throw Unfinished(error, progress.data());
      }
      try_to_make_room();
      if (has_retried) most = std::max<int64_t>(most / needs.band / 2, 1) * needs.band;
    }
  }
}

// Shared operands cross once, however the batch is cut.
void stage_and_run(const Call &call, const Needs &needs, const Kernel &kernel) {
  const Staging shared(call, needs, Staging::shared);
  if (shared.is_empty()) {
    run_in_parts(call, needs, kernel, call.output().is_read() || call.is_in_place());
    return;
  }
  shared.load_in_order(call);
  Call staged = shared.in_place_of(call);
  const bool writes_callers = staged.output().data == call.output().data;
  if (writes_callers) staged.done = call.done;
  run_in_parts(staged, needs, kernel,
               writes_callers && (call.output().is_read() || call.is_in_place()));
  shared.store_in_order(call);
}

}  // namespace

bool must_stage(const Call &call, const Needs &needs) {
  return needs.side && !std::ranges::all_of(call.operands, [&](const Operand &operand) {
           return operand.is_reached_from(*needs.side);
         });
}

void execute(const Call &call, const Needs &needs, const Kernel &kernel) {
  if (call.done == nullptr || needs.side == Side::device) {
    stage_and_run(call, needs, kernel);
  } else {
    all_or_nothing(call, [&](const Call &whole) { stage_and_run(whole, needs, kernel); });
  }
}

void all_or_nothing(const Call &call, const Kernel &work) {
  if (call.done == nullptr) {
    work(call);
    return;
  }
  SavedArrays saved(no_device);
  for (const Operand &operand : call.operands) {
    if (operand.is_output()) saved.add(operand);
  }
  Call whole = call;
  whole.done = nullptr;
  try {
    work(whole);
    synchronize(call.stream);
  } catch (...) {
    synchronize_quietly(call.stream);
    saved.restore();
    throw;
  }
}

// Overlapped parts take turns with the slots, so those need one part more than there are slots.
int64_t fields_for_every_path(const Call &call, int64_t band, bool is_resident) {
  const Needs needs{.side = Side::device, .band = band};
  const int64_t overlapped = is_resident ? call.count : fields_worth_overlapping(call, needs);
  const int64_t part = std::min(fields_in_part(call, needs), overlapped);
  const auto whole_parts = static_cast<int64_t>(overlapped < call.count ? CopyLanes::slots + 1 : 1);
  return std::min(call.count, (whole_parts * part) + std::max(band, part / band / 2 * band));
}

void try_to_make_room() {
  try {
    toolkit::with_failures_only(pool::trim);
  } catch (const Error &error) {
    if (!is_worth_retrying(error)) throw;
  }
}

bool is_worth_retrying(const Error &error) {
  return error.status() == FERRY_OUT_OF_MEMORY &&
         dynamic_cast<const Unfinished *>(&error) == nullptr;
}

}  // namespace ferry::core
