#include "mpi/plan.hpp"

#include <climits>
#include <mutex>
#include <set>

#include "toolkit/abi.hpp"

template <>
inline constexpr size_t ferry::toolkit::first_size<ferry_mpi_desc> =
    offsetof(ferry_mpi_desc, padded_n);

namespace ferry::mpi {
namespace {

using toolkit::refuse;

// Each is two of MPI's values, when claimed and when exchanged.
constexpr int64_t most_sticks = INT_MAX / 2;

std::vector<Stick> indices_of(std::span<const StickClaim> claims, const PlaneIndex &plane) {
  std::vector<Stick> sticks;
  sticks.reserve(claims.size());
  for (const StickClaim &claim : claims) sticks.push_back(plane.stick(claim.position));
  return sticks;
}

struct LivePlans {
  std::mutex mutex;
  std::set<const void *> addresses;
};

// Never destroyed, since a caller's static plan may outlive this library's statics.
LivePlans &live_plans() {
  static auto *const plans = new LivePlans;
  return *plans;
}

}  // namespace

Plan::Plan(const ferry_mpi_desc *given, std::shared_ptr<Communicator> comm)
    : comm_(std::move(comm)) {
  Fault fault;
  fault.attempt([&] { desc_ = toolkit::read_descriptor(given); });
  comm_->agree(Call::create, fault,
               {{"n[0]", desc_.n[0]},
                {"n[1]", desc_.n[1]},
                {"n[2]", desc_.n[2]},
                {"kind", desc_.kind},
                {"the flag FERRY_SINGLE", desc_.flags & FERRY_SINGLE}});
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
  const std::lock_guard lock(live_plans().mutex);
  live_plans().addresses.insert(this);
}

Plan::~Plan() {
  const std::lock_guard lock(live_plans().mutex);
  live_plans().addresses.erase(this);
}

const Plan *Plan::find(const void *address) {
  const std::lock_guard lock(live_plans().mutex);
  return live_plans().addresses.contains(address) ? static_cast<const Plan *>(address) : nullptr;
}

std::vector<StickClaim> Plan::prepare() {
  const auto &n = desc_.n;
  const ferry_pw_desc list{.struct_size = sizeof list,
                           .n = {n[0], n[1], n[2]},
                           .count = desc_.count,
                           .miller = desc_.miller,
                           .kind = desc_.kind,
                           .flags = desc_.flags,
                           .padded_n = {desc_.padded_n[0], desc_.padded_n[1]}};
  check_list(list);
  if (desc_.plane_count == 0) desc_.first_plane = 0;
  if (desc_.first_plane < 0 || desc_.plane_count < 0 ||
      desc_.plane_count > n[2] - desc_.first_plane) {
    refuse("first_plane is {} and plane_count {}. Give planes from 0 to {}.", desc_.first_plane,
           desc_.plane_count, n[2] - 1);
  }
  const Padding extents = toolkit::allocated_extents(desc_);
  slab_size_ = n[0] * n[1] == 0 ? 0 : extents[0] * extents[1] * desc_.plane_count;
  check(ferry_device_get(&device_));
  const bool is_kept_on_host = (desc_.flags & FERRY_ON_HOST) != 0;
  is_on_device_ = !is_kept_on_host && device_api() != "host";
  memory_ = is_kept_on_host ? FERRY_MEMORY_HOST : exchange_memory();
  std::vector<StickClaim> claims = sticks_of(list).claims;
  sticks_ = std::make_unique<StickPlan>(
      std::array{n[0], n[1], n[2]}, indices_of(claims, PlaneIndex(n)),
      std::span(reinterpret_cast<const Miller *>(desc_.miller), desc_.count), desc_.kind,
      desc_.flags);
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
    exchange_ =
        std::make_unique<Exchange>(ranks, comm_->rank(), memory_, toolkit::is_single(desc_));
    if (desc_.plane_count == 0) return;
    planes_ = std::make_unique<PlanePlan>(std::array{desc_.n[0], desc_.n[1]},
                                          indices_of(all, PlaneIndex(desc_.n)), desc_.kind,
                                          desc_.flags, std::to_array(desc_.padded_n));
  });
}

}  // namespace ferry::mpi
