#include "layers/mpi/plan.hpp"

#include <climits>
#include <mutex>
#include <set>

#include "toolkit/operator_operands.hpp"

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

ferry_pw_desc list_of(const ferry_mpi_desc &desc) {
  return {.struct_size = sizeof(ferry_pw_desc),
          .n = {desc.n[0], desc.n[1], desc.n[2]},
          .count = desc.count,
          .miller = desc.miller,
          .kind = desc.kind,
          .flags = desc.flags,
          .padded_n = {desc.padded_n[0], desc.padded_n[1]}};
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

const Plan &Plan::output_plan(const ferry_pw_plan *given) const {
  if (given == nullptr) return *this;
  const Plan *const other = find(given);
  if (other == nullptr) {
    refuse(
        "output_plan is not a live ferry_mpi_plan. Pass a distributed plan, cast to ferry_pw_plan "
        "*, or null.");
  }
  if (other->comm_ != comm_) {
    refuse("output_plan is on another communicator. Make both plans on the same one.");
  }
  const ferry_mpi_desc &theirs = other->desc_;
  toolkit::check_same_grid(list_of(desc_), list_of(theirs));
  if (theirs.first_plane != desc_.first_plane || theirs.plane_count != desc_.plane_count) {
    refuse(
        "output_plan has first_plane {} and plane_count {}, but the plan has {} and {}. Make the "
        "two agree.",
        theirs.first_plane, theirs.plane_count, desc_.first_plane, desc_.plane_count);
  }
  return *other;
}

std::vector<StickClaim> Plan::prepare() {
  const auto &n = desc_.n;
  const ferry_pw_desc list = list_of(desc_);
  check_list(list);
  if (desc_.plane_count == 0) desc_.first_plane = 0;
  if (desc_.first_plane < 0 || desc_.plane_count < 0 ||
      desc_.plane_count > n[2] - desc_.first_plane) {
    refuse("first_plane is {} and plane_count {}. Give planes from 0 to {}.", desc_.first_plane,
           desc_.plane_count, n[2] - 1);
  }
  const Padding extents = toolkit::allocated_extents(desc_);
  std::ranges::copy(extents, desc_.padded_n);
  const toolkit::ElementType complex{.is_single = toolkit::is_single(desc_), .is_complex = true};
  shape_ = {.space = toolkit::Layout::grid(complex.as(!is_real()), {n[0], n[1], desc_.plane_count},
                                           extents),
            .frequency = toolkit::Layout::packed(complex, desc_.count),
            .space_distance = extents[0] * extents[1] * desc_.plane_count};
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
