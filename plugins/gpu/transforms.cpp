#include "gpu/transforms.hpp"

#include <numeric>
#include <optional>

#include "gpu/context.hpp"
#include "gpu/dense_fft.hpp"
#include "gpu/device_map.hpp"
#include "gpu/stick_stage.hpp"
#include "toolkit/box_map.hpp"
#include "toolkit/transform.hpp"

namespace ferry::gpu {
namespace {

using toolkit::Direction;
using toolkit::input_field;
using toolkit::output_field;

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
    const int64_t most = dense_.fields_at_once(work.count);
    for (int64_t first = 0; first < work.count; first += most) {
      const int64_t count = std::min(most, work.count - first);
      const double *const from = input_field<double>(work, first, forward ? width : 2);
      double *const to = output_field<double>(work, first, forward ? 2 : width);
      // Complex-to-real destroys its input, so it always gets a copy.
      std::optional<Scratch> box;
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
  }

 private:
  // The stride of a single point is never used, and so was never checked.
  [[nodiscard]] Strides strides(const int64_t *given, int64_t distance, int64_t width) const {
    const auto along = [&](size_t axis) { return desc_.n[axis] > 1 ? given[axis] * width : 0; };
    return {.x = along(0), .y = along(1), .z = along(2), .field = distance * width};
  }

  ferry_fft_desc desc_;
  DenseFft dense_;
};

class Map final : public toolkit::Transform {
 public:
  explicit Map(const ferry_map_desc &desc) : map_(desc) {}

  void run(Direction direction, const ferry_work &work) const override {
    const double *const from = input_field<double>(work, 0, 2);
    double *const to = output_field<double>(work, 0, 2);
    if (direction == Direction::forward) {
      map_.gather(from, to, work.count, {2 * work.input_distance, 2 * work.output_distance},
                  work.scale, work.stream);
    } else {
      map_.scatter(from, to, work.count, {2 * work.output_distance, 2 * work.input_distance},
                   work.scale, work.stream);
    }
  }

 private:
  DeviceMap map_;
};

// The vendor's FFT into a box, then a selection from it: a DeviceMap after all three axes, or a
// StickStage after x and y. Either scatters a Hermitian box into scratch, so complex-to-real needs
// no further copy.
template <class Selection>
class PlaneWave final : public toolkit::Transform {
 public:
  template <class... Args>
  explicit PlaneWave(const DenseFft &dense, const Args &...args)
      : dense_(dense), selection_(args...) {}

  void run(Direction direction, const ferry_work &work) const override {
    const bool forward = direction == Direction::forward;
    const int64_t width = dense_.signal_width();
    Strides grid = dense_.packed_signal();
    grid.field = width * (forward ? work.input_distance : work.output_distance);
    const Distances distances{.box = dense_.box().field,
                              .list = 2 * (forward ? work.output_distance : work.input_distance)};
    const int64_t most = dense_.fields_at_once(work.count);
    const Scratch box(most * distances.box, work.stream);
    for (int64_t first = 0; first < work.count; first += most) {
      const int64_t count = std::min(most, work.count - first);
      if (forward) {
        dense_.forward(input_field<double>(work, first, width), grid, box.data(), count,
                       work.stream);
        selection_.gather(box.data(), output_field<double>(work, first, 2), count, distances,
                          work.scale, work.stream);
      } else {
        selection_.scatter(input_field<double>(work, first, 2), box.data(), count, distances,
                           work.scale, work.stream);
        dense_.backward(box.data(), output_field<double>(work, first, width), grid, count,
                        work.stream);
      }
    }
  }

 private:
  DenseFft dense_;
  Selection selection_;
};

// The caller's [plane][stick] is the stage's box, with one cell for each stick.
class Sticks final : public toolkit::Transform {
 public:
  explicit Sticks(const ferry_stick_desc &desc)
      : stage_(desc, every_cell(desc.stick_count)),
        distances_{.box = 2 * desc.n[2] * desc.stick_count, .list = 0} {}

  void run(Direction direction, const ferry_work &work) const override {
    for (int64_t field = 0; field < work.count; ++field) {
      const double *const from = input_field<double>(work, field, 2);
      double *const to = output_field<double>(work, field, 2);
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

  StickStage stage_;
  Distances distances_;
};

template <class Plan, class Desc>
toolkit::Transform *make(const Desc &desc) {
  return new Plan(desc);
}

template <class Desc>
toolkit::Transform *make_unpruned(const Desc &desc) {
  const toolkit::MillerList list(desc);
  const DenseFft dense(list.n(), desc.kind != FERRY_PW_COMPLEX);
  return new PlaneWave<DeviceMap>(dense, toolkit::box_map(list, desc.kind).descriptor());
}

toolkit::Transform *make_plane_wave(const ferry_pw_desc &desc) {
  const std::vector<int32_t> sticks = sticks_worth_pruning_to(desc);
  if (sticks.empty()) return make_unpruned(desc);
  const ferry_stick_desc half{.struct_size = sizeof half,
                              .n = {desc.n[0], desc.n[1], desc.n[2]},
                              .stick_count = std::ssize(sticks) / 2,
                              .sticks = sticks.data(),
                              .count = desc.count,
                              .miller = desc.miller,
                              .kind = desc.kind,
                              .flags = 0};
  const DenseFft planes({desc.n[0], desc.n[1], desc.n[2]}, desc.kind != FERRY_PW_COMPLEX,
                        DenseFft::Axes::x_and_y);
  return new PlaneWave<StickStage>(
      planes, half, toolkit::box_map(toolkit::MillerList::sticks_of(half), desc.kind));
}

template <class Desc, toolkit::Transform *(*make_plan)(const Desc &)>
ferry_status create(void *, const Desc *desc, void **plan) {
  return toolkit::answer(services(), [&] { *plan = make_plan(*desc); });
}

constexpr ferry_run_entry forward = toolkit::run_transform<services, Direction::forward>;
constexpr ferry_run_entry backward = toolkit::run_transform<services, Direction::backward>;
constexpr ferry_destroy_entry destroy = toolkit::destroy_transform;

}  // namespace

const ferry_fft_group fft_group{sizeof fft_group, nullptr,  create<ferry_fft_desc, make<Fft>>,
                                forward,          backward, destroy};
const ferry_map_group map_group{sizeof map_group, nullptr,  create<ferry_map_desc, make<Map>>,
                                forward,          backward, destroy};
const ferry_pw_group pw_group{sizeof pw_group, nullptr,  create<ferry_pw_desc, make_plane_wave>,
                              forward,         backward, destroy};
const ferry_halves_group halves_group{sizeof halves_group,
                                      nullptr,
                                      create<ferry_plane_desc, make_unpruned>,
                                      create<ferry_stick_desc, make<Sticks>>,
                                      forward,
                                      backward,
                                      destroy};

}  // namespace ferry::gpu
