// The thin layer that cuda/, hip/ and sim/ each define. Each function is a vendor call or two,
// works on the current device, and throws toolkit::Failure.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ferry/plugin.h"

namespace ferry::gpu {

const ferry_services &services();

namespace vendor {

// The vendor's own handles. A null stream is its legacy default stream.
using Stream = void *;
using Event = void *;
using FftPlan = void *;

extern const char *const api;
extern const char *const runtime_library;

// Throws unless every visible device can run the kernels. Returns the priority.
int32_t probe();

int32_t device_count();
int32_t current_device();
int32_t device_in_use();
void select_device(int32_t device);
void describe_device(ferry_device_info &info);
void synchronize_device();

// For life.hpp. A witness is a small block on the current device, with a number that no later block
// at its address can have, or 0 if the vendor gives none. Neither function fails.
struct Witness {
  void *block = nullptr;
  uint64_t number = 0;
};
Witness place_witness();
bool is_still_there(const Witness &witness);

// Never FERRY_MEMORY_HOST.
void *allocate(size_t bytes, ferry_memtype type);
void release(void *block, ferry_memtype type);
ferry_memtype locate(const void *pointer, int32_t &device);
void copy(void *to, const void *from, size_t bytes, Stream stream);
// Device or unified memory.
void fill(void *to, int32_t value, size_t bytes, Stream stream);

// The stream does not wait for the default stream.
Stream create_stream();
void destroy_stream(Stream stream);
void synchronize_stream(Stream stream);
void wait_for_event(Stream stream, Event event);

// For capture.hpp. None of the three fails, or ends a capture. The default stream counts as
// captured while a stream that it waits for is. The second returns the thread's mode, for the
// third.
bool is_capturing(Stream stream);
int relax_capture_mode();
void restore_capture_mode(int mode);

// Use these through event.hpp.
Event create_event();
void destroy_event(Event event);
void record_event(Event event, Stream stream);
bool is_complete(Event event);
void synchronize_event(Event event);

void push_range(const char *name);
void pop_range();

// Runs kernel(i) for each i < count. Defined for each kernel of kernels.hpp.
template <class Kernel>
void launch(const Kernel &kernel, int64_t count, Stream stream);

// For use inside this namespace, where the definition is in view.
#define FERRY_INSTANTIATE(Kernel) template void launch(const Kernel &, int64_t, Stream);

enum class FftType : uint8_t { complex, real_to_complex, complex_to_real };

// A batch of packed transforms, in the vendors' terms: the slowest axis first, and the last halved.
struct FftShape {
  FftType type;
  bool is_single;
  int rank;
  long long n[3];               // NOLINT(*-c-arrays): the vendors take these as they are
  long long input_extents[3];   // NOLINT(*-c-arrays)
  long long output_extents[3];  // NOLINT(*-c-arrays)
  long long input_distance;
  long long output_distance;
  long long batch;
};

// Null if there are FFTs, and otherwise why not.
const char *why_no_fft();

// Whether real-to-complex leaves its input alone.
bool keeps_real_input();

// Whether a real transform of this shape must be made of real lines and complex transforms.
bool needs_real_lines(const FftShape &shape);

// Whether the members of a batch may reach each other's results.
bool mixes_members();

// Whether plans share their tables, so that one which a reset has ended can spoil a new one.
bool shares_tables();

// The most members that a batch of this shape may have. With 0, the shape cannot be run at all.
long long largest_batch(const FftShape &shape);

// The plan has no work area of its own.
FftPlan create_fft(FftShape shape, size_t &work_bytes);
void destroy_fft(FftPlan plan);

// `shape` is the plan's. Both arrays are aligned to 16 bytes, each transform in them as a complex
// value is, and `work` is not null. Complex-to-real input is Hermitian, and is destroyed. A plan
// runs on one stream at a time.
void run_fft(FftPlan plan, const FftShape &shape, bool forward, const void *input, void *output,
             void *work, Stream stream);

}  // namespace vendor
}  // namespace ferry::gpu
