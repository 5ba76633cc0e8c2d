// The simulator catches what it claims to.
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "sim/block.hpp"
#include "sim/fixture.hpp"

using namespace ferry::test;

namespace {

// The message of the failure that `body` meets.
template <class Body>
std::string failure_of(const Body &body) {
  try {
    body();
  } catch (const ferry::gpu::Failure &failure) {
    return failure.what();
  }
  return "no failure";
}

std::vector<double> download(const ferry::Buffer<double> &buffer) {
  std::vector<double> values(buffer.size());
  ferry::copy(buffer, values);
  return values;
}

// A kernel that is whatever a test makes it.
struct Trial {
  void (*body)(ferry::gpu::sim::ThreadBlock &);
  int64_t table_bytes = 0;

  template <class Visit>
  void each_pointer(const Visit &) {}
};

void run_block(const Trial &kernel, ferry::gpu::sim::ThreadBlock &block) {
  kernel.body(block);
}

// Item i of block b copies values[from(b, i)] to values[to(b, i)], for two items.
struct Move {
  int32_t (*from)(int32_t, int32_t);
  int32_t (*to)(int32_t, int32_t);
  double *values;
  int64_t table_bytes = 0;

  template <class Visit>
  void each_pointer(const Visit &visit) {
    visit(values);
  }
};

void run_block(const Move &kernel, ferry::gpu::sim::ThreadBlock &block) {
  block.phase(2, [&](int32_t i) {
    const double value = block.load(kernel.values + kernel.from(block.index, i));
    block.store(kernel.values + kernel.to(block.index, i), value);
  });
}

// Two blocks, with four ints of shared memory unless told otherwise.
template <class Kernel = Trial>
std::string failure_of_blocks(const Kernel &kernel, const vendor::Blocks &blocks = {2, 32, 16}) {
  machine();
  return failure_of([&] {
    vendor::launch_blocks(kernel, blocks, nullptr);
    vendor::synchronize_stream(nullptr);
  });
}

void count_up(ferry::gpu::sim::ThreadBlock &block) {
  block.phase(4, [&](int32_t i) { block.set(i, i); });
}

}  // namespace

TEST_CASE("host code that touches device memory faults", "[sim]") {
  const ferry::Buffer<char> block(100, FERRY_MEMORY_DEVICE);
  const pid_t child = fork();
  if (child == 0) {
    std::signal(SIGSEGV, SIG_DFL);
    _exit(*static_cast<const volatile char *>(block.data()));
  }
  int status = 0;
  waitpid(child, &status, 0);
  CHECK((WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV));
}

TEST_CASE("fresh memory is poisoned, and work waits until it is awaited", "[sim]") {
  require_success(ferry_pool_trim());
  const ferry::Mirror<double> mirror(1);
  CHECK(std::isnan(mirror.host()[0]));
  mirror.host()[0] = 5;
  const ferry::Stream stream;
  ferry::Event event;
  mirror.download(stream);
  event.record(stream);
  CHECK(!event.is_complete());
  CHECK(mirror.host()[0] == 5);
  while (!event.is_complete()) {
  }
  CHECK(std::isnan(mirror.host()[0]));
}

TEST_CASE("a copy past the end of a block is refused", "[sim]") {
  ferry::Buffer<char> block(256, FERRY_MEMORY_DEVICE);
  require_refused(ferry_memset(block.data() + 1, 0, 256, nullptr), {"pass the end"}, FERRY_FAILURE);
}

TEST_CASE("the simulated FFT keeps only the vendors' promises", "[sim]") {
  constexpr vendor::FftShape shape{
      vendor::FftType::complex_to_real, false, 1, {4}, {3}, {4}, 3, 4, 1};
  ferry::Buffer<double> spectrum(6, FERRY_MEMORY_DEVICE);
  ferry::Buffer<double> signal(4, FERRY_MEMORY_DEVICE);
  size_t work_bytes = 0;
  vendor::FftPlan plan = vendor::create_fft(shape, work_bytes);
  ferry::Buffer<char> work(work_bytes, FERRY_MEMORY_DEVICE);
  const auto transform = [&](const std::vector<double> &values, double *output) {
    ferry::copy(values, spectrum);
    return failure_of([&] {
      vendor::run_fft(plan, shape, false, spectrum.data(), output, work.data(), nullptr);
      vendor::synchronize_stream(nullptr);
    });
  };
  CHECK(transform({10, 0, -2, 2, -2, 0}, signal.data()) == "no failure");
  CHECK(download(signal) == std::vector<double>{4, 8, 12, 16});
  CHECK(std::isnan(download(spectrum)[0]));
  require_words(transform({10, 1, -2, 2, -2, 0}, signal.data()), {"not Hermitian at (0, 0, 0)"});
  require_words(transform({10, 0, -2, 2, -2, 1}, signal.data()), {"not Hermitian at (2, 0, 0)"});
  require_words(transform({10, 0, -2, 2, -2, 0}, signal.data() + 1), {"not aligned to 16"});
  std::vector<double> pageable(4);
  require_words(transform({10, 0, -2, 2, -2, 0}, pageable.data()), {"host memory"});
  vendor::destroy_fft(plan);
}

TEST_CASE("a launch beyond a card's threads or shared memory is refused", "[sim][own]") {
  CHECK(failure_of_blocks({count_up}, {1, 256, 65536}) == "no failure");
  require_words(failure_of_blocks({count_up}, {1, 257, 16}), {"257 threads", "limit is 256"});
  require_words(failure_of_blocks({count_up}, {1, 32, 65537}), {"65537 bytes", "limit is 65536"});
  require_words(failure_of_blocks({count_up}, {0, 32, 16}), {"no blocks"});
  require_words(failure_of_blocks({count_up}, {1, 32, 12}), {"byte 12", "past its end"});
}

TEST_CASE("a race within a phase fails, in whichever order its items run", "[sim][own]") {
  using ferry::gpu::sim::ThreadBlock;
  static int32_t neighbour = 0;
  const Trial shift{[](ThreadBlock &block) {
    count_up(block);
    block.phase(2, [&](int32_t i) { block.set(i + 1, block.get<int32_t>(i + 1 + neighbour)); });
  }};
  neighbour = 0;
  CHECK(failure_of_blocks(shift) == "no failure");
  neighbour = 1;
  require_words(failure_of_blocks(shift), {"phase 1 reads", "another item writes"});
  neighbour = -1;
  require_words(failure_of_blocks(shift), {"phase 1 writes", "another item reads"});
  const Trial collision{
      [](ThreadBlock &block) { block.phase(2, [&](int32_t i) { block.set(0, i); }); }};
  require_words(failure_of_blocks(collision), {"phase 0 writes", "another item writes"});
}

TEST_CASE("a block sees nothing of another's shared memory, and moves only aligned values",
          "[sim][own]") {
  using ferry::gpu::sim::ThreadBlock;
  const Trial stale{[](ThreadBlock &block) {
    if (block.index == 1) count_up(block);
    block.phase(4, [&](int32_t i) { block.get<int32_t>(i); });
  }};
  require_words(failure_of_blocks(stale), {"its block has not written"});
  const Trial crooked{[](ThreadBlock &block) {
    alignas(16) static const std::array<Complex, 2> values{};
    block.load(
        reinterpret_cast<const Complex *>(reinterpret_cast<const double *>(values.data()) + 1));
  }};
  require_words(failure_of_blocks(crooked), {"16 bytes", "not aligned"});
}

TEST_CASE("a race in device memory fails, and so does an access outside the arrays", "[sim][own]") {
  machine();
  void *const block = vendor::allocate(8 * sizeof(double), FERRY_MEMORY_DEVICE);
  const auto moving = [&](int32_t (*from)(int32_t, int32_t), int32_t (*to)(int32_t, int32_t)) {
    return failure_of_blocks(Move{from, to, static_cast<double *>(block)});
  };
  const auto own = [](int32_t b, int32_t i) { return (2 * b) + i; };
  const auto last = [](int32_t, int32_t) { return 7; };
  CHECK(moving(own, own) == "no failure");
  CHECK(moving(last, own) == "no failure");
  require_words(moving(own, last), {"writes device memory which another item writes"});
  require_words(moving([](int32_t b, int32_t i) { return (2 * b) + 1 - i; }, own),
                {"reads device memory which another item writes"});
  require_words(moving(last, [](int32_t, int32_t i) { return i; }),
                {"writes device memory which another block writes"});
  require_words(moving([](int32_t b, int32_t) { return b == 1 ? 0 : 7; }, own),
                {"writes device memory which another block reads"});
  require_words(moving([](int32_t, int32_t) { return 8; }, own), {"reads device memory outside"});
  require_words(moving(own, [](int32_t, int32_t) { return -1; }), {"writes device memory outside"});
  vendor::release(block, FERRY_MEMORY_DEVICE);
}
