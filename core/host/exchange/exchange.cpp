#include "host/exchange/exchange.hpp"

#include <cmath>
#include <utility>

namespace ferry::host {
namespace {

// More pairs in flight share each plane of a band or an orbital, but their seats leave the cache.
size_t seats_for(size_t seat_bytes) {
  return seat_bytes < (2 << 20) ? 4 : 2;
}

}  // namespace

template <class Real>
std::unique_ptr<const Exchange<Real>> Exchange<Real>::make(const Kernels<Real> &kernels,
                                                           const PlaneShape &shape, size_t nz,
                                                           int32_t kind,
                                                           std::vector<int32_t> miller) {
  const size_t listed = miller.size();
  if (shape.is_real) miller.resize(2 * listed);
  for (size_t i = listed; i < miller.size(); ++i) miller[i] = -miller[i - listed];
  ferry_pw_desc desc{};
  std::ranges::copy(std::array{shape.nx, shape.ny, nz}, desc.n);
  desc.count = std::ssize(miller) / 3;
  desc.miller = miller.data();
  const toolkit::MillerList list(desc);
  auto made = std::make_unique<const Exchange>(kernels, shape, kind, list,
                                               Columns(list, false, kernels.lanes));
  const bool suits =
      listed > 0 && made->stages_.can_run() && made->stages_.kernel_size() <= UINT32_MAX;
  return suits ? std::move(made) : nullptr;
}

template <class Real>
Exchange<Real>::Exchange(const Kernels<Real> &kernels, const PlaneShape &shape, int32_t kind,
                         const toolkit::MillerList &list, const Columns &columns)
    : kind_(kind),
      stages_(kernels, shape, list.n()[2], columns),
      seats_(seats_for(stages_.seat_size() * sizeof(Real))),
      positions_(list.size()) {
  for (int64_t g = 0; g < list.size(); ++g)
    positions_[g] = stages_.kernel_position(columns.place(g));
}

// A real plan's backward transform keeps the real part, which is what an even kernel does to each
// of two real densities. FERRY_PW_REAL_HALF implies the same kernel at -G. For FERRY_PW_REAL, the
// even part is the mean over G and -G.
template <class Real>
void Exchange<Real>::lay_kernel(const Member &member, const Real *listed, Real scale,
                                Real *kernel) const {
  const Share cells = member.share(static_cast<int64_t>(stages_.kernel_size()));
  std::fill(kernel + cells.begin, kernel + cells.end, Real{});
  const int64_t count = std::ssize(positions_) / (kind_ == FERRY_PW_COMPLEX ? 1 : 2);
  const Share share = member.share(count);
  if (kind_ == FERRY_PW_REAL) scale /= 2;
  member.barrier();
  for (int64_t g = share.begin; g < share.end; ++g) {
    kernel[positions_[g]] = scale * listed[g];
    if (kind_ == FERRY_PW_REAL_HALF) kernel[positions_[count + g]] = scale * listed[g];
  }
  member.barrier();
  if (kind_ != FERRY_PW_REAL) return;
  for (int64_t g = share.begin; g < share.end; ++g)
    kernel[positions_[count + g]] += scale * listed[g];
  member.barrier();
}

template <class Real>
void Exchange<Real>::measure_orbitals(const Member &member, Sweep<Real> &sweep) const {
  const Share share = member.share(std::ssize(sweep.orbitals));
  for (int64_t j = share.begin; j < share.end; ++j) {
    State<Real> &orbital = sweep.orbitals[j];
    Real largest = 0;
    for (int64_t c = 0; c < sweep.components; ++c) {
      stages_.for_each_run(orbital.values + (c * orbital.values_step), {0, stages_.planes()},
                           [&](const Real *run, size_t length) {
                             largest =
                                 std::max(largest, stages_.pair_kernels().magnitude(run, length));
                           });
    }
    orbital.exponent = std::isnormal(largest) ? std::ilogb(largest) : 0;
  }
  member.barrier();
}

template <class Real>
void Exchange<Real>::run_sweep(const Member &member, const Sweep<Real> &sweep, Share bands,
                               const Real *kernel, Real *seats, Real *work) const {
  const Share planes = member.share(stages_.planes());
  const Share tiles = member.share(stages_.tiles());
  for (int64_t i = bands.begin; sweep.orbitals.empty() && i < bands.end; ++i) {
    for (int64_t c = 0; c < sweep.components; ++c)
      stages_.scale(sweep.bands[i].sums + (c * sweep.bands[i].sums_step), planes, sweep.keep);
  }
  std::array<std::array<Pair<Real>, most_seats>, 2> lists{};
  std::span<Pair<Real>> old(lists[0].data(), 0);
  std::span<Pair<Real>> fresh(lists[1].data(), 0);
  const auto step = [&] {
    stages_.run_planes(planes, old, fresh, sweep.components, seats, work);
    if (!fresh.empty()) {
      member.barrier();
      stages_.run_sticks(tiles, fresh.size(), kernel, seats, work);
      member.barrier();
    }
    old = std::exchange(fresh, old.first(0));
  };
  const auto seat = [&](const Pair<Real> &pair) {
    fresh = {fresh.data(), fresh.size() + 1};
    fresh.back() = pair;
    if (fresh.size() == seats_) step();
  };
  sweep.for_each_pair(bands, stages_.shape().is_real, static_cast<int64_t>(seats_),
                      std::cref(seat));
  if (!fresh.empty()) step();
  step();
}

// On a small grid each thread takes whole bands of a one-way sweep, with seats of its own. The team
// shares the planes and tiles of every other pair. Either way, a point's sums keep their order.
template <class Real>
void Exchange<Real>::run(const ferry_exchange_args &args, double scale) const {
  const PlaneShape &shape = stages_.shape();
  std::vector<Sweep<Real>> sweeps = sweeps_of<Real>(args, static_cast<int64_t>(shape.width()));
  int64_t pairs = 0;
  for (const Sweep<Real> &sweep : sweeps)
    pairs += std::ssize(sweep.bands) * std::ssize(sweep.orbitals);
  pairs = std::clamp<int64_t>(pairs, 1, 1 << 16);
  const int threads =
      team_size(pairs * stages_.planes() * static_cast<int64_t>(shape.nx * shape.ny));
  const size_t seats_size =
      Desks<Real>::in_pages(std::min<size_t>(seats_, pairs) * stages_.seat_size());
  const size_t work_size = Desks<Real>::in_pages(stages_.work_size());
  const size_t kernel_size = Desks<Real>::in_pages(stages_.kernel_size());
  const bool is_solo = sweeps.size() == 1 && std::ssize(sweeps[0].bands) >= threads &&
                       seats_size * sizeof(Real) <= (size_t{8} << 20);
  const Scratch<Real> scratch(kernel_size + (threads * work_size) +
                              ((is_solo ? threads : 1) * seats_size));
  Real *const kernel = scratch.data();
  Real *const seats = kernel + kernel_size + (threads * work_size);
  const auto body = [&](const Member &member) {
    Real *const work = kernel + kernel_size + (member.rank * work_size);
    stages_.prepare(work);
    lay_kernel(member, static_cast<const Real *>(args.kernel), static_cast<Real>(scale), kernel);
    for (Sweep<Real> &sweep : sweeps) {
      if (shape.is_real && sweep.form != Sweep<Real>::one_way) measure_orbitals(member, sweep);
      const int64_t count = std::ssize(sweep.bands);
      const int64_t solos = is_solo ? count - (count % member.size) : 0;
      if (solos > 0)
        run_sweep({}, sweep, member.share(solos), kernel, seats + (member.rank * seats_size), work);
      if (solos == count) continue;
      member.barrier();
      run_sweep(member, sweep, {solos, count}, kernel, seats, work);
    }
  };
  run_team(threads, std::cref(body));
}

template class Exchange<float>;
template class Exchange<double>;

}  // namespace ferry::host
