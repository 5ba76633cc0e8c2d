// A caller resets the device behind ferry's back, as SIRIUS does, and starts again.
#include "sim/fixture.hpp"

using namespace ferry::test;

namespace {

// A batch that is long enough to take the copy lanes.
bool applies_rightly(const ferry::PwPlan &plan, size_t length, double points) {
  const Values input = white_noise(12 * length, 1);
  const std::vector<double> potential(points, 1);
  Values output(input.size());
  plan.apply({.count = 12, .input = input, .output = output, .potential = potential}, 1 / points);
  return rms_error(output, input) <= tolerance * rms(input);
}

}  // namespace

TEST_CASE("work after a reset", "[.]") {
  const Dims n{32, 32, 32};
  const GList list = whole_box(n);
  const auto is_right = [&](const ferry::PwPlan &plan) {
    return applies_rightly(plan, list.size(), static_cast<double>(points(n)));
  };
  ferry::PwPlan updated;
  updated.update(n, list, FERRY_PW_COMPLEX);
  REQUIRE(is_right(updated));
  auto old_plan = std::make_unique<ferry::PwPlan>(n, list, FERRY_PW_COMPLEX);
  REQUIRE(is_right(*old_plan));
  auto old_stream = std::make_unique<ferry::Stream>();
  auto old_block = std::make_unique<ferry::Buffer<char>>(4096, FERRY_MEMORY_DEVICE);
  void *pending = nullptr;
  require_success(ferry_malloc(&pending, 4096, FERRY_MEMORY_DEVICE));
  require_success(ferry_memset(pending, 0, 4096, old_stream->get()));
  require_success(ferry_free_async(pending, old_stream->get()));

  ferry::gpu::sim::reset_device();

  // Some of these get the addresses of blocks that are gone.
  std::vector<ferry::Buffer<char>> blocks;
  for (int i = 0; i < 20; ++i) blocks.emplace_back(4096, FERRY_MEMORY_DEVICE);
  CHECK_THROWS_WITH(is_right(*old_plan),
                    Catch::Matchers::Predicate<std::string>([](const std::string &text) {
                      return text.find("has been reset") != std::string::npos;
                    }));
  require_refused(ferry_memset(blocks[0].data(), 0, 1, old_stream->get()), {"has been reset"});
  old_plan.reset(), old_stream.reset(), old_block.reset();
  blocks.emplace_back(4096, FERRY_MEMORY_DEVICE);
  for (ferry::Buffer<char> &block : blocks)
    require_success(ferry_memset(block.data(), 0, 4096, nullptr));
  CHECK(is_right(ferry::PwPlan(n, list, FERRY_PW_COMPLEX)));
  updated.update(n, list, FERRY_PW_COMPLEX);
  CHECK(is_right(updated));
}

TEST_CASE("a reset leaves nothing dangling", "[sim]") {
  for (const char *route : {"vendor", "own"}) {
    const Outcome outcome =
        require_clean(run_hidden("work after a reset", on_open_sim({{"FERRY_GPU_FFT", route}})));
    INFO(outcome.output);
    CHECK(!mentions(outcome, "ferry error"));
    // As rocFFT's do, the simulated plans share tables, which the reset has ended.
    CHECK(mentions(outcome, "Call ferry_finalize before a reset") ==
          (route == std::string("vendor")));
  }
  CHECK(!mentions(
      require_clean(run_hidden("work after a reset", on_open_sim({{"FERRY_GPU_FFT", "vendor"},
                                                                  {"FERRY_SIM_FFT", "cufft"}}))),
      "ferry warn"));
}
