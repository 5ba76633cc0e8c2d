#include "host/exchange/exchange.hpp"

#include <bit>
#include <cmath>

namespace ferry::host {
namespace {

constexpr size_t most_seat_bytes = size_t{128} << 20;  // for all the seats, unless one takes more

// Two bands by four orbitals fetch a third as much of the grids as lone pairs would. With one
// orbital there is little to share, and a single seat stays in cache best.
Seating seating_for(int64_t bands, int64_t orbitals, size_t seat_bytes) {
  const auto fitting =
      static_cast<int64_t>(std::bit_floor(std::max<size_t>(most_seat_bytes / seat_bytes, 1)));
  const int64_t width =
      std::clamp<int64_t>(orbitals, 1, std::min<int64_t>(most_seats / 2, fitting));
  const bool has_two_bands = bands > 1 && width > 1 && 2 * width <= fitting;
  return {.bands = has_two_bands ? 2 : 1, .width = width};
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
    : kind_(kind), stages_(kernels, shape, list.n()[2], columns), positions_(list.size()) {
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
Seating Exchange<Real>::seating(const Sweep<Real> &sweep) const {
  const int64_t orbitals = std::ssize(sweep.orbitals);
  return seating_for(std::ssize(sweep.bands),
                     stages_.shape().is_real ? (orbitals + 1) / 2 : orbitals,
                     stages_.seat_size() * sizeof(Real));
}

template <class Real>
void Exchange<Real>::run_sweep(const Member &member, const Sweep<Real> &sweep, Share bands,
                               const Real *kernel, Real *seats, Real *work) const {
  const Share planes = member.share(stages_.planes());
  const Share tiles = member.share(stages_.tiles());
  if (!planes.is_empty()) stages_.prepare(work);
  for (int64_t i = bands.begin; sweep.orbitals.empty() && i < bands.end; ++i) {
    for (int64_t c = 0; c < sweep.components; ++c)
      stages_.scale(sweep.bands[i].sums + (c * sweep.bands[i].sums_step), planes, sweep.keep);
  }
  using Pairs = Sweep<Real>::Pairs;
  const auto step = [&](Pairs old, Pairs fresh) {
    stages_.run_planes(planes, old, fresh, sweep.components, seats, work);
    if (fresh.empty()) return;
    member.barrier();
    stages_.run_sticks(tiles, fresh.size(), kernel, seats, work);
    member.barrier();
  };
  sweep.for_each_step(bands, stages_.shape().is_real, seating(sweep), std::cref(step));
}

// The team shares the planes and the tiles of each step. Where there are too few of those to go
// round evenly, each thread takes whole bands of a one-way sweep, with seats of its own. Either
// way, a point's sums keep their order.
template <class Real>
void Exchange<Real>::run(const ferry_exchange_args &args, double scale) const {
  const PlaneShape &shape = stages_.shape();
  std::vector<Sweep<Real>> sweeps = sweeps_of<Real>(args, static_cast<int64_t>(shape.width()));
  int64_t pairs = 0;
  size_t seats_size = 0;
  for (const Sweep<Real> &sweep : sweeps) {
    pairs += std::ssize(sweep.bands) * std::ssize(sweep.orbitals);
    const auto [bands, width] = seating(sweep);
    seats_size = std::max(seats_size, Desks<Real>::in_pages(bands * width * stages_.seat_size()));
  }
  const auto points = static_cast<int64_t>(stages_.planes() * shape.nx * shape.ny);
  int64_t threads = team_size(std::clamp<int64_t>(2 * pairs, 1, 1 << 16) * points);
  const bool is_solo = sweeps.size() == 1 && threads > 1 && 8 * threads > stages_.planes() &&
                       std::ssize(sweeps[0].bands) >= threads &&
                       threads * seats_size * sizeof(Real) <= most_seat_bytes;
  if (!is_solo) threads = std::min(threads, std::max(stages_.planes(), stages_.tiles()));
  const Desks<Real> desks({{{is_solo ? threads : stages_.planes(), stages_.work_size()},
                            {stages_.tiles(), stages_.stick_work_size()}}});
  const size_t kernel_size = Desks<Real>::in_pages(stages_.kernel_size());
  const Scratch<Real> scratch(kernel_size + desks.offset(threads) +
                              ((is_solo ? threads : 1) * seats_size));
  Real *const kernel = scratch.data();
  Real *const seats = kernel + kernel_size + desks.offset(threads);
  const auto body = [&](const Member &member) {
    Real *const work = kernel + kernel_size + desks.offset(member.rank);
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
  run_team(static_cast<int>(threads), std::cref(body));
}

template class Exchange<float>;
template class Exchange<double>;

}  // namespace ferry::host
