// What exact exchange costs on a device, by count.
#include "sim/fixture.hpp"

using namespace ferry::test;

namespace {

// Sets of pageable grids. The list holds every cell and the kernel is 1, so each band is multiplied
// by the orbitals' density.
struct Sets {
  static constexpr Dims n{12, 10, 8};
  static constexpr int64_t size = 960;
  static constexpr int64_t grid_bytes = 16 * size;
  static constexpr int64_t kernel_bytes = 8 * size;

  Sets(const char *route, int64_t bands, int64_t orbital_count)
      : input(white_noise(bands * size, 1)), orbitals(white_noise(orbital_count * size, 2)) {
    setenv("FERRY_GPU_FFT", route, 1);
    plan = ferry::PwPlan(n, whole_box(n), FERRY_PW_COMPLEX);
    lists = ferry::PwPlan(n, sphere(n, 0.25, 0), FERRY_PW_COMPLEX);
    setenv("FERRY_GPU_FFT", "vendor", 1);
  }

  [[nodiscard]] ferry_exchange_args arguments() {
    return ferry::detail::describe<ferry_exchange_args>([&](ferry_exchange_args &to) {
      to.count = std::ssize(input) / size, to.input = input.data(), to.output = output.data();
      to.orbital_count = std::ssize(orbitals) / size, to.orbitals = orbitals.data();
      to.input_distance = to.output_distance = to.orbital_distance = size;
      to.kernel = ones.data();
    });
  }

  Counters cost(const ferry_exchange_args &args) const {
    return cost_of(
        [&] { require_success(ferry_pw_exchange(plan.get(), &args, 1.0 / size, nullptr)); });
  }

  [[nodiscard]] bool is_right(double times = 1) const {
    Values expected(input.size());
    for (size_t at = 0; at < input.size(); ++at) {
      for (size_t j = at % size; j < orbitals.size(); j += size)
        expected[at] += times * std::norm(orbitals[j]) * input[at];
    }
    return rms_error(output, expected) <= 4 * tolerance * rms(expected);
  }

  Values input;
  Values orbitals;
  Values output = Values(input.size());
  std::vector<double> ones = std::vector<double>(size, 1);
  ferry::PwPlan plan;
  ferry::PwPlan lists;
};

}  // namespace

TEST_CASE("ferry's kernel takes an orbital's pairs with 64 bands in five launches", "[sim]") {
  Sets own("own", 64, 2);
  const Counters cost = own.cost(own.arguments());
  CHECK(own.is_right());
  CHECK(cost.launches == int64_t{2} * 5);
  CHECK(cost.plans_made == 0);

  require_success(ferry_pool_trim());
  Sets vendors("vendor", 64, 2);
  CHECK(vendors.cost(vendors.arguments()).plans_made > 0);
  CHECK(vendors.is_right());
}

TEST_CASE("each array of an exchange crosses the bus once", "[sim]") {
  Sets sets(GENERATE("own", "vendor"), 6, 4);
  ferry_exchange_args args = sets.arguments();
  CHECK(sets.cost(args).bytes_copied == ((6 + 4 + 6) * Sets::grid_bytes) + Sets::kernel_bytes);
  CHECK(sets.is_right());
  // What is kept crosses both ways.
  args.keep = 1;
  CHECK(sets.cost(args).bytes_copied == ((6 + 4 + 6 + 6) * Sets::grid_bytes) + Sets::kernel_bytes);
  CHECK(sets.is_right(2));

  // Of sets that are coefficients, no grid crosses.
  const int64_t count = std::ssize(sphere(Sets::n, 0.25, 0));
  args.keep = 0;
  args.band_plan = args.orbital_plan = sets.lists.get();
  args.input_distance = args.output_distance = args.orbital_distance = count;
  CHECK(sets.cost(args).bytes_copied == ((6 + 4 + 6) * count * 16) + Sets::kernel_bytes);
  args.orbital_count = args.orbital_distance = 0, args.orbitals = args.orbital_plan = nullptr;
  args.with_itself = 1;
  CHECK(sets.cost(args).bytes_copied == ((6 + 6) * count * 16) + Sets::kernel_bytes);
}

TEST_CASE("sets that do not fit on the device meet in blocks", "[sim]") {
  require_nothing_alive();
  Sets sets(GENERATE("own", "vendor"), 16, 16);
  const size_t usual = std::exchange(machine().memory, 28 * Sets::grid_bytes);
  const Counters cost = sets.cost(sets.arguments());
  machine().memory = usual;
  CHECK(sets.is_right());
  CHECK(cost.bytes_copied > Sets::grid_bytes * 3 * 16);
  // Blocks of four: the orbitals cross for each block of bands. An attempt with blocks of eight
  // may have come first.
  CHECK(cost.bytes_copied <= (16 + (4 * 16) + 16 + (2 * 8) + 2) * Sets::grid_bytes);
}
