#include "mpi/plan.hpp"

#include <climits>

#include "toolkit/abi.hpp"
#include "toolkit/batch.hpp"

template <>
inline constexpr size_t ferry::toolkit::first_size<ferry_mpi_desc> =
    offsetof(ferry_mpi_desc, padded_n);

namespace ferry::mpi {
namespace {

using toolkit::Direction;
using toolkit::refuse;

// Each is two of MPI's values, when claimed and when exchanged.
constexpr int64_t most_sticks = INT_MAX / 2;

std::vector<Stick> indices_of(std::span<const StickClaim> claims, const PlaneIndex &plane) {
  std::vector<Stick> sticks;
  sticks.reserve(claims.size());
  for (const StickClaim &claim : claims) sticks.push_back(plane.stick(claim.position));
  return sticks;
}

// Returns the bytes from the first element to the last.
uintptr_t check_fields(const Fields &fields, const char *name, int64_t count, int64_t size,
                       int64_t element_bytes) {
  if (count == 0 || size == 0) return 0;
  toolkit::require(static_cast<const char *>(fields.data), name);
  const int64_t most = ((INT64_MAX / 16) - size) / std::max<int64_t>(count - 1, 1);
  if (count > 1 && fields.distance < size) {
    refuse("the distance between {} is {}. Give at least {}.", name, fields.distance, size);
  }
  if (count > 1 && fields.distance > most) {
    refuse("count is {} and the distance between {} {}, which no memory holds. Check both.", count,
           name, fields.distance);
  }
  return (size + ((count - 1) * fields.distance)) * element_bytes;
}

// Work on the block may still be queued, if a call failed.
struct FreeAfter {
  ferry_stream *stream;
  void operator()(Complex *block) const {
    if (stream == nullptr || ferry_free_async(block, stream) != FERRY_SUCCESS) ferry_free(block);
  }
};
using Block = std::unique_ptr<Complex, FreeAfter>;

Block allocate(int64_t values, ferry_memtype type, int32_t device, ferry_stream *stream) {
  void *block = nullptr;
  check(ferry_malloc_on(&block, values * sizeof(Complex), type, device));
  return {static_cast<Complex *>(block), {stream}};
}

}  // namespace

Plan::Plan(const ferry_mpi_desc *given, std::shared_ptr<Communicator> comm)
    : comm_(std::move(comm)) {
  Fault fault;
  fault.attempt([&] { desc_ = toolkit::read_descriptor(given); });
  comm_->agree(
      Call::create, fault,
      {{"n[0]", desc_.n[0]}, {"n[1]", desc_.n[1]}, {"n[2]", desc_.n[2]}, {"kind", desc_.kind}});
  number_ = comm_->next_plan_number();
  std::vector<Holding> ranks;
  std::vector<StickClaim> mine;
  comm_->together(Call::create, [&] {
    ranks.resize(comm_->size());
    mine = prepare();
  });
  desc_.miller = nullptr;
  comm_->gather(Holding{desc_.first_plane, desc_.plane_count, std::ssize(mine)}, ranks.data());
  check_planes(ranks, desc_.n[2]);
  join(ranks, mine);
}

std::vector<StickClaim> Plan::prepare() {
  const auto &n = desc_.n;
  const ferry_pw_desc list{.struct_size = sizeof list,
                           .n = {n[0], n[1], n[2]},
                           .count = desc_.count,
                           .miller = desc_.miller,
                           .kind = desc_.kind,
                           .flags = desc_.flags,
                           .padded_n = {}};
  check_list(list);
  if (desc_.plane_count == 0) desc_.first_plane = 0;
  if (desc_.first_plane < 0 || desc_.plane_count < 0 ||
      desc_.plane_count > n[2] - desc_.first_plane) {
    refuse("first_plane is {} and plane_count {}. Give planes from 0 to {}.", desc_.first_plane,
           desc_.plane_count, n[2] - 1);
  }
  slab_points_ = n[0] * n[1] * desc_.plane_count;
  point_bytes_ = desc_.kind == FERRY_PW_COMPLEX ? sizeof(Complex) : sizeof(double);
  check(ferry_device_get(&device_));
  memory_ = exchange_memory();
  std::vector<StickClaim> claims = sticks_of(list).claims;
  sticks_ = std::make_unique<StickPlan>(
      std::array{n[0], n[1], n[2]}, indices_of(claims, PlaneIndex(n)),
      std::span(reinterpret_cast<const Miller *>(desc_.miller), desc_.count), desc_.kind);
  return claims;
}

void Plan::join(std::span<const Holding> ranks, std::span<const StickClaim> mine) {
  std::vector<int> counts;
  std::vector<int> starts;
  std::vector<StickClaim> all;
  comm_->together(Call::create, [&] {
    int64_t total = 0;
    for (const Holding &rank : ranks) {
      starts.push_back(static_cast<int>(2 * total));
      counts.push_back(static_cast<int>(2 * rank.sticks));
      total += rank.sticks;
      if (total > most_sticks) refuse("there are over {} sticks. Use a smaller grid.", most_sticks);
    }
    all.resize(total);
  });
  check_mpi(MPI_Allgatherv(mine.data(), counts[comm_->rank()], MPI_INT64_T, all.data(),
                           counts.data(), starts.data(), MPI_INT64_T, comm_->get()),
            "MPI_Allgatherv");
  comm_->together(Call::create,
                  [&] { check_sticks(ranks, all, PlaneIndex(desc_.n), comm_->rank()); });
  comm_->together(Call::create, [&] {
    exchange_ = std::make_unique<Exchange>(ranks, comm_->rank(), memory_);
    if (desc_.plane_count == 0) return;
    planes_ = std::make_unique<PlanePlan>(std::array{desc_.n[0], desc_.n[1]},
                                          indices_of(all, PlaneIndex(desc_.n)), desc_.kind);
  });
}

void Plan::check_arrays(const Work &work) const {
  toolkit::check_batch(work.count);
  const uintptr_t plane_bytes =
      check_fields(work.planes, "planes", work.count, slab_points_, point_bytes_);
  const uintptr_t list_bytes =
      check_fields(work.coefficients, "coefficients", work.count, desc_.count, sizeof(Complex));
  const auto planes = reinterpret_cast<uintptr_t>(work.planes.data);
  const auto list = reinterpret_cast<uintptr_t>(work.coefficients.data);
  if (plane_bytes > 0 && list_bytes > 0 &&
      (planes - list < list_bytes || list - planes < plane_bytes)) {
    refuse("planes and coefficients overlap. Pass separate arrays.");
  }
}

void Plan::run_planes(const Work &work, int64_t first, int64_t count, Complex *slab) const {
  if (slab_points_ == 0) return;
  const int64_t together = work.planes.distance == slab_points_ ? count : 1;
  for (int64_t field = 0; field < count; field += together) {
    void *const planes = static_cast<std::byte *>(work.planes.data) +
                         ((first + field) * work.planes.distance * point_bytes_);
    Complex *const sticks = slab + (field * exchange_->slab_size());
    const int64_t plane_count = together * desc_.plane_count;
    check(work.direction == Direction::forward
              ? ferry_plane_forward(planes_->get(), plane_count, planes, sticks, work.stream)
              : ferry_plane_backward(planes_->get(), plane_count, sticks, planes, work.stream));
  }
}

void Plan::run_sticks(const Work &work, int64_t first, int64_t count, Complex *all) const {
  for (int64_t field = 0; desc_.count > 0 && field < count; ++field) {
    Complex *const list = static_cast<Complex *>(work.coefficients.data) +
                          ((first + field) * work.coefficients.distance);
    Complex *const sticks = all + (field * exchange_->sticks_size());
    check(work.direction == Direction::forward
              ? ferry_stick_forward(sticks_->get(), sticks, list, work.scale, work.stream)
              : ferry_stick_backward(sticks_->get(), list, sticks, work.scale, work.stream));
  }
}

// The ranks agree before each exchange and once at the end, so no result is made from the data of a
// rank that has failed.
void Plan::run(const Work &work) {
  const bool forward = work.direction == Direction::forward;
  const int64_t step = std::min(work.count, exchange_->most_fields());
  Block slab;
  Block sticks;
  Block messages;
  Fault fault;
  fault.attempt([&] {
    check_arrays(work);
    slab = allocate(step * exchange_->slab_size(), memory_, device_, work.stream);
    sticks = allocate(step * exchange_->sticks_size(), memory_, device_, work.stream);
    messages = allocate(exchange_->messages_size(step), memory_, device_, work.stream);
  });
  const auto run_half = [&](bool of_planes, int64_t first, int64_t count) {
    fault.attempt([&] {
      of_planes ? run_planes(work, first, count, slab.get())
                : run_sticks(work, first, count, sticks.get());
      if (work.stream != nullptr) check(ferry_stream_synchronize(work.stream));
    });
  };
  for (int64_t first = 0;; first += step) {
    const int64_t count = std::min(step, work.count - first);
    const Exchange::Round round{work.direction, count, slab.get(), sticks.get(), messages.get()};
    if (count > 0) {
      run_half(forward, first, count);
      fault.attempt([&] { exchange_->pack(round); });
    }
    comm_->agree(forward ? Call::forward : Call::backward, fault,
                 {{"the plan's number", number_}, {"count", work.count}});
    if (count <= 0) return;
    fault.attempt([&] { exchange_->send_and_unpack(round, comm_->get()); });
    run_half(!forward, first, count);
  }
}

}  // namespace ferry::mpi
