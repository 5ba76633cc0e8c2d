// A simulated vendor FFT. The host does the arithmetic; the rest keeps only what cuFFT and hipFFT
// promise, and refuses what they leave undefined.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <set>
#include <vector>

#include "sim/machine.hpp"
#include "sim/memory.hpp"
#include "sim/queue.hpp"
#include "toolkit/options.hpp"

namespace ferry::gpu::vendor {
namespace {

using namespace sim;

// Real plans hold tables in device memory, so making one can run out of it.
constexpr size_t table_bytes = 4096;

const ferry_fft_group &host_fft() {
  return *services().host->fft;
}

// The device and its count of resets, for each plan that has not been destroyed.
std::multiset<std::pair<int32_t, uint64_t>> &births() {
  static auto &all = *new std::multiset<std::pair<int32_t, uint64_t>>;
  return all;
}

struct PlanState {
  explicit PlanState(const FftShape &given) : shape(given) {
    desc.struct_size = sizeof desc;
    desc.rank = shape.rank;
    desc.kind = shape.type == FftType::complex ? FERRY_FFT_COMPLEX : FERRY_FFT_REAL;
    desc.flags = shape.is_single ? FERRY_SINGLE : 0;
    const bool backward = shape.type == FftType::complex_to_real;
    for (int axis = 0; axis < 3; ++axis) {
      const int theirs = shape.rank - 1 - axis;
      // NOLINTNEXTLINE(*.ArrayBound): the rank is at most 3
      desc.n[axis] = theirs >= 0 ? shape.n[theirs] : 1;
      desc.signal_stride[axis] = backward ? output_size : input_size;
      desc.spectrum_stride[axis] = backward ? input_size : output_size;
      input_size *= theirs >= 0 ? shape.input_extents[theirs] : 1;
      output_size *= theirs >= 0 ? shape.output_extents[theirs] : 1;
    }
    if (shape.rank < 1 || shape.rank > 3 || shape.batch < 1 || input_size < 1 || output_size < 1 ||
        shape.input_distance < input_size || shape.output_distance < output_size) {
      fail("an FFT plan is empty, or its transforms overlap");
    }
    if (const ferry_status status = host_fft().create(host_fft().context, &desc, &host_plan);
        status != FERRY_SUCCESS)
      throw Failure(status);
  }
  ~PlanState() { host_fft().destroy(host_fft().context, host_plan); }
  PlanState(const PlanState &) = delete;
  PlanState &operator=(const PlanState &) = delete;

  [[nodiscard]] int64_t real_bytes() const { return shape.is_single ? 4 : 8; }

  [[nodiscard]] size_t work_bytes() const {
    return 2 * real_bytes() * shape.batch * std::min(input_size, output_size);
  }

  [[nodiscard]] int64_t bytes_moved() const {
    const int64_t spectrum = 2 * real_bytes() * std::min(input_size, output_size);
    const int64_t signal =
        (shape.type == FftType::complex ? 2 : 1) * real_bytes() * std::max(input_size, output_size);
    return shape.batch * (signal + (((2 * shape.rank) - 1) * spectrum));
  }

  FftShape shape;
  ferry_fft_desc desc{};
  int64_t input_size = 1;  // elements in one transform
  int64_t output_size = 1;
  void *host_plan = nullptr;
  int32_t device = working_device();
  uint64_t resets = machine().resets[device];
  bool has_dead_tables = shares_tables() && births().lower_bound({device, 0}) !=
                                                births().lower_bound({device, resets});
  int64_t queued = 0;
  int64_t finished = 0;
  bool destroyed = false;
};

struct FftHandle {
  std::shared_ptr<PlanState> state;
  void *tables;
};

// Values that are not finite pass: what comes of them is not finite on real devices too.
template <class Real>
void check_hermitian(const PlanState &plan, const Real *field) {
  const ferry_fft_desc &d = plan.desc;
  for (const int64_t x : {int64_t{0}, d.n[0] % 2 == 0 ? d.n[0] / 2 : 0}) {
    for (int64_t at = 0; at < d.n[1] * d.n[2]; ++at) {
      const int64_t y = at % d.n[1];
      const int64_t z = at / d.n[1];
      const Real *value =
          field + (2 * (x + (y * d.spectrum_stride[1]) + (z * d.spectrum_stride[2])));
      const Real *mirror = field + (2 * (x + ((d.n[1] - y) % d.n[1] * d.spectrum_stride[1]) +
                                         ((d.n[2] - z) % d.n[2] * d.spectrum_stride[2])));
      if (std::hypot(value[0] - mirror[0], value[1] + mirror[1]) >
          45 * std::numeric_limits<Real>::epsilon() * std::hypot(value[0], value[1])) {
        fail(fmt::format("complex-to-real input is not Hermitian at ({}, {}, {})", x, y, z));
      }
    }
  }
}

void execute(const PlanState &plan, bool forward, const void *input, void *output, void *work) {
  const FftShape &shape = plan.shape;
  const bool to_real = shape.type == FftType::complex_to_real;
  const bool from_real = shape.type == FftType::real_to_complex;
  const size_t input_width = (from_real ? 1 : 2) * plan.real_bytes();
  const size_t output_width = (to_real ? 1 : 2) * plan.real_bytes();
  const size_t input_bytes =
      input_width * (((shape.batch - 1) * shape.input_distance) + plan.input_size);
  const size_t output_bytes =
      output_width * (((shape.batch - 1) * shape.output_distance) + plan.output_size);
  std::byte *const from = on_device(input, input_bytes, plan.device);
  std::byte *const to = on_device(output, output_bytes, plan.device);
  poison(on_device(work, plan.work_bytes(), plan.device), plan.work_bytes());
  for (int64_t field = 0; to_real && field < shape.batch; ++field) {
    toolkit::with_precision(plan.desc, [&]<class Real>(Real) {
      check_hermitian(plan, reinterpret_cast<Real *>(from) + (2 * field * shape.input_distance));
    });
  }
  std::vector<int64_t> spoilt;
  for (int64_t member = 0; mixes_members() && member < shape.batch; ++member) {
    toolkit::with_precision(plan.desc, [&]<class Real>(Real) {
      const std::span values(
          reinterpret_cast<const Real *>(from + (member * shape.input_distance * input_width)),
          plan.input_size * input_width / sizeof(Real));
      if (std::ranges::all_of(values, [](Real value) { return std::isfinite(value); })) return;
      spoilt.insert(spoilt.end(), {std::max<int64_t>(member - 1, 0),
                                   std::min<int64_t>(member + 1, shape.batch - 1)});
    });
  }
  // The gaps between outputs are not kept either.
  poison(to, output_bytes);
  const ferry_work request{.struct_size = sizeof request,
                           .input = from,
                           .output = to,
                           .count = shape.batch,
                           .input_distance = shape.input_distance,
                           .output_distance = shape.output_distance,
                           .scale = 1,
                           .stream = nullptr};
  if ((forward ? host_fft().forward : host_fft().backward)(host_fft().context, plan.host_plan,
                                                           &request) != FERRY_SUCCESS) {
    fail("the host has no memory for the simulated FFT");
  }
  for (const int64_t member : spoilt)
    poison(to + (member * shape.output_distance * output_width), plan.output_size * output_width);
  if (plan.has_dead_tables) poison(to, output_bytes);
  if (to_real || (from_real && !keeps_real_input())) poison(from, input_bytes);
}

}  // namespace

const char *why_no_fft() {
  return machine().has_fft ? nullptr : "FERRY_SIM_FFT is off";
}

bool keeps_real_input() {
  return machine().is_like_cufft;
}

// A member that is not finite spoils its neighbours.
bool mixes_members() {
  return machine().is_like_cufft;
}

bool shares_tables() {
  return !machine().is_like_cufft;
}

long long largest_batch(const FftShape & /*shape*/) {
  return std::numeric_limits<long long>::max();
}

bool needs_real_lines(const FftShape & /*shape*/) {
  return false;
}

FftPlan create_fft(FftShape shape, size_t &work_bytes) {
  const VendorCall call(__func__);
  check_beside_capture();
  auto plan = std::make_unique<FftHandle>(
      FftHandle{.state = std::make_shared<PlanState>(shape), .tables = nullptr});
  Handles &handles = machine().handles[plan->state->device];
  std::multiset birth{std::pair(plan->state->device, plan->state->resets)};
  handles.add(plan.get());
  try {
    plan->tables = allocate(table_bytes, FERRY_MEMORY_DEVICE);
  } catch (...) {
    handles.remove(plan.get());
    throw;
  }
  births().merge(birth);
  work_bytes = plan->state->work_bytes();
  ++machine().counters.plans;
  ++machine().counters.plans_made;
  return plan.release();
}

void destroy_fft(FftPlan plan) {
  const VendorCall call(__func__, VendorCall::ends);
  const std::unique_ptr<FftHandle> owner(static_cast<FftHandle *>(plan));
  machine().handles[owner->state->device].remove(plan);
  births().erase(births().find({owner->state->device, owner->state->resets}));
  owner->state->destroyed = true;
  --machine().counters.plans;
  release(owner->tables, FERRY_MEMORY_DEVICE);
  call.finish();
}

void run_fft(FftPlan plan, const FftShape &shape, bool forward, const void *input, void *output,
             void *work, Stream stream) {
  const VendorCall call(__func__);
  const std::shared_ptr<PlanState> state = static_cast<FftHandle *>(plan)->state;
  if (shape.type != state->shape.type || shape.is_single != state->shape.is_single ||
      state->device != working_device())
    fail("an FFT plan is run as another type, or on another device");
  if (state->resets != machine().resets[state->device])
    fail("an FFT plan is run after its device was reset");
  if (input == output) fail("an FFT that was planned out of place is run in place");
  if ((reinterpret_cast<uintptr_t>(input) | reinterpret_cast<uintptr_t>(output)) % 16 != 0) {
    fail(fmt::format("an FFT's arrays, at {} and {}, are not aligned to 16 bytes", fmt::ptr(input),
                     fmt::ptr(output)));
  }
  const int64_t real_distance =
      shape.type == FftType::real_to_complex ? shape.input_distance : shape.output_distance;
  if (shape.type != FftType::complex && shape.batch > 1 && real_distance % 2 != 0)
    fail("the second real field of an FFT is not aligned as a complex value is");
  enqueue_launch(
      stream,
      [=, turn = state->queued](int32_t) {
        if (state->finished++ != turn) fail("an FFT plan runs on two streams at once");
        if (state->destroyed) fail("an FFT plan was destroyed before its work ran");
        execute(*state, forward, input, output, work);
      },
      state->bytes_moved());
  ++state->queued;
}

}  // namespace ferry::gpu::vendor
