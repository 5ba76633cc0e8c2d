// What the device holds, and what happens when the device is full or fails.
#include <numeric>

#include "gpu/plan_cache.hpp"
#include "sim/fixture.hpp"

using namespace ferry::test;

namespace {

void transform_length(int64_t n) {
  const Values ones(n, 1.0);
  Values spectrum(n);
  ferry::FftPlan({n}, FERRY_FFT_COMPLEX).forward(ones, spectrum);
  REQUIRE(std::abs(spectrum[0] - static_cast<double>(n)) < 1e-12);
}

// Some of everything, from device 0 with ferry on device 1. Returns whether the results are right.
bool use_everything() {
  const Dims n{7, 6, 3};
  const GList list = sphere(n, 0.2, 0);  // which is pruned; the plane plan is not
  const Values noise = white_noise(points(n), 1, true);
  ferry::Mirror<double> grid(1);
  ferry::Buffer<Complex> coefficients(list.size(), FERRY_MEMORY_UNIFIED);
  Values pageable(list.size());
  Values sticks(n[2]);
  std::vector<double> back(points(n));
  const ferry::PwPlan plan(n, list, FERRY_PW_REAL);
  const ferry::PlanePlan planes({n[0], n[1]}, std::vector<ferry::Stick>{{1, 1}}, FERRY_PW_REAL);
  ferry::Event event;
  const ferry::Stream first;
  const ferry::Stream second;

  grid.resize(points(n));
  std::ranges::transform(noise, grid.host().begin(), [](const Complex &x) { return x.real(); });
  grid.upload(first);
  plan.forward(grid.device(), coefficients, 1, first);
  event.record(first);
  event.precede(second);
  ferry::copy(coefficients, pageable, second);
  plan.backward(pageable, back);
  planes.forward(n[2], grid.device(), sticks);
  ferry_device_info info{};
  info.struct_size = sizeof info;
  ferry::check(ferry_device_describe(&info));
  ferry::check(ferry_pool_trim());
  return expected_coefficients(noise, n, list, 1).relative_error(pageable) <= tolerance &&
         expected_grid(pageable, n, list, FERRY_PW_REAL, 1)
                 .relative_error({back.begin(), back.end()}) <= tolerance;
}

}  // namespace

TEST_CASE("vendor plans are shared, bounded, and dropped least recently used first", "[sim]") {
  require_nothing_alive();
  constexpr auto most = static_cast<int64_t>(ferry::gpu::most_idle_plans);
  for (int64_t n = 3; n < 3 * most; ++n) {
    transform_length(2);
    transform_length(n);
    CHECK(machine().counters.plans <= most);
  }
  CHECK(cost_of([] { transform_length(2); }).plans_made == 0);
  CHECK(cost_of([] { transform_length((3 * most) - 1); }).plans_made == 0);
  CHECK(cost_of([] { transform_length(3); }).plans_made == 1);
}

TEST_CASE("making a plan takes a handful of vendor calls, and no stream of its own", "[sim]") {
  const Dims n{12, 12, 12};
  const GList list = sphere(n, GENERATE(0.2, 0.5), 0);  // pruned or not
  setenv("FERRY_GPU_FFT", GENERATE("own", "vendor"), 1);
  const ferry::PwPlan first(n, list, FERRY_PW_COMPLEX);
  std::optional<ferry::PwPlan> second;
  const Counters cost = cost_of([&] { second.emplace(n, list, FERRY_PW_COMPLEX); });
  setenv("FERRY_GPU_FFT", "vendor", 1);
  // Three questions about the list and the device, an allocation, a copy and a wait.
  CHECK(cost.calls == 6);
  CHECK(cost.blocks == 1);
}

TEST_CASE("a full device first gets back idle blocks and plans", "[sim]") {
  require_nothing_alive();
  const size_t usual = std::exchange(machine().memory, size_t{1} << 20);
  const auto fill_with_idle = [](size_t leave) {
    ferry_device_info info{};
    info.struct_size = sizeof info;
    require_success(ferry_device_describe(&info));
    std::vector<ferry::Buffer<char>> blocks;
    for (size_t free = info.free_bytes; free >= leave + 256; free -= 256)
      blocks.emplace_back(256, FERRY_MEMORY_UNIFIED);
  };
  SECTION("for a work area") {
    ferry::Buffer<Complex> signal(4096, FERRY_MEMORY_DEVICE);
    ferry::Buffer<Complex> spectrum(4096, FERRY_MEMORY_DEVICE);
    ferry::copy(Values(4096, 1.0), signal);
    fill_with_idle(8192);
    ferry::FftPlan({4096}, FERRY_FFT_COMPLEX).forward(signal, spectrum);
    Values result(4096);
    ferry::copy(spectrum, result);
    CHECK(result[0] == 4096.0);
  }
  SECTION("for a vendor plan") {
    transform_length(4);
    fill_with_idle(0);
    transform_length(3);
    CHECK(machine().counters.plans == 1);
  }
  SECTION("including one that the transform itself had borrowed") {
    std::ignore = ferry::Buffer<char>(900000, FERRY_MEMORY_DEVICE);
    transform_length(8192);
  }
  SECTION("and a batch that does not fit goes in parts") {
    constexpr int64_t n = 4096;
    constexpr int64_t count = 37;
    const Values signals = white_noise(count * n, 1);
    Values spectra(count * n);
    ferry::FftPlan({n}, FERRY_FFT_COMPLEX).forward_many(count, signals, n, spectra, n);
    for (int64_t field = 0; field < count; ++field) {
      const Complex sum =
          std::accumulate(&signals[field * n], signals.data() + ((field + 1) * n), Complex{});
      CHECK(std::abs(spectra[field * n] - sum) < 1e-11);
    }
  }
  SECTION("for a map") {
    fill_with_idle(0);
    Values list(1);
    ferry::Map(2, std::vector<int64_t>{1}).gather(Values{1.0, 2.0}, list);
    CHECK(list[0] == 2.0);
  }
  SECTION("and then says what was asked, held and free") {
    const ferry::Mirror<char> mirror(786432);
    mirror.host()[0] = 'x';
    void *block = nullptr;
    require_refused(
        ferry_malloc(&block, 500000, FERRY_MEMORY_DEVICE),
        {"500000 bytes of device memory", "holds 786432 bytes", "262144 bytes are free"},
        FERRY_OUT_OF_MEMORY);
    require_refused(ferry_mirror_resize(mirror.get(), 900000), {"no room"}, FERRY_OUT_OF_MEMORY);
    CHECK((mirror.size() == 786432 && mirror.host()[0] == 'x'));
  }
  machine().memory = usual;
  require_nothing_alive();
}

TEST_CASE("allocating and freeing on a busy stream holds a few blocks at most", "[sim]") {
  require_nothing_alive();
  const ferry::Stream stream;
  for (int step = 0; step < 200; ++step) {
    void *block = nullptr;
    require_success(ferry_malloc(&block, 4096, FERRY_MEMORY_DEVICE));
    require_success(ferry_memset(block, 0, 4096, stream.get()));
    require_success(ferry_free_async(block, stream.get()));
  }
  CHECK(machine().counters.blocks <= 4);
}

TEST_CASE("a synchronous call keeps no scratch", "[.]") {
  transform_length(64);
  CHECK(machine().counters.blocks == machine().counters.plans);
}

TEST_CASE("with pooling off, only the vendor's plans hold device memory", "[sim]") {
  require_clean(
      run_hidden("a synchronous call keeps no scratch", on_open_sim({{"FERRY_POOL_LIMIT", "0"}})));
}

TEST_CASE("fail each call", "[.]") {
  fail_each_call(use_everything);
}

TEST_CASE("failing each vendor call in turn is reported, leaks nothing and does no harm", "[sim]") {
  require_each_failure_reported("fail each call", 100);
  require_words(
      run({built("tests/loader/client")}, on_backend("sim", {{"FERRY_SIM_FAIL", "5"}})).output,
      {"error=5", "call 5"});
}
