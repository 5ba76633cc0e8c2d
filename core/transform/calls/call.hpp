// A call is a short list of operands. Whatever it computes, it is checked and started the same way.
#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "memory/location.hpp"

namespace ferry::core {

struct Call {
  toolkit::Operands operands;
  int64_t count = 1;  // fields
  int64_t first = 0;  // of a part, the place of its first field in the whole
  double scale = 1;
  ferry_stream stream{};
  double keep = 0;                  // of an operator, or of pointwise arithmetic
  const double *weights = nullptr;  // of an operator: all those of the whole call, in a row
  // Not null if the call changes old values in host arrays, and the host may have to finish it. It
  // then counts the fields that are done, and the outputs of the others stay as they were.
  int64_t *done = nullptr;

  [[nodiscard]] const Operand &input() const { return operands[0]; }
  [[nodiscard]] const Operand &output() const { return operands[1]; }
  [[nodiscard]] const Operand &factor() const { return operands[2]; }  // of a pointwise step
  [[nodiscard]] bool is_in_place() const { return input().data == output().data; }

  // At most `most` fields, from `from` on.
  [[nodiscard]] Call part(int64_t from, int64_t most) const;

  // Says that the fields of this part, and all before it, are in the caller's arrays.
  void note_done() const {
    if (done != nullptr) *done = first + count;
  }

  // Whether a failure has left any work, and the call that does it with no device.
  [[nodiscard]] bool has_rest() const { return done == nullptr || *done == 0 || *done < count; }
  [[nodiscard]] Call rest() const;

  // For host work on the caller's arrays. A call that counts its fields has waited for its stream
  // already, and must not hear of a device's failure halfway.
  [[nodiscard]] Call for_host() const;

  // A call on other operands, as one step of this one.
  [[nodiscard]] Call step(const Operand &from, const Operand &to, double factor = 1,
                          const Operand &third = {}) const;
};

// What a public entry point asks of its call.
struct Terms {
  int32_t device;
  const char *owner;                 // of that device, for messages
  const ferry_stream *stream;        // as the caller gave it
  const char *in_place = nullptr;    // null forbids it, and otherwise what it needs, for messages
  std::optional<uint64_t> resets{};  // of the device, when the plan was made
  bool is_on_host = false;           // as FERRY_ON_HOST asks
};

// Refuses a bad operand, stream or overlap. Sets the call's stream, and locates each operand.
void admit(Call &call, const Terms &terms);

// Whether FERRY_PLACEMENT has a say.
bool is_placeable(const Call &call);

// Whether the host can take over from a device that fails. It must reach the arrays, and no work
// that was queued earlier may be meant to fill them.
bool host_can_take_over(const Call &call);

// Runs `body` on the call's device, unless there is nothing to write. It then waits, if the stream
// rules of ferry/stream.h say so. If not, it sets `has_queued_work` first. Where the device is lost
// or is not needed, `body` gets the rest of the call, with the stream `no_device`.
void start(const Call &call, const Terms &terms, std::atomic<bool> &has_queued_work,
           const std::function<void(const Call &)> &body);

// Queues zeros for each element.
void clear(const Operand &operand, const ferry_stream &stream);

}  // namespace ferry::core
