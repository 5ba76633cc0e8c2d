// forward:   upload, widen, 3D transform, upload the map, gather, download
// backward:  upload, upload the map, scatter, 3D transform, narrow, download
//
// Each at its best: plans, work areas and arrays are made once, a batch is one transform, and real
// fields are padded to 16 bytes. The coefficients are Hermitian, so the scatter skips the average.
#include <vector>

#include "bench/baseline/baseline.hpp"
#include "bench/baseline/kernels.hpp"
#include "bench/baseline/parts.hpp"

namespace ferry::bench {
namespace {

using vendor::FftType;

class Recipe final : public Baseline {
 public:
  explicit Recipe(const BaselineDesc &desc) : desc_(desc) {}

  void write(bool pinned, const double *grids) override {
    for (int64_t field = 0; field < desc_.batch; ++field) {
      vendor::copy(grids_.side(pinned) + (field * distance_), grids + (field * doubles_),
                   doubles_ * sizeof(double), nullptr);
    }
    vendor::synchronize_stream(nullptr);
  }

  void read(bool pinned, double *grids, std::complex<double> *lists) override {
    for (int64_t field = 0; field < desc_.batch; ++field) {
      vendor::copy(grids + (field * doubles_), grids_.side(pinned) + (field * distance_),
                   doubles_ * sizeof(double), nullptr);
    }
    vendor::copy(lists, lists_.side(pinned), lists_.host.bytes(), nullptr);
    vendor::synchronize_stream(nullptr);
  }

  void round_trip(bool pinned) override {
    double *const grids = grids_.device.data();
    double *const signal = desc_.widens ? wide_.doubles() : grids;
    Pair *const lists = lists_.device.data();
    const auto launch = [&](const auto &kernel, int64_t per_field) {
      vendor::launch(kernel, desc_.batch * per_field, nullptr);
    };

    if (pinned) grids_.upload();
    if (desc_.widens) launch(Widen{grids, wide_.data()}, distance_);
    forward_.run(true, signal, box_.doubles());
    if (pinned) gather_map_.upload();
    launch(Pull{gather_map_.device.data(), box_.data(), lists, cells_, count_, 1.0 / points_},
           count_);
    if (pinned) lists_.download();
    vendor::synchronize_stream(nullptr);

    if (pinned) lists_.upload();
    if (pinned) scatter_map_.upload();
    const int32_t *const map = scatter_map_.device.data();
    if (desc_.in_box_order) {
      launch(Pull{map, lists, box_.data(), count_, cells_, 1}, cells_);
    } else {
      if (count_ < cells_) vendor::fill(box_.data(), 0, box_.bytes(), nullptr);
      launch(Push{map, lists, box_.data(), count_, cells_, has_mirrors_}, count_);
    }
    backward_.run(false, box_.doubles(), signal);
    if (desc_.widens) launch(Narrow{wide_.data(), grids}, distance_);
    if (pinned) grids_.download();
    vendor::synchronize_stream(nullptr);
  }

 private:
  [[nodiscard]] vendor::FftShape shape(bool forward) const {
    const test::Dims &n = desc_.n;
    vendor::FftShape shape{.type = FftType::complex,
                           .is_single = false,
                           .rank = 3,
                           .n = {n[2], n[1], n[0]},
                           .input_extents = {n[2], n[1], n[0]},
                           .output_extents = {n[2], n[1], row_},
                           .input_distance = halves_ ? distance_ : points_,
                           .output_distance = cells_,
                           .batch = desc_.batch};
    if (halves_) shape.type = forward ? FftType::real_to_complex : FftType::complex_to_real;
    if (!forward) {
      std::swap(shape.input_extents, shape.output_extents);
      std::swap(shape.input_distance, shape.output_distance);
    }
    return shape;
  }

  // Of G, or with sign -1 of -G. Every G of the workloads is in the box, but not every mirror.
  [[nodiscard]] int32_t cell_of(int64_t g, int sign) const {
    const int64_t cell = test::cell_of((*desc_.list)[g], desc_.n, sign);
    const int64_t h = cell % desc_.n[0];
    return static_cast<int32_t>(h < row_ ? h + (cell / desc_.n[0] * row_) : -1);
  }

  [[nodiscard]] std::vector<int32_t> gather_table() const {
    std::vector<int32_t> table;
    for (uint32_t g = 0; g < count_; ++g) table.push_back(2 * cell_of(g, 1));
    return table;
  }

  [[nodiscard]] std::vector<int32_t> scatter_table() const {
    std::vector<int32_t> table =
        desc_.in_box_order ? std::vector<int32_t>(cells_, -1) : gather_table();
    for (int32_t g = 0; g < std::ssize(*desc_.list); ++g) {
      const int32_t mirror = has_mirrors_ ? cell_of(g, -1) : -1;
      if (desc_.in_box_order) {
        if (mirror >= 0) table[mirror] = (2 * g) + 1;
        table[cell_of(g, 1)] = 2 * g;
      } else if (has_mirrors_) {
        table.push_back(mirror);
      }
    }
    return table;
  }

  BaselineDesc desc_;
  bool has_mirrors_ = desc_.kind == FERRY_PW_REAL_HALF;
  bool halves_ = desc_.kind != FERRY_PW_COMPLEX && !desc_.widens;
  int64_t points_ = desc_.n[0] * desc_.n[1] * desc_.n[2];
  int64_t doubles_ = points_ * (desc_.kind == FERRY_PW_COMPLEX ? 2 : 1);
  int64_t distance_ = halves_ ? (doubles_ + 1) / 2 * 2 : doubles_;
  int64_t row_ = halves_ ? (desc_.n[0] / 2) + 1 : desc_.n[0];
  uint32_t cells_ = row_ * desc_.n[1] * desc_.n[2];
  uint32_t count_ = desc_.list->size();
  Mirrored<double> grids_{desc_.batch * distance_};
  Mirrored<Pair> lists_{desc_.batch * count_};
  Mirrored<int32_t> gather_map_{gather_table()};
  Mirrored<int32_t> scatter_map_{scatter_table()};
  Block<Pair> wide_{desc_.widens ? desc_.batch * points_ : 0};
  Block<Pair> box_{desc_.batch * cells_};
  Fft forward_{shape(true)};
  Fft backward_{shape(false)};
};

}  // namespace
}  // namespace ferry::bench

ferry::bench::Baseline *ferry_make_baseline(const ferry::bench::BaselineDesc &desc) {
  ferry::bench::start_vendor(desc.device);
  return new ferry::bench::Recipe(desc);
}
