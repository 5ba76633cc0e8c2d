// The recipe at its best: its plan, work area, map and arrays are made once, and a batch is one
// transform.
#include "bench/baseline/waves.hpp"

#include <optional>

#include "bench/baseline/kernels.hpp"
#include "bench/baseline/parts.hpp"

namespace ferry::bench {
namespace {

// An array on the device, and the caller's copies of it in pinned and in pageable memory.
template <class T>
struct Everywhere : Mirrored<T> {
  explicit Everywhere(int64_t size) : Mirrored<T>(size), pageable(size) {}

  T *at(int32_t place) {
    return place == FERRY_MEMORY_HOST ? pageable.data() : this->side(place == FERRY_MEMORY_PINNED);
  }
  void write(int32_t place, const void *values) { move(at(place), values); }
  void read(int32_t place, void *values) { move(values, at(place)); }
  void fetch(int32_t place) {
    if (place != FERRY_MEMORY_DEVICE) move(this->device.data(), at(place));
  }
  void deliver(int32_t place) {
    if (place != FERRY_MEMORY_DEVICE) move(at(place), this->device.data());
  }
  void move(void *to, const void *from) const {
    vendor::copy(to, from, this->device.bytes(), nullptr);
  }

  std::vector<T> pageable;
};

std::vector<int32_t> cells_of(const Waves &waves) {
  std::vector<int32_t> table;
  for (const test::Miller &g : waves.list) table.push_back(2 * test::cell_of(g, waves.n));
  return table;
}

// What exchange needs beside the rest. Its kernel is in the box's order, and stays on the device.
struct ExchangeArrays {
  explicit ExchangeArrays(const Waves &waves)
      : kernel(kernel_in_box(waves)),
        spectra(waves.bands * test::points(waves.n)),
        sums(waves.bands * test::points(waves.n)) {}

  static std::vector<double> kernel_in_box(const Waves &waves) {
    std::vector<double> box(test::points(waves.n));
    for (size_t g = 0; g < waves.kernel.size(); ++g)
      box[test::cell_of(waves.pair_list[g], waves.n)] = waves.kernel[g];
    return box;
  }

  Mirrored<double> kernel;
  Block<Pair> spectra;
  Block<Pair> sums;
};

class Recipe final : public WaveRecipe {
 public:
  explicit Recipe(const Waves &waves) : waves_(waves) {
    for (const int32_t place : {FERRY_MEMORY_DEVICE, FERRY_MEMORY_PINNED, FERRY_MEMORY_HOST}) {
      input_.write(place, waves.coefficients.data());
      potential_.write(place, waves.potential.data());
    }
    vendor::synchronize_stream(nullptr);
  }

  void run(Job job, int32_t place) override {
    const int64_t bands = waves_.bands;
    input_.fetch(place);
    vendor::fill(box_.data(), 0, box_.bytes(), nullptr);
    vendor::launch(
        Push{map_.device.data(), input_.device.data(), box_.data(), count_, points_, false},
        bands * count_, nullptr);
    fft_.run(false, box_.doubles(), grids_.doubles());
    if (job == Job::density) {
      density_.fetch(place);
      vendor::launch(AddSquares{grids_.data(), density_.device.data(), points_, bands}, points_,
                     nullptr);
      density_.deliver(place);
    } else {
      if (job == Job::apply) {
        potential_.fetch(place);
        vendor::launch(Multiply{grids_.data(), potential_.device.data(), points_}, bands * points_,
                       nullptr);
      }
      fft_.run(true, job == Job::exchange ? exchange() : grids_.doubles(), box_.doubles());
      vendor::launch(Pull{map_.device.data(), box_.data(), output_.device.data(), points_, count_,
                          1.0 / points_},
                     bands * count_, nullptr);
      output_.deliver(place);
    }
    vendor::synchronize_stream(nullptr);
  }

  test::Values answer(Job job, int32_t place) override {
    std::vector<double> density(points_);
    test::Values lists(waves_.coefficients.size());
    density_.write(place, density.data());
    run(job, place);
    density_.read(place, density.data());
    output_.read(place, lists.data());
    vendor::synchronize_stream(nullptr);
    return job == Job::density ? test::Values(density.begin(), density.end()) : lists;
  }

 private:
  // From the bands' grids to their sums.
  const double *exchange() {
    const ExchangeArrays &arrays = exchange_ ? *exchange_ : exchange_.emplace(waves_);
    const int64_t values = waves_.bands * points_;
    vendor::fill(arrays.sums.data(), 0, arrays.sums.bytes(), nullptr);
    for (int64_t j = 0; j < waves_.orbitals; ++j) {
      const Pair *const orbital = grids_.data() + (j * points_);
      vendor::launch(WithOrbital{grids_.data(), orbital, box_.data(), points_, false}, values,
                     nullptr);
      fft_.run(true, box_.doubles(), arrays.spectra.doubles());
      vendor::launch(Multiply{arrays.spectra.data(), arrays.kernel.device.data(), points_}, values,
                     nullptr);
      fft_.run(false, arrays.spectra.doubles(), box_.doubles());
      vendor::launch(WithOrbital{box_.data(), orbital, arrays.sums.data(), points_, true}, values,
                     nullptr);
    }
    return arrays.sums.doubles();
  }

  const Waves &waves_;
  const test::Dims &n_ = waves_.n;
  uint32_t points_ = test::points(n_);
  uint32_t count_ = waves_.list.size();
  Everywhere<Pair> input_{waves_.bands * count_};
  Everywhere<Pair> output_{waves_.bands * count_};
  Everywhere<double> potential_{points_};
  Everywhere<double> density_{points_};
  Mirrored<int32_t> map_{cells_of(waves_)};
  Block<Pair> box_{waves_.bands * points_};
  Block<Pair> grids_{waves_.bands * points_};
  std::optional<ExchangeArrays> exchange_;
  Fft fft_{{.type = vendor::FftType::complex,
            .is_single = false,
            .rank = 3,
            .n = {n_[2], n_[1], n_[0]},
            .input_extents = {n_[2], n_[1], n_[0]},
            .output_extents = {n_[2], n_[1], n_[0]},
            .input_distance = points_,
            .output_distance = points_,
            .batch = waves_.bands}};
};

}  // namespace
}  // namespace ferry::bench

ferry::bench::WaveRecipe *ferry_make_wave_recipe(const ferry::bench::Waves &waves) {
  ferry::bench::start_vendor(waves.device);
  return new ferry::bench::Recipe(waves);
}
