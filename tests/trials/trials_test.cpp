// The proof, the race and the placement. The program has a clock of its own, so no test depends on
// real time. A verdict lasts for the process, so each case takes a shape of its own.
#include <fmt/ranges.h>

#include <chrono>
#include <thread>

#include "sim/fixture.hpp"
#include "sim/queue.hpp"
#include "support/caught_errors.hpp"
#include "trials/rigged.hpp"

using namespace ferry::test;

// The time since the last reading is that of the route that has run meanwhile, or else the host's.
std::chrono::steady_clock::time_point std::chrono::steady_clock::now() noexcept {
  static int64_t ticks = 0;
  const int route = std::exchange(rig().latest_route, -1);
  return time_point(
      nanoseconds(ticks += route >= 0 ? rig().nanoseconds[route] : rig().nanoseconds_on_host));
}

namespace {

constexpr int on_host = -1;

// An axis of 12 has a tuning with small radices, so all four routes take the grid.
Dims new_shape() {
  static int64_t made = 0;
  ++made;
  return {12, 2 + (made % 12), 2 + (made / 12)};
}

enum class Use : uint8_t { forward, backward, apply, density, convolve };

// A plan with every cell in its list, and factors that make each answer plain.
struct Case {
  // Gives the route that the call took, and requires the right answer.
  int run(Use use = Use::apply, ferry_stream *stream = nullptr) const {
    const int64_t size = points(n);
    const Values input = white_noise(3 * size, 1);
    Values output(input.size());
    std::vector<double> reals(size, use == Use::density ? 0 : 1);
    Values expected;
    for (int64_t field = 0; field < 3; ++field) {
      const Values one(input.begin() + (field * size), input.begin() + ((field + 1) * size));
      const Values result = use == Use::forward
                                ? expected_coefficients(one, n, list, 1).values
                                : expected_grid(one, n, list, FERRY_PW_COMPLEX, 1).values;
      expected.insert(expected.end(), result.begin(), result.end());
    }
    rig().latest_route = rig().route_taken = on_host;
    const double scale = 1 / static_cast<double>(size);
    if (use == Use::forward) plan.forward_many(3, input, size, output, size, 1, stream);
    if (use == Use::backward) plan.backward_many(3, input, size, output, size, 1, stream);
    if (use == Use::apply)
      plan.apply({.count = 3, .input = input, .output = output, .potential = reals}, scale, stream);
    if (use == Use::convolve)
      plan.convolve({.count = 3, .input = input, .output = output, .kernel = reals}, scale, stream);
    if (use == Use::apply || use == Use::convolve) expected = input;
    if (use == Use::density) {
      plan.add_density({.count = 3, .input = input, .density = reals}, 1, stream);
      Values sum(size);
      for (int64_t at = 0; at < 3 * size; ++at) sum[at % size] += std::norm(expected[at]);
      expected = sum;
      output.assign(reals.begin(), reals.end());
    }
    if (!(rms_error(output, expected) <= 4 * tolerance * rms(expected)))
      throw std::runtime_error("a wrong number");
    return rig().route_taken;
  }

  // The same for a batch of any length, in any memory.
  int convolve_batch(int64_t count, ferry_memtype type) const {
    const Values values = white_noise(count * points(n), 1);
    ferry::Buffer<Complex> input(values.size(), type);
    ferry::Buffer<Complex> output(values.size(), type);
    const std::vector<double> kernel(points(n), 1);
    ferry::copy(values, input);
    plan.convolve({.count = count, .input = input, .output = output, .kernel = kernel},
                  1 / static_cast<double>(points(n)));
    Values got(values.size());
    ferry::copy(output, got);
    REQUIRE(rms_error(got, values) <= 4 * tolerance * rms(values));
    return rig().route_taken;
  }

  // The route of a call that holds no trial.
  [[nodiscard]] int settled_route(Use use = Use::apply, ferry_stream *stream = nullptr) const {
    run(use, stream);
    return run(use, stream);
  }

  Dims n = new_shape();
  GList list = whole_box(n);
  ferry::PwPlan plan{n, list, FERRY_PW_COMPLEX};
};

void start_afresh() {
  ferry::check(ferry_init());
  rig().flaws = {};
  rig().flaw_of_the_rest = Flaw::none;
  rig().nanoseconds.fill(rig().nanoseconds_on_host = 1000);
}

int64_t count_in(const std::string &text, const std::string &word) {
  int64_t count = 0;
  for (size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) ++count;
  return count;
}

std::vector<ferry::Buffer<char>> fill_the_device() {
  ferry::check(ferry_pool_trim());
  std::vector<ferry::Buffer<char>> hoard;
  for (size_t bytes = size_t{1} << 26; bytes > 0;) {
    try {
      hoard.emplace_back(bytes, FERRY_MEMORY_DEVICE);
    } catch (const ferry::Error &) {
      bytes /= 2;
    }
  }
  return hoard;
}

}  // namespace

TEST_CASE("a wrong route is dropped with one warning, though it is the fastest", "[.device]") {
  const int route = GENERATE(0, 1, 2, 3);
  const Flaw flaw = GENERATE(Flaw::small_factor, Flaw::one_value, Flaw::nan, Flaw::later_fields);
  const Use use = GENERATE(Use::forward, Use::backward, Use::apply, Use::density, Use::convolve);
  CAPTURE(route, flaw, use);
  start_afresh();
  rig().flaws[route] = flaw;
  rig().nanoseconds[route] = 1;
  const CaughtErrors log;
  const Case c;
  const int taken = c.settled_route(use);
  CHECK((taken != route && taken != on_host));
  CHECK(count_in(log.text(), "ferry warn") == 1);
  require_words(log.text(),
                {"simulated GPU", fmt::format("{}", fmt::join(c.n, " x ")), "is wrong by"});
}

TEST_CASE("the backend's FFT comes next, and the host last", "[.device]") {
  start_afresh();
  rig().flaws.fill(Flaw::nan);
  for (const auto &[flaw, next] :
       {std::pair{Flaw::none, "the backend's FFT and map"}, {Flaw::one_value, "the host"}}) {
    rig().flaw_of_the_rest = flaw;
    const CaughtErrors log;
    CHECK(Case().settled_route() == on_host);
    CHECK(count_in(log.text(), "ferry warn") == 1);
    require_words(log.text(), {std::string("go to ") + next});
  }
}

TEST_CASE("every other kind of plan is proved too", "[.device]") {
  start_afresh();
  const Values input = white_noise(64, 1);
  const std::vector<ferry::Stick> sticks{{0, 1}, {1, 1}};
  const GList list{{0, 1, 2}, {1, 1, 0}};
  const std::vector<int64_t> index{5, 2};
  const auto results = [&](int32_t flags) {
    std::vector<Values> all(6, Values(64));
    ferry::FftPlan({4, 4, 4}, FERRY_FFT_COMPLEX, flags).forward(input, all[0]);
    ferry::Map(64, index, {}, flags).gather(input, all[1]);
    ferry::PlanePlan({4, 4}, sticks, FERRY_PW_COMPLEX, flags).forward(4, input, all[2]);
    ferry::StickPlan({4, 4, 4}, sticks, list, FERRY_PW_COMPLEX, flags).forward(input, all[3]);
    ferry::PartialPlan(4, {4, 4}, FERRY_FFT_COMPLEX, nullptr, flags).forward(input, all[4]);
    const auto args = ferry::detail::describe<ferry_pointwise_args>([&](ferry_pointwise_args &a) {
      a.n[0] = 64, a.n[1] = a.n[2] = a.count = 1, a.input = input.data(), a.output = all[5].data(),
      a.operation = FERRY_TIMES_MIXED, a.flags = flags;
    });
    ferry::check(ferry_pointwise(&args, 2, nullptr));
    return all;
  };
  rig().flaw_of_the_rest = Flaw::one_value;
  const CaughtErrors log;
  CHECK(results(0) == results(FERRY_ON_HOST));
  CHECK(count_in(log.text(), "ferry warn") == 6);
}

TEST_CASE("a call in place, with long gaps, condemns no route", "[.device]") {
  start_afresh();
  const CaughtErrors log;
  const Case wide;
  const int64_t size = points(wide.n);
  const ferry::PwPlan narrow(wide.n, GList{{0, 0, 0}, {1, 1, 0}}, FERRY_PW_COMPLEX);
  const std::vector<double> potential(size, 1);
  for (const bool widens : {true, false}) {
    const ferry::PwPlan &from = widens ? narrow : wide.plan;
    const ferry::PwPlan &to = widens ? wide.plan : narrow;
    Values fields(4 * (size + 100), 1);
    const auto args = ferry::detail::describe<ferry_apply_args>([&](ferry_apply_args &a) {
      a.count = 4, a.input = a.output = fields.data(), a.potential = potential.data();
      a.input_distance = a.output_distance = size + 100, a.output_plan = to.get();
    });
    require_success(ferry_pw_apply(from.get(), &args, 1, nullptr));
    CHECK(std::abs(fields[3 * (size + 100)] - static_cast<double>(size)) < 1e-10);
  }
  const ferry_fft_desc desc{sizeof desc, 1, {10}, {}, {}, FERRY_FFT_REAL, 0};
  ferry_fft_plan *fft = nullptr;
  Values lines(300, 1);
  require_success(ferry_fft_plan_create(&desc, &fft));
  require_success(ferry_fft_forward_many(fft, 3, lines.data(), 200, lines.data(), 100, nullptr));
  ferry_fft_plan_destroy(fft);
  CHECK(std::abs(lines[200] - 5.0) < 1e-13);
  CHECK(log.text().empty());
}

TEST_CASE("the wrong number of a named route is an error", "[.device]") {
  start_afresh();
  rig().flaws[0] = Flaw::small_factor;
  for (const char *name : {"own", "vendor"}) {
    setenv("FERRY_GPU_FFT", name, 1);
    const Case c;
    for (int call = 0; call < 2; ++call) {
      try {
        c.run();
        FAIL("the call has succeeded");
      } catch (const ferry::Error &error) {
        require_words(error.what(), {"is wrong by", "Unset FERRY_GPU_FFT"});
      }
    }
  }
  unsetenv("FERRY_GPU_FFT");
}

TEST_CASE("a plan keeps the settings with which it was made", "[.device]") {
  start_afresh();
  const auto launches_after = [](const char *name, const char *at_making, const char *at_call) {
    setenv(name, at_making, 1);
    const Case c;
    setenv(name, at_call, 1);
    c.run();
    unsetenv(name);
    return cost_of([&] { c.run(); }).launches;
  };
  // ferry's kernel applies a potential in five launches, for all the bands of a step.
  CHECK(launches_after("FERRY_GPU_FFT", "own", "unreadable") == 5);
  const auto vendors_plans = [&](const char *at_making, const char *at_call) {
    return cost_of([&] { launches_after("FERRY_GPU_FFT", at_making, at_call); }).plans_made;
  };
  CHECK(vendors_plans("vendor", "own") > 0);
  CHECK(vendors_plans("own", "vendor") == 0);
  rig().nanoseconds[1] = 1;
  CHECK(launches_after("FERRY_GPU_BANDS", "1", "64") == int64_t{3} * 5);
  CHECK(launches_after("FERRY_GPU_BANDS", "", "1") == 5);
}

TEST_CASE("a route that fails is passed over, and after three times dropped", "[.device]") {
  start_afresh();
  rig().flaws[0] = Flaw::error;
  const CaughtErrors log;
  const Case recovers;
  CHECK(recovers.settled_route() == 1);
  rig().flaws[0] = Flaw::none;
  CHECK(recovers.settled_route() == 0);
  CHECK(log.text().empty());

  rig().flaws[0] = Flaw::error;
  const Case fails;
  for (int call = 0; call < 5; ++call) CHECK(fails.run() == 1);
  CHECK(count_in(log.text(), "ferry warn") == 1);
  require_words(log.text(), {"has failed 3 times: rigged to fail"});
}

TEST_CASE("each route wins when it is clearly the fastest", "[.device]") {
  for (int route = 0; route < 4; ++route) {
    start_afresh();
    rig().nanoseconds[route] = 700;
    CHECK(Case().settled_route() == route);
    rig().nanoseconds[route] = 900;
    CHECK(Case().settled_route() == 0);
  }
}

TEST_CASE("like plans and threads share one trial", "[.device]") {
  start_afresh();
  rig().nanoseconds[1] = 1;
  const Dims n = new_shape();
  const int64_t runs = rig().runs;
  {
    std::vector<std::jthread> threads(4);
    for (std::jthread &thread : threads) {
      thread = std::jthread([&] {
        const ferry::PwPlan plan(n, whole_box(n), FERRY_PW_COMPLEX);
        Values values(points(n));
        const Values input = values;
        plan.forward(input, values);
      });
    }
  }
  // One trial proves four routes and times them. The last two are far behind the second, so they
  // get one turn in place of two. Then each thread makes its call.
  CHECK(rig().runs - runs == 4 + (2 + 2 + 1 + 1) + 4);

  Case first;
  first.run();
  const int64_t made = rig().plans_made;
  first.plan = ferry::PwPlan(first.n, first.list, FERRY_PW_COMPLEX);
  CHECK(first.run() == 1);
  CHECK(std::pair(rig().plans_made - made, rig().plans_alive) == std::pair<int64_t, int64_t>(1, 1));
}

TEST_CASE("a full device condemns no route, and is mentioned once", "[.device]") {
  start_afresh();
  const CaughtErrors log;
  const Case c;
  {
    const auto hoard = fill_the_device();
    for (int call = 0; call < 6; ++call) CHECK(c.run() == on_host);
  }
  for (int call = 0; call < 16; ++call) c.run();
  CHECK(c.run() == 0);
  {
    // Another rank fills it after the verdict.
    const auto hoard = fill_the_device();
    CHECK(c.run() == on_host);
  }
  CHECK(c.run() == 0);
  CHECK(count_in(log.text(), "ferry ") == 1);
  require_words(log.text(), {"ferry warn", "lack of memory"});
}

TEST_CASE("the winner is proved on as long a batch as the call's", "[.device]") {
  const ferry_memtype type = GENERATE(as<int32_t>{}, FERRY_MEMORY_HOST, FERRY_MEMORY_DEVICE);
  const auto [flaw, harmless] =
      GENERATE(std::pair{Flaw::past_eight, 8}, std::pair{Flaw::past_a_launch, 64});
  start_afresh();
  rig().flaws[1] = flaw;
  rig().nanoseconds[1] = 1;
  const CaughtErrors log;
  const Case c;
  CHECK(c.convolve_batch(harmless, type) == 1);
  CHECK(log.text().empty());
  CHECK(c.convolve_batch(harmless + 1, type) == 0);
  CHECK(count_in(log.text(), "ferry warn") == 1);
  require_words(log.text(), {"ferry's kernel is wrong by"});
  // No batch up to that length is proved again.
  const int64_t runs = rig().runs;
  for (const int count : {harmless + 1, harmless}) c.convolve_batch(count, type);
  CHECK(rig().runs - runs == int64_t{2} * 2);  // the vendor's FFT goes there and back
}

TEST_CASE("a call on device arrays that only just fits is proved, and runs there", "[.device]") {
  const Use use = GENERATE(Use::backward, Use::forward, Use::convolve);
  CAPTURE(use);
  start_afresh();
  rig().flaws[1] = Flaw::small_factor;
  rig().nanoseconds[1] = 1;
  const Dims n{48, 32, 32};
  const GList list{{0, 0, 0}, {1, 0, 0}, {0, 1, 2}, {1, 1, 1}};
  const int64_t size = points(n);
  const Values signal = white_noise(size, 1);
  const Values few = white_noise(list.size(), 2);
  const ferry::PwPlan plan(n, list, FERRY_PW_COMPLEX);
  ferry::check(ferry_pool_trim());
  const size_t usual = std::exchange(machine().memory, size * 16 * 7 / 4);
  ferry::Buffer<Complex> grid(size, FERRY_MEMORY_DEVICE);
  ferry::Buffer<Complex> coefficients(list.size(), FERRY_MEMORY_DEVICE);
  const CaughtErrors log;
  for (int call = 0; call < 2; ++call) {
    ferry::copy(signal, grid);
    ferry::copy(few, coefficients);
    const Counters cost = cost_of([&] {
      if (use == Use::backward) plan.backward(coefficients, grid);
      if (use == Use::forward) plan.forward(grid, coefficients);
      // With a scale of 0 it only doubles the grid, which the trial must have given back.
      if (use == Use::convolve)
        plan.convolve({.input = grid, .output = grid, .kernel = coefficients, .keep = 2}, 0);
    });
    Values got(use == Use::forward ? list.size() : size);
    ferry::copy(use == Use::forward ? coefficients : grid, got);
    Values expected = scaled(signal, 2);
    if (use == Use::forward) expected = expected_coefficients(signal, n, list, 1).values;
    if (use == Use::backward) expected = expected_grid(few, n, list, FERRY_PW_COMPLEX, 1).values;
    CHECK(rms_error(got, expected) <= 4 * tolerance * rms(expected));
    CHECK(rig().route_taken > 1);
    if (call > 0) CHECK(cost.bytes_copied == 0);
  }
  machine().memory = usual;
  // The caller's own values cannot condemn a route.
  CHECK(count_in(log.text(), "ferry warn") == (use == Use::forward ? 0 : 1));
}

TEST_CASE("an exchange's trial takes a small part of one call's pairs", "[.device]") {
  const int64_t bands = GENERATE(16, 48);
  start_afresh();
  rig().nanoseconds[1] = 1;
  const Case c;
  const int64_t size = points(c.n);
  const Values input = white_noise(bands * size, 1);
  Values output(input.size());
  const std::vector<double> kernel(size, 1);
  const auto args = ferry::detail::describe<ferry_exchange_args>([&](ferry_exchange_args &to) {
    to.count = bands, to.input = input.data(), to.output = output.data();
    to.input_distance = to.output_distance = size, to.kernel = kernel.data(), to.with_itself = 1;
  });
  const auto pairs_of_a_call = [&] {
    const int64_t before = rig().fields_convolved;
    require_success(ferry_pw_exchange(c.plan.get(), &args, 1, nullptr));
    return rig().fields_convolved - before;
  };
  const int64_t with_trial = pairs_of_a_call();
  CHECK(pairs_of_a_call() == bands * bands);
  CHECK(rig().route_taken == 1);
  CHECK(with_trial > bands * bands);
  CHECK(with_trial <= bands * bands * 5 / 4);
}

TEST_CASE("no trial ends a capture", "[.device]") {
  start_afresh();
  const ferry::Stream captured;
  const ferry::Stream other;
  const Case c;
  ferry::gpu::sim::begin_capture(captured.handle("sim"));
  CHECK(c.settled_route(Use::apply, other.get()) == 0);
  CHECK_THROWS_AS(c.run(Use::density, captured.get()), ferry::Error);
  CHECK(ferry::gpu::sim::end_capture());
}

TEST_CASE("the table of verdicts is bounded", "[.device]") {
  start_afresh();
  const std::vector<int64_t> index{0};
  Values values(1201);
  for (int64_t cells = 1; cells <= 1200; ++cells)
    ferry::Map(cells, index).gather(std::span(values).first(1200), std::span(values).last(1));
  int64_t winners = 0;
  ferry::check(ferry_report(
      [](void *count, const char *, const char *, const char *key, const char *) {
        *static_cast<int64_t *>(count) += key == std::string("winner") ? 1 : 0;
      },
      &winners));
  CHECK(winners == 1024);
}

TEST_CASE("host arrays stay on the host, unless the device is clearly faster", "[.auto]") {
  start_afresh();
  const ferry::Stream stream;
  for (const auto &[host, expected] : {std::pair{100, on_host}, {1100, on_host}, {1300, 0}}) {
    rig().nanoseconds_on_host = host;
    const Case c;
    CHECK(c.settled_route() == expected);
    CHECK(rig().plans_alive == (expected == on_host ? 0 : 1));
    CHECK(c.settled_route(Use::apply, stream.get()) == 0);
  }
}

TEST_CASE("work that the host has won holds nothing on the device", "[.auto]") {
  start_afresh();
  require_nothing_alive();
  rig().nanoseconds_on_host = 100;
  const Case c;
  CHECK(c.settled_route() == on_host);
  CHECK(machine().counters.blocks == 0);
}

TEST_CASE("calls leave a card that has become slow, and come back when it is free", "[.auto]") {
  start_afresh();
  require_nothing_alive();
  rig().nanoseconds_on_host = 2000;
  const Case c;
  const auto calls_on_host = [&](int calls) {
    const int64_t runs = rig().runs;
    const Values input(points(c.n), 1.0);
    Values output(input.size());
    for (int call = 0; call < calls; ++call) c.plan.forward(input, output);
    CHECK(output[0] == static_cast<double>(input.size()));
    return calls - (rig().runs - runs);
  };
  calls_on_host(7);

  // Neither a few slow calls nor a slightly faster host moves them.
  rig().nanoseconds[0] = 50000;
  CHECK(calls_on_host(3) == 0);
  rig().nanoseconds[0] = 2400;
  CHECK(calls_on_host(25) == 0);

  // If the whole node is slower, three calls find that out.
  rig().nanoseconds[0] = 10000, rig().nanoseconds_on_host = 20000;
  CHECK(calls_on_host(7 + 3 + 28) == 3);

  rig().nanoseconds[0] = 50000;
  CHECK(calls_on_host(7) == 0);
  CHECK(calls_on_host(100) == 100);
  CHECK(std::pair(rig().plans_alive, machine().counters.blocks) == std::pair<int64_t, int64_t>());

  // The card gets three calls after about 900, and again after twice as many.
  CHECK(calls_on_host(1000) == 1000 - 3);
  CHECK(machine().counters.blocks == 0);
  rig().nanoseconds[0] = 1000;
  calls_on_host(1800);
  CHECK(calls_on_host(20) == 0);
}

TEST_CASE("FERRY_PLACEMENT=host takes no device", "[.host]") {
  start_afresh();
  const Case c;
  CHECK(c.run() == on_host);
  CHECK(std::pair(rig().plans_made, machine().counters.blocks) == std::pair<int64_t, int64_t>());
  CHECK(c.settled_route(Use::apply, ferry::Stream().get()) == 0);
}

TEST_CASE("the host does without the allocator of a card that has died", "[.host]") {
  start_afresh();
  const Case c;
  const CaughtErrors log;
  const ferry::Event context;
  ferry::check(ferry_pool_trim());
  machine().is_dead = rig().refuses_host_memory = true;
  CHECK(c.settled_route() == on_host);
  ferry::check(ferry_pool_trim());
  CHECK(count_in(log.text(), "ferry ") == 1);
  rig().refuses_host_memory = false;
  ferry::gpu::sim::reset_device();
}

TEST_CASE("the trials' settings are checked and shown", "[.host]") {
  const auto info = [](const Environment &settings, const std::vector<std::string> &words = {}) {
    std::vector<std::string> command{built("core/layers/info/ferry-info")};
    command.insert(command.end(), words.begin(), words.end());
    return run(command, settings);
  };
  require_words(info({{"FERRY_PLACEMENT", "gpu"}}).output,
                {"FERRY_PLACEMENT=\"gpu\"", "auto, device, host"});
  require_words(info({{"FERRY_VERIFY", "never"}}).output, {"FERRY_VERIFY=\"never\"", "off, on"});
  require_words(info({}).output, {"FERRY_PLACEMENT     auto"});
  require_words(info(on_backend("sim", {{"FERRY_GPU_FFT", ""}})).output,
                {"FERRY_PLACEMENT     device", "the fastest in a trial of"});

  const TemporaryFolder folder;
  const Outcome speed =
      require_clean(info(on_backend("sim", {{"FERRY_GPU_FFT", ""}}), {"--speed", "--json", "12"}));
  CHECK(
      query_json(folder.write("speed.json", speed.output),
                 "([sorted(t) for t in doc['trials'][:1]], len(doc['trials']))") ==
      R"(([["ferry's kernel", "ferry's kernel with small radices", "ferry's kernel with wide tiles", 'id', 'the host', "the vendor's FFT", 'winner']], 8))");
}
