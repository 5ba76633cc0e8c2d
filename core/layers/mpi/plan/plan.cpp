#include "layers/mpi/plan/plan.hpp"

#include <climits>
#include <mutex>
#include <unordered_set>

#include "layers/mpi/plan/processor.hpp"
#include "layers/mpi/plan/share.hpp"
#include "toolkit/fork.hpp"
#include "toolkit/operators.hpp"

namespace ferry::mpi {
namespace {

using toolkit::refuse;

// Each is two of MPI's values, when claimed and when transposed.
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

Box block_of(const ferry_mpi_desc &desc) {
  if (desc.plane_count == 0) return {};
  return {desc.first_plane, desc.plane_count, desc.first_row,
          desc.row_count != 0 ? desc.row_count : desc.n[1]};
}

// A rank with no planes has no use for padding, and may give any.
Padding extents_of(const ferry_mpi_desc &desc) {
  if (desc.plane_count == 0) return {desc.n[0], desc.n[1]};
  return {desc.padded_n[0] != 0 ? desc.padded_n[0] : desc.n[0],
          desc.padded_n[1] != 0 ? desc.padded_n[1] : block_of(desc).rows};
}

constinit std::mutex live_mutex;
const bool survives_fork = toolkit::hold_across_fork<live_mutex>();

// Never destroyed, since a caller's static plan may outlive this library's statics.
constinit std::unordered_set<const void *> *live_plans = nullptr;

bool is_live(const void *address) {
  const std::lock_guard lock(live_mutex);
  return live_plans != nullptr && live_plans->contains(address);
}

}  // namespace

void DistributedPlan::create(const ferry_mpi_desc &desc, int64_t origin) {
  desc_ = desc;
  number_ = comm_->next_plan_number();
  std::vector<StickClaim> mine;
  Holding own{};
  comm_->together([&] {
    check_share(origin);
    mine = prepare();
    own = {block_of(desc_), std::ssize(mine),
           desc_.count,     kind_of_rank(is_on_device_),
           host_threads(),  memory_ == FERRY_MEMORY_DEVICE ? 1 : 0};
    holdings_.resize(comm_->size());
    const std::lock_guard lock(live_mutex);
    if (live_plans == nullptr) live_plans = new std::unordered_set<const void *>;
    live_plans->insert(this);
  });
  comm_->gather(own, holdings_.data());
  join(mine, origin);
}

DistributedPlan::~DistributedPlan() {
  const std::lock_guard lock(live_mutex);
  if (live_plans != nullptr) live_plans->erase(this);
}

// A serial plan refuses any call after a reset, and this one's costs least.
bool DistributedPlan::predates_a_reset() const {
  Complex point;
  return ferry_pw_backward(witness_.get(), nullptr, &point, 1, nullptr) == FERRY_INVALID_ARGUMENT;
}

bool DistributedPlan::is_made_from(const ferry_mpi_desc &desc) const {
  return std::ranges::equal(desc.n, desc_.n) && desc.kind == desc_.kind &&
         desc.flags == desc_.flags && block_of(desc) == block_of(desc_) &&
         extents_of(desc) == extents_of(desc_) && desc.count == desc_.count &&
         (desc.count == 0 ||
          (desc.miller != nullptr && memtype_of(desc.miller) != FERRY_MEMORY_DEVICE &&
           std::equal(miller_.begin(), miller_.end(), desc.miller))) &&
         !predates_a_reset();
}

Layout DistributedPlan::slab_layout(bool is_complex, int64_t grids) const {
  if (has_rows()) {
    return tiling(toolkit::Space::grid)
        .layout(slabs_[comm_->rank()], shape_.space.type.as(is_complex), grids);
  }
  Layout layout = shape_.space.repeated(grids, shape_.space_distance);
  layout.type.is_complex = is_complex;
  return layout;
}

Tiling DistributedPlan::tiling(toolkit::Space space) const {
  if (space == toolkit::Space::list) return {lists_, {0, all_vectors_, 0, 1}, 1, true};
  return {blocks_, {0, desc_.n[2], 0, desc_.n[1]}, desc_.n[0], false};
}

const DistributedPlan &DistributedPlan::named(const ferry_pw_plan *given, const char *name) const {
  if (!is_live(given)) {
    refuse(
        "{} is not a live ferry_mpi_plan. Pass a distributed plan, cast to ferry_pw_plan *, or "
        "null.",
        name);
  }
  const auto &other = *reinterpret_cast<const DistributedPlan *>(given);
  if (other.comm_ != comm_)
    refuse("{} is on another communicator. Make both plans on the same one.", name);
  const Box own = block_of(desc_);
  const Box theirs = block_of(other.desc_);
  if (std::ranges::equal(desc_.n, other.desc_.n) && theirs != own) {
    refuse(
        "{} has first_plane {}, plane_count {}, first_row {} and row_count {}, but the "
        "plan has {}, {}, {} and {}, counting from 0. Make the two agree.",
        name, theirs.first_plane, theirs.planes, theirs.first_row, theirs.rows, own.first_plane,
        own.planes, own.first_row, own.rows);
  }
  toolkit::check_same_grid(list_of(desc_), list_of(other.desc_), name);
  return other;
}

void DistributedPlan::check_share(int64_t origin) {
  const auto &n = desc_.n;
  ferry_pw_desc list = list_of(desc_);
  list.padded_n[0] = list.padded_n[1] = 0;
  check_list(list);
  const Box block = block_of(desc_);
  if (block.first_plane < 0 || block.planes < 0 || block.planes > n[2] - block.first_plane) {
    refuse("first_plane is {} and plane_count {}. Give planes from {} to {}.",
           block.first_plane + origin, block.planes, origin, n[2] - 1 + origin);
  }
  if (block.first_row < 0 || block.rows < 0 || block.rows > n[1] - block.first_row) {
    refuse(
        "first_row is {} and row_count {}. Give rows from {} to {}. A row_count of 0 means all "
        "rows, so a rank with none gives no planes.",
        block.first_row + origin, desc_.row_count, origin, n[1] - 1 + origin);
  }
  const Padding extents = extents_of(desc_);
  if (extents[1] < block.rows) {
    refuse("padded_n[1] is {}, below this rank's rows. Give at least {}, or 0 for no padding.",
           extents[1], block.rows);
  }
  check_list({sizeof list,
              {n[0], block.rows, block.planes},
              0,
              nullptr,
              desc_.kind,
              desc_.flags,
              {extents[0], extents[1]}});
  std::ranges::copy(extents, desc_.padded_n);
  const toolkit::ElementType complex{.is_single = toolkit::is_single(desc_), .is_complex = true};
  shape_ = {
      .space = Layout::grid(complex.as(!is_real()), {n[0], block.rows, block.planes}, extents),
      .frequency = Layout::packed(complex, desc_.count),
      .space_distance = extents[0] * extents[1] * block.planes};
}

std::vector<StickClaim> DistributedPlan::prepare() {
  const auto &n = desc_.n;
  miller_.assign(desc_.miller, desc_.miller + (3 * desc_.count));
  desc_.miller = miller_.data();
  check(ferry_device_get(&device_));
  const bool is_kept_on_host = (desc_.flags & FERRY_ON_HOST) != 0;
  is_on_device_ = !is_kept_on_host && device_api() != "host";
  memory_ = is_kept_on_host ? FERRY_MEMORY_HOST : transpose_memory();
  witness_ = PwPlan({1, 1, 1}, {}, FERRY_PW_COMPLEX, FERRY_ON_HOST);
  std::vector<StickClaim> claims = sticks_of(list_of(desc_)).claims;
  sticks_ = std::make_unique<StickPlan>(
      std::array{n[0], n[1], n[2]}, indices_of(claims, PlaneIndex(n)),
      std::span(reinterpret_cast<const Miller *>(desc_.miller), desc_.count), desc_.kind,
      desc_.flags);
  return claims;
}

// Only ranks with points get planes, since the others are not told of a partner or of weights. They
// get them in the order of their blocks, so that many rows stay where they are.
void DistributedPlan::deal_slabs() {
  std::vector<size_t> holders;
  for (const Holding &rank : holdings_) {
    if (rank.block.planes > 0) holders.push_back(blocks_.size());
    blocks_.push_back(rank.block);
    lists_.push_back({all_vectors_, rank.vectors, 0, 1});
    all_vectors_ += rank.vectors;
  }
  if (std::ranges::all_of(holders, [&](size_t rank) { return blocks_[rank].rows == desc_.n[1]; }))
    return;
  std::ranges::stable_sort(holders, {}, [&](size_t rank) { return blocks_[rank].first_plane; });
  std::vector<double> weights(blocks_.size());
  for (const size_t rank : holders) weights[rank] = 1;
  const std::vector<int64_t> planes = share_evenly(desc_.n[2], weights, comm_->nodes.turns());
  slabs_.resize(blocks_.size());
  int64_t first = 0;
  for (const size_t rank : holders) {
    if (planes[rank] > 0) slabs_[rank] = {first, planes[rank], 0, desc_.n[1]};
    first += planes[rank];
  }
}

void DistributedPlan::join(std::span<const StickClaim> mine, int64_t origin) {
  std::vector<int> counts;
  std::vector<int> starts;
  std::vector<StickClaim> all;
  const auto make_room = [&] {
    check_blocks(holdings_, desc_.n[1], desc_.n[2], origin);
    deal_slabs();
    int64_t total = 0;
    for (const Holding &rank : holdings_) {
      starts.push_back(static_cast<int>(2 * total));
      counts.push_back(static_cast<int>(2 * rank.sticks));
      total += rank.sticks;
      if (total > most_sticks) refuse("there are over {} sticks. Use a smaller grid.", most_sticks);
    }
    all.resize(total);
  };
  comm_->together(make_room, Fault::every_rank);
  check_mpi(MPI_Allgatherv(mine.data(), counts[comm_->rank()], MPI_INT64_T, all.data(),
                           counts.data(), starts.data(), MPI_INT64_T, comm_->get()),
            "MPI_Allgatherv");
  comm_->together([&] { check_sticks(holdings_, all, PlaneIndex(desc_.n), comm_->rank()); });
  comm_->together([&] {
    transpose_ = std::make_unique<Transpose>(holdings_, slabs(), comm_->rank(), memory_,
                                             shape_.frequency.type,
                                             has_rows() ? desc_.n[0] * desc_.n[1] : 0);
    if (slab_layout(false).is_empty()) return;
    planes_ = std::make_unique<PlanePlan>(
        std::array{desc_.n[0], desc_.n[1]}, indices_of(all, PlaneIndex(desc_.n)), desc_.kind,
        desc_.flags, has_rows() ? Padding{} : std::to_array(desc_.padded_n));
  });
}

}  // namespace ferry::mpi
