// A card that refuses a context, or dies in the middle of a call.
#include <ferry/cp2k.h>

#include <algorithm>
#include <functional>

#include "sim/fixture.hpp"
#include "support/caught_errors.hpp"

using namespace ferry::test;

namespace {

constexpr Dims n{4, 3, 2};
constexpr int64_t size = 24;
constexpr int64_t bands = 3;

// A call on an input and an output of complex values, and what it makes of the output. Each list
// holds every cell, so a factor of 1 between two transforms gives the field back.
struct Use {
  const char *name;
  int64_t values;
  std::function<void(const Complex *input, Complex *output)> call;
  std::function<void(const Values &input, Values &output)> expect;
};

ferry::PwPlan whole_plan() {
  return {n, whole_box(n), FERRY_PW_COMPLEX};
}

template <class Args>
Args on_bands(const Complex *input, Complex *output, double keep) {
  return ferry::detail::describe<Args>([&](Args &args) {
    args.count = bands, args.input = input, args.output = output, args.keep = keep;
    args.input_distance = args.output_distance = size;
  });
}

void add_input(const Values &input, Values &output) {
  for (size_t at = 0; at < input.size(); ++at) output[at] += input[at];
}

Values grid_of(const Values &lists, int64_t band) {
  const Values list(lists.begin() + (band * size), lists.begin() + ((band + 1) * size));
  return expected_grid(list, n, whole_box(n), FERRY_PW_COMPLEX, 1).values;
}

const std::vector<double> ones(size, 1);

void add_bands(const Complex *input, Complex *output) {
  auto args = on_bands<ferry_apply_args>(input, output, 1);
  args.potential = ones.data();
  ferry::check(ferry_pw_apply(whole_plan().get(), &args, 1.0 / size, nullptr));
}

// A spinor's four grids, with gaps between them, in the reals of the output.
void add_spinor_density(const Complex *input, Complex *output) {
  const auto args = ferry::detail::describe<ferry_density_args>([&](ferry_density_args &to) {
    to.count = 2, to.input = input, to.input_distance = size, to.density = output;
    to.density_distance = size + 2, to.density_kind = FERRY_FACTOR_SPINOR;
  });
  ferry::check(ferry_pw_add_density(whole_plan().get(), &args, 1, nullptr));
}

// Fields of 2 MiB, so that each is a step of the overlapped copies.
void add_in_steps(const Complex *input, Complex *output) {
  const auto args = ferry::detail::describe<ferry_pointwise_args>([&](ferry_pointwise_args &to) {
    to.n[0] = to.input_distance = to.output_distance = 1 << 17, to.n[1] = to.n[2] = 1, to.count = 5;
    to.input = input, to.output = output, to.keep = 1, to.operation = FERRY_TIMES_MIXED;
  });
  ferry::check(ferry_pointwise(&args, 1, nullptr));
}

std::vector<Use> uses() {
  const auto write_grids = [](const Values &input, Values &output) {
    for (int64_t band = 0; band < bands; ++band)
      std::ranges::copy(grid_of(input, band), output.begin() + (band * size));
  };
  return {{"backward", bands * size,
           [](const Complex *input, Complex *output) {
             ferry::check(ferry_pw_backward_many(whole_plan().get(), bands, input, size, output,
                                                 size, 1, nullptr));
           },
           write_grids},
          {"apply", bands * size, add_bands, add_input},
          {"apply in place", bands * size,
           [](const Complex *, Complex *output) { add_bands(output, output); },
           [](const Values &, Values &output) { output = scaled(output, 2); }},
          {"density", bands * size, add_spinor_density,
           [](const Values &input, Values &output) {
             const Values up = grid_of(input, 0);
             const Values down = grid_of(input, 1);
             auto *const reals = reinterpret_cast<double *>(output.data());
             for (int64_t at = 0; at < size; ++at) {
               const Complex cross = 2.0 * std::conj(up[at]) * down[at];
               const std::array terms{std::norm(up[at]) + std::norm(down[at]), cross.real(),
                                      cross.imag(), std::norm(up[at]) - std::norm(down[at])};
               for (int64_t c = 0; c < 4; ++c) reals[(c * (size + 2)) + at] += terms[c];
             }
           }},
          {"convolve", bands * size,
           [](const Complex *input, Complex *output) {
             auto args = on_bands<ferry_convolve_args>(input, output, 1);
             args.kernel = ones.data();
             ferry::check(ferry_pw_convolve(whole_plan().get(), &args, 1.0 / size, nullptr));
           },
           add_input},
          {"exchange", bands * size,
           [](const Complex *input, Complex *output) {
             auto args = on_bands<ferry_exchange_args>(input, output, 1);
             args.kernel = ones.data(), args.with_itself = 1;
             ferry::check(ferry_pw_exchange(whole_plan().get(), &args, 1.0 / size, nullptr));
           },
           [](const Values &input, Values &output) {
             for (int64_t at = 0; at < bands * size; ++at) {
               for (int64_t j = 0; j < bands; ++j)
                 output[at] += std::norm(input[(j * size) + (at % size)]) * input[at];
             }
           }},
          {"FFT in place", bands * size,
           [](const Complex *, Complex *output) {
             ferry::check(ferry_fft_forward_many(ferry::FftPlan({2}, FERRY_FFT_COMPLEX).get(),
                                                 bands * size / 2, output, 2, output, 2, nullptr));
           },
           [](const Values &, Values &output) {
             for (size_t at = 0; at < output.size(); at += 2)
               output[at] += std::exchange(output[at + 1], output[at] - output[at + 1]);
           }},
          {"planes", bands * size,
           [](const Complex *, Complex *output) {
             const ferry::PlanePlan plan({2, 2},
                                         std::vector<ferry::Stick>{{0, 0}, {1, 0}, {0, 1}, {1, 1}},
                                         FERRY_PW_COMPLEX);
             const std::vector<double> potential(bands * size, 0.5);
             ferry::check(ferry_plane_apply(plan.get(), bands * size / 4, potential.data(), output,
                                            nullptr));
           },
           [](const Values &, Values &output) { output = scaled(output, 2); }},
          {"CP2K's lines", bands * size,
           [](const Complex *input, Complex *output) {
             pw_gpu_f(reinterpret_cast<const double *>(input), reinterpret_cast<double *>(output),
                      1, 2, bands * size / 2);
             pw_gpu_finalize();
           },
           [](const Values &input, Values &output) {
             const size_t lines = input.size() / 2;
             for (size_t line = 0; line < lines; ++line) {
               output[2 * line] = input[line] + input[lines + line];
               output[(2 * line) + 1] = input[line] - input[lines + line];
             }
           }},
          {"steps", 5 << 17, add_in_steps, add_input}};
}

int64_t count_in(const std::string &text, const std::string &word) {
  int64_t count = 0;
  for (size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) ++count;
  return count;
}

// Says whether the card lasted. A reset then gives the next round a new one.
bool survives_death_at(int64_t call, const Use &use, ferry_memtype type, const Values &input,
                       const Values &expected) {
  CAPTURE(use.name, type, call);
  const CaughtErrors log;
  {
    const ferry::Buffer<char> context(1, FERRY_MEMORY_DEVICE);
    ferry::Buffer<Complex> from(use.values, type);
    ferry::Buffer<Complex> to(use.values, type);
    std::ranges::copy(input, from.begin());
    std::ranges::copy(input, to.begin());
    machine().counters.calls = 0;
    machine().dying_call = call;
    REQUIRE_NOTHROW(use.call(from.data(), to.data()));
    machine().dying_call = 0;
    REQUIRE(rms_error({to.begin(), to.end()}, expected) <= 4 * tolerance * rms(expected));
    if (machine().is_dead) add_bands(from.data(), to.data());
  }
  const bool has_died = machine().is_dead;
  INFO(log.text());
  REQUIRE(count_in(log.text(), "ferry ") == (has_died ? 1 : 0));
  if (has_died) require_words(log.text(), {"ferry warn", "has failed for good", "the card died"});
  ferry::gpu::sim::reset_device();
  return !has_died;
}

}  // namespace

// A trial makes hundreds of vendor calls on each route, so there it takes every seventh.
TEST_CASE("die at each call", "[.]") {
  const bool has_trials = std::getenv("FERRY_VERIFY") == std::string("on");
  int64_t deaths = 0;
  for (const Use &use : uses()) {
    if (use.values > bands * size && std::getenv("FERRY_GPU_FFT") != std::string("own")) continue;
    const Values input = white_noise(use.values, 1);
    Values expected = input;
    use.expect(input, expected);
    for (const ferry_memtype type : {FERRY_MEMORY_HOST, FERRY_MEMORY_PINNED}) {
      int64_t call = 1 + (has_trials ? type : 0);
      for (; !survives_death_at(call, use, type, input, expected); call += has_trials ? 7 : 1)
        ++deaths;
      CHECK(call > 10);
    }
  }
  std::printf("deaths: %ld\n", deaths);
}

TEST_CASE("wherever the card dies, the host finishes the call with one warning", "[sim]") {
  for (const auto &[route, verifies] :
       {std::pair{"own", "off"}, {"vendor", "off"}, {"auto", "on"}}) {
    CAPTURE(route);
    const Outcome outcome =
        require_clean(run_hidden("die at each call", on_open_sim({{"FERRY_GPU_FFT", route},
                                                                  {"FERRY_VERIFY", verifies},
                                                                  {"FERRY_SIM_FFT", "cufft"}})));
    CHECK(number_after(outcome, "deaths: ") > 300);
  }
}

TEST_CASE("use a dead card's memory", "[.]") {
  ferry::Buffer<Complex> on_device(bands * size, FERRY_MEMORY_DEVICE);
  ferry::Buffer<Complex> pinned(bands * size, FERRY_MEMORY_PINNED);
  const ferry::Stream stream;
  const ferry::PwPlan plan = whole_plan();
  machine().dying_call = machine().counters.calls + 1;
  Values values = white_noise(size, 1);
  const std::initializer_list<std::string> cause{"device 0", "has failed for good",
                                                 "the card died"};
  require_refused(ferry_pw_forward(plan.get(), on_device.data(), values.data(), 1, nullptr), cause,
                  FERRY_FAILURE);
  // Work that was lost from the stream may have been meant to fill the array.
  require_refused(ferry_pw_forward(plan.get(), pinned.data(), values.data(), 1, stream.get()),
                  cause, FERRY_FAILURE);
  require_refused(ferry_stream_synchronize(stream.get()), cause, FERRY_FAILURE);
  void *block = nullptr;
  require_refused(ferry_malloc(&block, 8, FERRY_MEMORY_DEVICE), cause, FERRY_FAILURE);
  ferry::Buffer<Complex> later(size, FERRY_MEMORY_PINNED);
  ferry::copy(values, later);
  CHECK(std::ranges::equal(values, later));
  require_success(ferry_finalize());
}

TEST_CASE("what needs a dead card fails with the cause", "[sim]") {
  const Outcome outcome = require_clean(run_hidden("use a dead card's memory", on_open_sim()));
  CHECK(count_in(outcome.output, "ferry warn") == 1);
  CHECK(!mentions(outcome, "ferry error"));
}

TEST_CASE("make every call once", "[.]") {
  for (const Use &use : uses()) {
    const Values input = white_noise(use.values, 1);
    Values got = input;
    Values expected = input;
    use.call(input.data(), got.data());
    use.expect(input, expected);
    CHECK(rms_error(got, expected) <= 4 * tolerance * rms(expected));
  }
}

TEST_CASE("a card that refuses a context leaves the work to the host, if that was allowed",
          "[sim]") {
  const auto on_busy = [](const char *backend, const char *placement, const char *verifies) {
    Environment settings = on_open_sim(
        {{"FERRY_SIM_BUSY", "on"}, {"FERRY_PLACEMENT", placement}, {"FERRY_VERIFY", verifies}});
    settings["FERRY_BACKEND"] = backend;
    return run_hidden("make every call once", settings);
  };
  for (const char *verifies : {"on", "off"}) {
    const Outcome listed = require_clean(on_busy("sim.open,host", "", verifies));
    CHECK(count_in(listed.output, "ferry ") == 1);
    require_words(listed.output, {"ferry warn", "refuses a context", "the device is busy"});
    const Outcome alone = on_busy("sim.open", "auto", verifies);
    require_words(alone.output, {"FAILED", "the device is busy"});
    CHECK(!mentions(alone, "ferry warn"));
  }
  // Work that is meant for the host asks for no context.
  CHECK(count_in(require_clean(on_busy("sim.open", "host", "on")).output, "ferry ") == 0);
  require_words(
      run({built("tests/loader/client")}, on_backend("sim,host", {{"FERRY_SIM_DEATH", "2"}}))
          .output,
      {"ferry warn", "the card died at call 2"});
}
