// What a warm call costs the device on each route.
#include "sim/fixture.hpp"

using namespace ferry::test;

namespace {

using Pair = std::array<int64_t, 2>;  // forward, backward

struct Trip {
  Pair launches;
  Pair bytes_copied;
  int64_t bytes_moved;
};

template <class Forward, class Backward>
Trip warm_cost(const Forward &forward, const Backward &backward) {
  forward();
  backward();
  const Counters there = cost_of(forward);
  const Counters back = cost_of(backward);
  CHECK(there.plans_made + back.plans_made == 0);
  return {.launches = {there.launches, back.launches},
          .bytes_copied = {there.bytes_copied, back.bytes_copied},
          .bytes_moved = there.bytes_moved + back.bytes_moved};
}

// Requires that the call copies its arrays if they are pinned, and nothing else.
Trip trip(const Dims &n, const GList &list, int32_t kind, int64_t count = 16,
          ferry_memtype type = FERRY_MEMORY_DEVICE) {
  const ferry::PwPlan plan(n, list, kind);
  const int64_t size = std::ssize(list);
  ferry::Buffer<double> grids(count * points(n) * (kind == FERRY_PW_COMPLEX ? 2 : 1), type);
  ferry::Buffer<Complex> lists(count * size, type);
  const Trip cost = warm_cost(
      [&] {
        require_success(ferry_pw_forward_many(plan.get(), count, grids.data(), points(n),
                                              lists.data(), size, 1, nullptr));
      },
      [&] {
        require_success(ferry_pw_backward_many(plan.get(), count, lists.data(), size, grids.data(),
                                               points(n), 1, nullptr));
      });
  const int64_t arrays = type == FERRY_MEMORY_DEVICE ? 0 : (8 * grids.size()) + (16 * lists.size());
  CHECK(cost.bytes_copied == Pair{arrays, arrays});
  return cost;
}

struct Promises {
  explicit Promises(bool keeps_real_input)
      : usual(std::exchange(machine().is_like_cufft, keeps_real_input)) {}
  ~Promises() { ferry::gpu::sim::machine().is_like_cufft = usual; }
  Promises(const Promises &) = delete;
  Promises &operator=(const Promises &) = delete;

  bool usual;
};

int64_t free_bytes() {
  require_success(ferry_pool_trim());
  ferry_device_info info{};
  info.struct_size = sizeof info;
  require_success(ferry_device_describe(&info));
  return static_cast<int64_t>(info.free_bytes);
}

}  // namespace

TEST_CASE("a batch copies only its arrays, and launches no more often than one field", "[sim]") {
  const bool keeps_real_input = GENERATE(true, false);
  const ferry_memtype type = GENERATE(as<int32_t>{}, FERRY_MEMORY_DEVICE, FERRY_MEMORY_PINNED);
  const int64_t count = GENERATE(1, 16);
  const Promises promises(keeps_real_input);
  const int64_t input_copy = keeps_real_input ? 0 : 1;
  const Dims n{16, 14, 9};
  const auto launches = [&](const GList &list, int32_t kind) {
    // cuFFT may mix the members of a batch, so it gets each field alone.
    const Pair all = trip(n, list, kind, count, type).launches;
    const int64_t calls = keeps_real_input ? count : 1;
    return Pair{(all[0] + calls - 1) / calls, (all[1] + calls - 1) / calls};
  };
  // One FFT and one map, and a fill where the list leaves gaps.
  CHECK(launches(whole_box(n), FERRY_PW_REAL) == Pair{2 + input_copy, 2});
  CHECK(launches(positive_half(sphere(n, 0.5, -1)), FERRY_PW_REAL_HALF) == Pair{2 + input_copy, 3});
  CHECK(launches(sphere(n, 0.5, -1), FERRY_PW_COMPLEX) == Pair{2, 3});
  // Pruned: two of each.
  const GList wave = sphere(n, 0.25, 0);
  CHECK(launches(wave, FERRY_PW_REAL) == Pair{4 + input_copy, 6});
  CHECK(launches(positive_half(wave), FERRY_PW_REAL_HALF) == Pair{4 + input_copy, 6});
  // For cuFFT, a fill also clears the lines that pad its batch.
  CHECK(launches(wave, FERRY_PW_COMPLEX) == Pair{keeps_real_input ? 5 : 4, 6});
}

TEST_CASE("odd lengths are pruned, unless real planes would have to be aligned", "[sim]") {
  const Promises promises(true);
  const auto launches = [](const Dims &n, int32_t kind) {
    return trip(n, sphere(n, 0.25, 0), kind, 1).launches;
  };
  CHECK(launches({11, 13, 5}, FERRY_PW_COMPLEX) == Pair{4, 6});
  CHECK(launches({11, 12, 7}, FERRY_PW_REAL) == Pair{4, 6});
  CHECK(launches({12, 11, 2}, FERRY_PW_REAL) == Pair{4, 6});
  CHECK(launches({11, 13, 5}, FERRY_PW_REAL) == Pair{2, 3});
}

TEST_CASE("no sphere moves more bytes than a full transform, and a wave moves clearly fewer",
          "[sim]") {
  const Promises promises(true);
  const Dims n{40, 40, 40};
  for (const bool real : {true, false}) {
    for (const double radius : {0.1, 0.25, 0.35, 0.37, 0.39, 0.45}) {
      CAPTURE(real, radius);
      const GList whole = sphere(n, radius, 0);
      const GList list = real ? positive_half(whole) : whole;
      const int64_t grid = (real ? 8 : 16) * points(n);
      const int64_t box = 16 * (real ? (n[0] / 2) + 1 : n[0]) * n[1] * n[2];
      const int64_t written =
          std::ranges::count_if(whole, [&](auto g) { return !real || g[0] >= 0; });
      // Three passes each way, one fill, a gather and a scatter.
      const int64_t full = (2 * (grid + (5 * box))) + box + (32 * (std::ssize(list) + written));
      const int64_t moved =
          trip(n, list, real ? FERRY_PW_REAL_HALF : FERRY_PW_COMPLEX, 1).bytes_moved;
      CHECK(moved <= full);
      if (radius == 0.25) CHECK(100 * moved <= 84 * full);
      if (radius == 0.45) CHECK(moved == full);
    }
  }
}

TEST_CASE("each half is one FFT between its maps", "[sim]") {
  const Promises promises(true);
  const Dims n{8, 6, 5};
  const std::vector<ferry::Stick> sticks{{0, 1}, {2, -1}};
  const ferry::PlanePlan planes({n[0], n[1]}, sticks, FERRY_PW_REAL_HALF);
  const ferry::StickPlan along_z(n, sticks, GList{{0, 1, 2}, {2, -1, 0}}, FERRY_PW_REAL_HALF);
  ferry::Buffer<double> grid(points(n), FERRY_MEMORY_DEVICE);
  ferry::Buffer<Complex> middle(2 * n[2], FERRY_MEMORY_DEVICE);
  ferry::Buffer<Complex> list(2, FERRY_MEMORY_DEVICE);
  const Trip first = warm_cost([&] { planes.forward(n[2], grid, middle); },
                               [&] { planes.backward(n[2], middle, grid); });
  const Trip second =
      warm_cost([&] { along_z.forward(middle, list); }, [&] { along_z.backward(list, middle); });
  CHECK(std::array{first.launches, first.bytes_copied} == std::array{Pair{2, 3}, Pair{}});
  CHECK(std::array{second.launches, second.bytes_copied} == std::array{Pair{3, 4}, Pair{}});
}

TEST_CASE("an idle pruned plan holds under 20 bytes for each G, on any grid", "[sim]") {
  const GList list = sphere({40, 40, 40}, 0.25, 0);
  for (const int32_t kind : {FERRY_PW_REAL, FERRY_PW_COMPLEX}) {
    for (const int64_t n : {40, 400}) {
      const int64_t before = free_bytes();
      const ferry::PwPlan plan({n, n, n}, list, kind);
      CHECK(before - free_bytes() < 20 * std::ssize(list));
    }
  }
}

TEST_CASE("lists with nearly as many sticks share vendor plans", "[sim]") {
  require_nothing_alive();
  const Dims n{64, 64, 2};
  const Values ones(points(n), 1.0);
  GList list;
  const Counters cost = cost_of([&] {
    for (int32_t stick = 0; stick < 640; ++stick) {
      list.push_back({stick % 64, stick / 64, 0});
      if (stick < 512) continue;
      Values coefficients(list.size());
      ferry::PwPlan(n, list, FERRY_PW_COMPLEX).forward(ones, coefficients);
      REQUIRE(coefficients[0] == Complex(points(n)));
    }
  });
  CHECK(cost.plans_made == 1 + 4);
}
