// The simulator catches what it claims to.
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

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
