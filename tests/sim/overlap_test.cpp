// A batch in host memory is copied in steps, on two streams beside the caller's.
#include <algorithm>

#include "sim/fixture.hpp"
#include "sim/queue.hpp"

using namespace ferry::test;

namespace {

// Constant fields of 2 MiB, so that a step is two of them.
struct Batch {
  static constexpr Dims n{64, 64, 32};
  static constexpr int64_t count = 8;
  static constexpr int64_t steps = 4;

  Batch() {
    std::ranges::fill(lists, -1.0);
    for (int64_t field = 0; field < count; ++field)
      std::fill_n(grids.data() + (field * points(n)), points(n), field + 1);
  }

  void forward(ferry::StreamRef stream) {
    plan.forward_many(count, grids, points(n), lists, 2, 1 / static_cast<double>(points(n)),
                      stream);
  }

  static bool is_right(const ferry::Buffer<Complex> &got) {
    Values expected;
    for (int64_t field = 0; field < count; ++field)
      expected.insert(expected.end(), {static_cast<double>(field + 1), 0});
    return rms_error({got.begin(), got.end()}, expected) < 1e-14;
  }

  ferry::Buffer<Complex> grids{static_cast<size_t>(count * points(n)), FERRY_MEMORY_PINNED};
  ferry::Buffer<Complex> lists{2 * count, FERRY_MEMORY_PINNED};
  ferry::PwPlan plan{n, GList{{0, 0, 0}, {1, 2, 3}}, FERRY_PW_COMPLEX};
};

int64_t longest_chain(const ferry::Stream &stream) {
  return ferry::gpu::sim::longest_chain(stream.handle("sim"));
}

// Four steps, so that a slot is used twice, with next to no arithmetic: each signal is two points.
bool transform_in_steps() {
  constexpr int64_t count = 3 * (1 << 16) + 1;
  const ferry::FftPlan plan({2}, FERRY_FFT_COMPLEX);
  ferry::Buffer<Complex> signals(2 * count, FERRY_MEMORY_PINNED);
  static Values spectra(2 * count);
  for (int64_t at = 0; at < 2 * count; ++at) signals.data()[at] = static_cast<double>(at);
  plan.forward_many(count, signals, 2, spectra, 2);
  for (int64_t at = 0; at < 2 * count; ++at) {
    if (std::exchange(spectra[at], 0) != (at % 2 == 0 ? (2.0 * at) + 1 : -1)) return false;
  }
  return true;
}

}  // namespace

TEST_CASE("only the first upload and the last download of a batch overlap nothing", "[sim]") {
  const bool forward = GENERATE(true, false);
  require_nothing_alive();
  Batch batch;
  const ferry::Stream stream;
  const Counters cost = cost_of([&] {
    if (forward)
      batch.forward(stream);
    else
      batch.plan.backward_many(Batch::count, batch.lists, 2, batch.grids, points(Batch::n), 1,
                               stream);
  });
  CHECK(cost.bytes_copied == 16 * Batch::count * (points(Batch::n) + 2));
  CHECK(cost.launches == Batch::steps * (forward ? 4 : 6));
  CHECK(longest_chain(stream) == cost.bytes_moved + (cost.bytes_copied / Batch::steps));
}

TEST_CASE("a batch in steps keeps its place in the stream", "[sim]") {
  require_nothing_alive();
  Batch batch;
  ferry::Buffer<Complex> earlier(batch.grids.size(), FERRY_MEMORY_DEVICE);
  ferry::Buffer<Complex> later(batch.lists.size(), FERRY_MEMORY_PINNED);
  ferry::copy(batch.grids, earlier);
  std::ranges::fill(batch.grids, 0);
  const bool is_default = GENERATE(false, true);
  const ferry::Stream stream = is_default ? ferry::Stream("sim", nullptr) : ferry::Stream();
  ferry::copy(earlier, batch.grids, stream);
  batch.forward(stream);
  CHECK(batch.lists.data()[0] == -1.0);
  ferry::copy(batch.lists, later, stream);
  SECTION("when the stream is awaited") {
    stream.synchronize();
  }
  SECTION("when the copies run as early as they may") {
    require_success(ferry_device_synchronize());
  }
  CHECK(Batch::is_right(later));
}

TEST_CASE("copy streams are reused, but not while they are busy for another stream", "[sim]") {
  require_nothing_alive();
  Batch one;
  Batch other;
  const ferry::Stream first;
  const ferry::Stream second;
  CHECK(cost_of([&] { one.forward(first); }).streams == 2);
  CHECK(cost_of([&] { one.forward(first); }).streams == 0);
  CHECK(cost_of([&] { other.forward(second); }).streams == 2);
  second.synchronize();
  CHECK(Batch::is_right(other.lists));
  std::ranges::fill(other.lists, -1.0);
  CHECK(cost_of([&] { other.forward({}); }).streams == 0);
  CHECK(Batch::is_right(other.lists));
}

TEST_CASE("pageable arrays flow through a few pinned buffers, and overlap too", "[sim]") {
  require_nothing_alive();
  Batch batch;
  const Values grids(batch.grids.begin(), batch.grids.end());
  Values lists(batch.lists.size());
  const ferry::Stream stream;
  const uint64_t pinned = pool_stats(FERRY_MEMORY_PINNED).held;
  const Counters cost = cost_of([&] {
    batch.plan.forward_many(Batch::count, grids, points(Batch::n), lists, 2,
                            1 / static_cast<double>(points(Batch::n)), stream);
  });
  std::ranges::copy(lists, batch.lists.begin());
  CHECK(Batch::is_right(batch.lists));
  CHECK(longest_chain(stream) == cost.bytes_moved + (cost.bytes_copied / Batch::steps));
  const uint64_t buffers = pool_stats(FERRY_MEMORY_PINNED).held - pinned;
  CHECK(buffers >= grids.size() * 3 * 16 / Batch::steps);
  CHECK(buffers < 16 * grids.size());
}

TEST_CASE("a batch goes whole where steps would gain nothing", "[sim]") {
  require_nothing_alive();
  Batch batch;
  const int64_t size = points(Batch::n);
  const Counters cost = cost_of([&] {
    SECTION("in one step") {
      batch.plan.forward_many(2, batch.grids, size, batch.lists, 2);
    }
    SECTION("with interleaved fields") {
      ferry::Buffer<Complex> spectra(batch.grids.size(), FERRY_MEMORY_PINNED);
      ferry::FftPlan(
          ferry_fft_desc{sizeof(ferry_fft_desc), 1, {8}, {size}, {1}, FERRY_FFT_COMPLEX, 0})
          .forward_many(size, batch.grids, 1, spectra, 8);
    }
  });
  CHECK(cost.streams == 0);
}

TEST_CASE("a batch in steps that does not fit goes in parts", "[sim]") {
  require_nothing_alive();
  Batch batch;
  // Room for the stand-ins of three steps, but then not for the scratch of one.
  const size_t usual = std::exchange(machine().memory, size_t{15} << 20);
  const Counters cost = cost_of([&] { batch.forward({}); });
  machine().memory = usual;
  CHECK(cost.bytes_copied > 16 * Batch::count * (points(Batch::n) + 2));
  CHECK(Batch::is_right(batch.lists));
}

TEST_CASE("fail each call of a batch in steps", "[.]") {
  REQUIRE(cost_of(transform_in_steps).streams == 2);
  require_nothing_alive();
  fail_each_call(transform_in_steps);
}

TEST_CASE("a batch in steps reports each failure, leaks nothing and does no harm", "[sim]") {
  require_each_failure_reported("fail each call of a batch in steps", 50);
}
