// The operators of ferry/operators.h, from the stages of the transform. Apply and density never
// store the grid, and a convolution never brings the spectrum into the caller's order. Each takes
// all its scratch before it writes anything.
#include "host/exchange/exchange.hpp"
#include "host/pw/density_loop.hpp"
#include "host/pw/real_weights.hpp"
#include "host/pw/whole.hpp"
#include "toolkit/operators.hpp"

namespace ferry::host {
namespace {

using toolkit::fields_in_band;

template <class Real>
void prepare_band(const PlaneStage<Real> &stage, int64_t fields, Real *work) {
  for (int64_t field = 0; field < fields; ++field)
    stage.prepare(work + (field * stage.work_size()));
}

}  // namespace

template <class Real>
void PlaneWave<Real>::load_band(const Member &member, const Real *band, int64_t distance,
                                int64_t fields, Real *blocks, Real *work) const {
  const auto scale = static_cast<Real>(kind_factor(kind_, Direction::backward));
  for (int64_t i = 0; i < fields; ++i)
    sticks_backward(member, band + (2 * i * distance), scale, blocks + (i * tiles_.size()), work);
}

// NOLINTBEGIN(portability-template-virtual-member-function): they are instantiated below

// With one list, the blocks and the work areas serve both directions.
template <class Real>
void PlaneWave<Real>::apply(const WithOperators &output_plan, const ferry_apply_args &args,
                            double scale) const {
  const auto &to = static_cast<const PlaneWave &>(output_plan);
  if (band_lanes_ && &to == this && args.potential_kind == FERRY_FACTOR_REAL &&
      band_lanes_->suits(args.count)) {
    band_lanes_->apply(args, scale);
    return;
  }
  const int64_t fields = fields_in_band(args.potential_kind);
  const size_t to_blocks = &to == this ? 0 : fields * tiles_.size();
  const size_t to_work = &to == this ? 0 : fields * planes_.work_size();
  const FieldNeeds needs{.points = 2 * fields * reals(),
                         .shared = to_blocks + (fields * to.tiles_.size()),
                         .stages = {{{planes(), to_work + (fields * to.planes_.work_size())},
                                     {sticks_.tiles(), sticks_.work_size()},
                                     {to.sticks_.tiles(), to.sticks_.work_size()}}}};
  const auto *const potential = static_cast<const Real *>(args.potential);
  const int64_t potential_plane =
      plane_distance() * (args.potential_kind == FERRY_FACTOR_COMPLEX ? 2 : 1);
  const auto input = [&](int64_t field) {
    return static_cast<const Real *>(args.input) + (2 * field * args.input_distance);
  };
  const auto result = [&](int64_t field) {
    return Result<Real>{
        .coefficients = static_cast<Real *>(args.output) + (2 * field * args.output_distance),
        .scale = static_cast<Real>(scale * kind_factor(to.kind_, Direction::forward)),
        .keep = static_cast<Real>(args.keep),
        .diagonal = static_cast<const Real *>(args.diagonal),
        .input = input(field)};
  };
  for_each_field<Real>(args.count / fields, needs,
                       [&](const Member &member, int64_t band, Real *blocks, Real *work) {
                         load_band(member, input(band * fields), args.input_distance, fields,
                                   blocks, work);
                         member.barrier();
                         const Share share = member.share(planes());
                         if (!share.is_empty()) prepare_band(planes_, fields, work);
                         if (!share.is_empty() && &to != this)
                           prepare_band(to.planes_, fields, work + to_work);
                         for (int64_t z = share.begin; z < share.end; ++z) {
                           apply_to_plane(at_plane(z, blocks, work),
                                          to.at_plane(z, blocks + to_blocks, work + to_work),
                                          {potential + (z * potential_plane), args.potential_kind,
                                           plane_distance() * planes()});
                         }
                         member.barrier();
                         for (int64_t i = 0; i < fields; ++i) {
                           to.sticks_forward(member, blocks + to_blocks + (i * to.tiles_.size()),
                                             result((band * fields) + i), work);
                         }
                       });
}

template <class Real>
void PlaneWave<Real>::add_density(const ferry_density_args &args, double scale) const {
  if (band_lanes_ && args.density_kind == FERRY_FACTOR_REAL && band_lanes_->suits(args.count)) {
    band_lanes_->add_density(args, scale);
    return;
  }
  constexpr size_t group_bytes = size_t{8} << 20;
  const int64_t fields = fields_in_band(args.density_kind);
  const int64_t bands = args.count / fields;
  const size_t band_size = fields * tiles_.size();
  const int64_t threads = team_size(args.count * reals());
  const auto fitting = static_cast<int64_t>(threads * group_bytes / (band_size * sizeof(Real)));
  const int64_t group = fitting < threads ? 1 : std::min(threads, bands);
  const Stages stages{{{planes(), fields * planes_.work_size()},
                       {std::max(sticks_.tiles(), group), sticks_.work_size()}}};
  const auto load = [&](const Member &member, int64_t band, Real *blocks, Real *work) {
    load_band(member,
              static_cast<const Real *>(args.input) + (2 * band * fields * args.input_distance),
              args.input_distance, fields, blocks, work);
  };
  const auto add = [&](Share share, Share loaded, Real *blocks, Real *work) {
    prepare_band(planes_, fields, work);
    for (int64_t z = share.begin; z < share.end; ++z) {
      Real *const density = static_cast<Real *>(args.density) + (z * plane_distance());
      for (int64_t band = loaded.begin; band < loaded.end; ++band) {
        add_squares_of_plane(at_plane(z, blocks + ((band - loaded.begin) * band_size), work),
                             {density, args.density_kind, plane_distance() * planes()},
                             static_cast<Real>(scale * args.weights[band]), band + 1 == loaded.end);
      }
    }
  };
  DensityLoop{bands, group, planes(), {args.count * reals(), band_size, stages}}.run<Real>(load,
                                                                                           add);
}

// Each tile goes to its queue, is multiplied there by the kernel in the queues' order, and returns.
template <class Real>
void PlaneWave<Real>::filter_sticks(const Member &member, const Real *kernel, bool is_complex,
                                    Real *blocks, Real *work) const {
  const Selection &selection = sticks_.selection();
  const auto multiply =
      planes_.kernels().pointwise[is_complex ? FERRY_TIMES_COMPLEX : FERRY_TIMES_MIXED];
  const Share share = member.share(sticks_.tiles());
  for (int64_t tile = share.begin; tile < share.end; ++tile) {
    Real *const queue = sticks_.queue_of(tile, blocks);
    const Real *const factors = kernel + (selection.queue_start(tile) * (is_complex ? 2 : 1));
    sticks_.forward_tile(tile, block_ends<const Real>(blocks, from_blocks_), queue, work);
    multiply({queue, queue, factors, 0, 0, 0, 0, 1},
             {static_cast<int64_t>(selection.queue_length(tile)), 1, 0, 0, 0});
    sticks_.backward_tile(tile, queue, block_ends(blocks, to_blocks_), work);
  }
}

template <class Real>
void PlaneWave<Real>::convolve(const ferry_convolve_args &args, double scale) const {
  const bool is_complex = args.kernel_kind == FERRY_FACTOR_COMPLEX;
  // With a partner it is an exchange with one orbital. That would half fill a real grid's pairs.
  if (args.partner != nullptr && !is_complex && kind_ == FERRY_PW_COMPLEX &&
      fused_exchange() != nullptr) {
    ferry_exchange_args pairs{};
    pairs.count = args.count, pairs.orbital_count = 1;
    pairs.input = args.input, pairs.input_distance = args.input_distance;
    pairs.output = args.output, pairs.output_distance = args.output_distance;
    pairs.orbitals = args.partner, pairs.kernel = args.kernel, pairs.keep = args.keep;
    exchange(pairs, scale);
    return;
  }
  const Scratch<Real> kernel(tiles_.size() / (is_complex ? 1 : 2));
  const auto factor = static_cast<Real>(scale * kind_factor(kind_, Direction::forward) *
                                        kind_factor(kind_, Direction::backward));
  run_team(team_size(static_cast<int64_t>(tiles_.size() / 4)), [&](const Member &member) {
    const auto scatter = is_complex ? &Selection::scatter<Real, 2> : &Selection::scatter<Real, 1>;
    (sticks_.selection().*scatter)(member, static_cast<const Real *>(args.kernel), kernel.data(),
                                   factor);
  });
  const FieldNeeds needs{
      .points = 2 * reals(),
      .shared = tiles_.size(),
      .stages = {{{planes(), planes_.work_size()}, {sticks_.tiles(), sticks_.work_size()}}}};
  const auto *const partner = static_cast<const Real *>(args.partner);
  for_each_field<Real>(
      args.count, needs, [&](const Member &member, int64_t field, Real *blocks, Real *work) {
        planes_forward(
            member, static_cast<const Real *>(args.input) + (field * args.input_distance * width()),
            partner, blocks, work);
        member.barrier();
        filter_sticks(member, kernel.data(), is_complex, blocks, work);
        member.barrier();
        planes_backward(member, blocks, partner, static_cast<Real>(args.keep),
                        static_cast<Real *>(args.output) + (field * args.output_distance * width()),
                        work);
      });
}

// A plan does not keep its list, so it is read back from the selection.
template <class Real>
const Exchange<Real> *PlaneWave<Real>::fused_exchange() const {
  const std::scoped_lock lock(exchange_lock_);
  if (exchange_) return exchange_->get();
  const Selection &selection = sticks_.selection();
  std::vector<int32_t> miller;
  miller.reserve(3 * selection.size());
  for (int64_t g = 0; g < selection.size(); ++g) {
    const Selection::Place place = selection.place(g);
    const size_t element = place.cell / tiles_.lanes;
    const size_t block = (place.tile * tiles_.width) + (element / tiles_.length);
    const size_t lane = lane_of_value(place.cell % tiles_.lanes, tiles_.lanes);
    for (const size_t index : {names_.h(block), names_.k(block, lane), element % tiles_.length})
      miller.push_back(static_cast<int32_t>(index) * (place.conjugate ? -1 : 1));
  }
  exchange_ = Exchange<Real>::make(planes_.kernels(), planes_.shape(), tiles_.length, kind_,
                                   std::move(miller));
  return exchange_->get();
}

template <class Real>
void PlaneWave<Real>::exchange(const ferry_exchange_args &args, double scale) const {
  const Exchange<Real> *const fused = fused_exchange();
  if (fused == nullptr)
    throw toolkit::Failure(FERRY_UNSUPPORTED, "the grid does not suit the fused exchange");
  fused->run(args, scale);
}

// NOLINTEND(portability-template-virtual-member-function)

template void PlaneWave<float>::apply(const WithOperators &, const ferry_apply_args &,
                                      double) const;
template void PlaneWave<float>::add_density(const ferry_density_args &, double) const;
template void PlaneWave<float>::convolve(const ferry_convolve_args &, double) const;
template void PlaneWave<float>::exchange(const ferry_exchange_args &, double) const;
template void PlaneWave<double>::apply(const WithOperators &, const ferry_apply_args &,
                                       double) const;
template void PlaneWave<double>::add_density(const ferry_density_args &, double) const;
template void PlaneWave<double>::convolve(const ferry_convolve_args &, double) const;
template void PlaneWave<double>::exchange(const ferry_exchange_args &, double) const;

}  // namespace ferry::host
