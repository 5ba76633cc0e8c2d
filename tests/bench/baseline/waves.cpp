// The recipe at its best: its plan, work area, map and arrays are made once, and a batch is one
// transform.
#include "bench/baseline/waves.hpp"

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
      fft_.run(true, grids_.doubles(), box_.doubles());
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
