// Running a kernel on a checked call. This is the one place that stages operands, cuts a batch into
// parts, and tries again when memory runs out.
#pragma once

#include <optional>

#include "runtime/error.hpp"
#include "transform/calls/call.hpp"

namespace ferry::core {

// What a kernel needs of the parts that it is given.
struct Needs {
  // Where every operand must lie. With none, the kernel's own steps stage what they use.
  std::optional<Side> side;
  int64_t band = 1;          // fields that must stay together
  size_t scratch_bytes = 0;  // that the kernel takes for each field, if its scratch grows with them
  bool takes_any_strides = false;
};

// It need only queue its work. If it runs out of memory it is called again on the same fields, so
// it must not have destroyed what it read by then: see `unrepeatable`.
using Kernel = std::function<void(const Call &part)>;

// Whether some operand lies where the kernel cannot reach it.
bool must_stage(const Call &call, const Needs &needs);

// The call's device is current. Pageable memory is finished with on return.
void execute(const Call &call, const Needs &needs, const Kernel &kernel);

// For work that cannot count its fields. If the call needs that count, a failure restores its
// outputs.
void all_or_nothing(const Call &call, const Kernel &work);

// The shortest batch that a device cuts as it would this call's, into whole parts and a shorter
// last one. With `is_resident`, no array crosses the bus part by part.
int64_t fields_for_every_path(const Call &call, int64_t band, bool is_resident);

// Memory ran out after some of an output's old values were gone, so nothing may try again.
class Unfinished : public toolkit::Amended {
 public:
  Unfinished(const Error &cause, const char *progress) : Amended(cause.status(), cause, progress) {}
};

bool is_worth_retrying(const Error &error);

// Releases idle memory. The next attempt tells whether that has helped.
void try_to_make_room();

// Runs steps of a kernel that would give a wrong result if they were run twice.
template <class Steps>
void unrepeatable(const Steps &steps) {
  try {
    toolkit::with_failures_only(steps);
  } catch (const Error &error) {
    if (!is_worth_retrying(error)) throw;
    throw Unfinished(error, "Part of the output may have been updated.");
  }
}

}  // namespace ferry::core
