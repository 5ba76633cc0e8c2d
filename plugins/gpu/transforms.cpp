#include "gpu/transforms.hpp"

#include <numeric>
#include <optional>

#include "gpu/context.hpp"
#include "gpu/dense_fft.hpp"
#include "gpu/device_map.hpp"
#include "gpu/own/operators.hpp"
#include "gpu/plan_cache.hpp"
#include "gpu/route.hpp"
#include "gpu/stick_stage.hpp"
#include "toolkit/box_map.hpp"
#include "toolkit/options.hpp"
#include "toolkit/transform.hpp"

namespace ferry::gpu {
namespace {

using toolkit::Direction;
using toolkit::input_field;
using toolkit::output_field;

template <class Real>
class Fft final : public toolkit::Transform {
 public:
  explicit Fft(const ferry_fft_desc &desc)
      : desc_(desc), dense_({desc.n[0], desc.n[1], desc.n[2]}, desc.kind == FERRY_FFT_REAL) {}

  void run(Direction direction, const ferry_work &work) const override {
    const bool forward = direction == Direction::forward;
    const int64_t width = dense_.signal_width();
    const Strides signal =
        strides(desc_.signal_stride, forward ? work.input_distance : work.output_distance, width);
    const Strides spectrum =
        strides(desc_.spectrum_stride, forward ? work.output_distance : work.input_distance, 2);
    const int64_t count = work.count;
    const auto *const from = static_cast<const Real *>(work.input);
    auto *const to = static_cast<Real *>(work.output);
    // Complex-to-real destroys its input, so it always gets a copy.
    std::optional<Scratch<Real>> box;
    if (!dense_.is_box(forward ? to : from, spectrum, count) || (!forward && width == 1)) {
      box.emplace(count * dense_.box().field, work.stream);
    }
    if (forward) {
      dense_.forward(from, signal, box ? box->data() : to, count, work.stream);
      if (box)
        dense_.copy_spectrum(box->data(), dense_.box(), to, spectrum, count, false, work.stream);
    } else {
      if (box)
        dense_.copy_spectrum(from, spectrum, box->data(), dense_.box(), count, true, work.stream);
      dense_.backward(box ? box->data() : from, to, signal, count, work.stream);
    }
  }

 private:
  // The stride of a single point is never used, and so was never checked.
  [[nodiscard]] Strides strides(const int64_t *given, int64_t distance, int64_t width) const {
    const auto along = [&](size_t axis) { return desc_.n[axis] > 1 ? given[axis] * width : 0; };
    return {.x = along(0), .y = along(1), .z = along(2), .field = distance * width};
  }

  ferry_fft_desc desc_;
  DenseFft<Real> dense_;
};

template <class Real>
class Map final : public toolkit::Transform {
 public:
  explicit Map(const ferry_map_desc &desc) : map_(tables_, desc) { tables_.upload(); }

  void run(Direction direction, const ferry_work &work) const override {
    const Real *const from = input_field<Real>(work, 0, 2);
    Real *const to = output_field<Real>(work, 0, 2);
    if (direction == Direction::forward) {
      map_.gather(from, to, work.count, {2 * work.input_distance, 2 * work.output_distance},
                  work.scale, work.stream);
    } else {
      map_.scatter(from, to, work.count, {2 * work.output_distance, 2 * work.input_distance},
                   work.scale, work.stream);
    }
  }

 private:
  DeviceTables tables_;
  DeviceMap<Real> map_;
};

// The vendor's FFT into a box, then a selection from it: a DeviceMap after all three axes, or a
// StickStage after x and y. Either scatters a Hermitian box into scratch, so complex-to-real needs
// no further copy.
template <class Real, class Selection>
class PlaneWave final : public toolkit::Transform {
 public:
  template <class... Args>
  PlaneWave(const DenseFft<Real> &dense, const std::array<int64_t, 2> &allocated,
            const Args &...args)
      : dense_(dense), allocated_(allocated), selection_(tables_, args...) {
    tables_.upload();
  }

  void run(Direction direction, const ferry_work &work) const override {
    const bool forward = direction == Direction::forward;
    const int64_t width = dense_.signal_width();
    const Strides grid{.x = width,
                       .y = width * allocated_[0],
                       .z = width * allocated_[0] * allocated_[1],
                       .field = width * (forward ? work.input_distance : work.output_distance)};
    const Distances distances{.box = dense_.box().field,
                              .list = 2 * (forward ? work.output_distance : work.input_distance)};
    const auto *const from = static_cast<const Real *>(work.input);
    auto *const to = static_cast<Real *>(work.output);
    const Scratch<Real> box(work.count * distances.box, work.stream);
    if (forward) {
      dense_.forward(from, grid, box.data(), work.count, work.stream);
      selection_.gather(box.data(), to, work.count, distances, work.scale, work.stream);
    } else {
      selection_.scatter(from, box.data(), work.count, distances, work.scale, work.stream);
      dense_.backward(box.data(), to, grid, work.count, work.stream);
    }
  }

 private:
  DenseFft<Real> dense_;
  std::array<int64_t, 2> allocated_;
  DeviceTables tables_;
  Selection selection_;
};

// The operators promise that fields do not mix, so a vendor that may mix them gets one at a time.
template <class Real>
class FieldsApart final : public toolkit::Transform {
 public:
  FieldsApart(std::unique_ptr<toolkit::Transform> together, int64_t grid_width)
      : together_(std::move(together)), grid_width_(grid_width) {}

  void run(Direction direction, const ferry_work &work) const override {
    const bool forward = direction == Direction::forward;
    ferry_work one = work;
    one.count = 1;
    for (int64_t field = 0; field < work.count; ++field) {
      one.input = input_field<Real>(work, field, forward ? grid_width_ : 2);
      one.output = output_field<Real>(work, field, forward ? 2 : grid_width_);
      together_->run(direction, one);
    }
  }

 private:
  std::unique_ptr<toolkit::Transform> together_;
  int64_t grid_width_;
};

// The caller's [plane][stick] is the stage's box, with one cell for each stick.
template <class Real>
class Sticks final : public toolkit::Transform {
 public:
  explicit Sticks(const ferry_stick_desc &desc)
      : stage_(tables_, desc, every_cell(desc.stick_count)),
        distances_{.box = 2 * desc.n[2] * desc.stick_count, .list = 0} {
    tables_.upload();
  }

  void run(Direction direction, const ferry_work &work) const override {
    for (int64_t field = 0; field < work.count; ++field) {
      const Real *const from = input_field<Real>(work, field, 2);
      Real *const to = output_field<Real>(work, field, 2);
      if (direction == Direction::forward) {
        stage_.gather(from, to, 1, distances_, work.scale, work.stream);
      } else {
        stage_.scatter(from, to, 1, distances_, work.scale, work.stream);
      }
    }
  }

 private:
  static toolkit::BoxMap every_cell(int64_t cells) {
    toolkit::BoxMap map{.cells = cells, .index = std::vector<int64_t>(cells), .mirror = {}};
    std::iota(map.index.begin(), map.index.end(), 0);
    return map;
  }

  DeviceTables tables_;
  StickStage<Real> stage_;
  Distances distances_;
};

template <class Real, class Desc>
toolkit::Transform *make_unpruned(const Desc &desc) {
  const toolkit::MillerList list(desc);
  const DenseFft<Real> dense(list.n(), desc.kind != FERRY_PW_COMPLEX);
  return new PlaneWave<Real, DeviceMap<Real>>(dense, toolkit::allocated_extents(desc),
                                              toolkit::box_map(list, desc.kind).descriptor());
}

template <class Real>
toolkit::Transform *make(const ferry_fft_desc &desc) {
  require_vendors_fft();
  return new Fft<Real>(desc);
}

template <class Real>
toolkit::Transform *make(const ferry_map_desc &desc) {
  return new Map<Real>(desc);
}

template <class Real>
toolkit::Transform *make(const ferry_stick_desc &desc) {
  require_vendors_fft();
  return new Sticks<Real>(desc);
}

template <class Real>
toolkit::Transform *make(const ferry_plane_desc &desc) {
  require_vendors_fft();
  return make_unpruned<Real>(desc);
}

template <class Real>
toolkit::Transform *make_on_vendors_fft(const ferry_pw_desc &desc) {
  require_vendors_fft();
  const std::vector<int32_t> sticks = sticks_worth_pruning_to(desc);
  if (sticks.empty()) return make_unpruned<Real>(desc);
  const ferry_stick_desc half{.struct_size = sizeof half,
                              .n = {desc.n[0], desc.n[1], desc.n[2]},
                              .stick_count = std::ssize(sticks) / 2,
                              .sticks = sticks.data(),
                              .count = desc.count,
                              .miller = desc.miller,
                              .kind = desc.kind,
                              .flags = 0};
  const DenseFft<Real> planes({desc.n[0], desc.n[1], desc.n[2]}, desc.kind != FERRY_PW_COMPLEX,
                              Axes::x_and_y);
  return new PlaneWave<Real, StickStage<Real>>(
      planes, toolkit::allocated_extents(desc), half,
      toolkit::box_map(toolkit::MillerList::sticks_of(half), desc.kind));
}

template <class Real>
toolkit::Transform *make(const ferry_pw_desc &desc) {
  if (const std::optional<own::Style> style = kernel_style_for(desc))
    return own::make_plan(desc, *style);
  std::unique_ptr<toolkit::Transform> plan(make_on_vendors_fft<Real>(desc));
  if (!vendor::mixes_members()) return plan.release();
  return new FieldsApart<Real>(std::move(plan), desc.kind == FERRY_PW_COMPLEX ? 2 : 1);
}

template <class Desc>
ferry_status create(void *, const Desc *desc, void **plan) {
  return toolkit::answer(services(), [&] {
    *plan = toolkit::with_precision(*desc, [&]<class Real>(Real) { return make<Real>(*desc); });
  });
}

ferry_status run_pointwise(void *, const ferry_pointwise_args *args, double scale, void *stream) {
  return toolkit::answer(services(), [&] {
    const toolkit::PointwiseForm form = toolkit::form_of(args->operation);
    const int64_t bands = args->count / form.band;
    const int64_t bands_per_thread = form.factor_width == 0 ? bands : 1;
    toolkit::with_precision(*args, [&]<class Real>(Real) {
      vendor::launch(Pointwise<Real>{*args, form, scale, bands_per_thread},
                     args->n[0] * args->n[1] * args->n[2] * (bands / bands_per_thread),
                     handle_of(stream));
    });
  });
}

constexpr ferry_run_entry forward = toolkit::run_transform<services, Direction::forward>;
constexpr ferry_run_entry backward = toolkit::run_transform<services, Direction::backward>;
constexpr ferry_destroy_entry destroy = toolkit::destroy_transform;

}  // namespace

const ferry_fft_group fft_group{sizeof fft_group, nullptr,  create<ferry_fft_desc>,
                                forward,          backward, destroy};
const ferry_map_group map_group{sizeof map_group, nullptr,  create<ferry_map_desc>,
                                forward,          backward, destroy};
const ferry_pw_group pw_group{sizeof pw_group, nullptr,  create<ferry_pw_desc>,
                              forward,         backward, destroy};
const ferry_halves_group halves_group{sizeof halves_group,
                                      nullptr,
                                      create<ferry_plane_desc>,
                                      create<ferry_stick_desc>,
                                      forward,
                                      backward,
                                      destroy};
const ferry_pointwise_group pointwise_group{sizeof pointwise_group, nullptr, run_pointwise};

}  // namespace ferry::gpu
