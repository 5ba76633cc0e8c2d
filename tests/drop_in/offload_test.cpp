#include <ferry/cp2k.h>

#include <ferry/ferry.hpp>
#include <numeric>

#include "support/catch.hpp"

using namespace ferry::test;

namespace {

bool on_host() {
  return ferry::backend_name() == "host";
}

ferry_memtype memtype_of(const void *pointer) {
  ferry_memtype type = -1;
  require_success(ferry_memtype_of(pointer, &type));
  return type;
}

offload_mempool_stats_t stats() {
  offload_mempool_stats_t found{};
  offload_mempool_stats_get(&found);
  return found;
}

std::string printed;

}  // namespace

TEST_CASE("the host has no devices and no memory to report") {
  offload_init();
  CHECK(offload_get_device_count() == (on_host() ? 0 : 2));
  size_t free = 1;
  size_t total = 1;
  offload_mem_info(&free, &total);
  CHECK(total == (on_host() ? 0 : size_t{4} << 30));
  CHECK(free <= total);
  CHECK((free == 0) == on_host());
}

TEST_CASE("choosing a device only records it") {
  CHECK(offload_get_chosen_device() == -1);
  offload_activate_chosen_device();
  offload_set_chosen_device(99);
  CHECK(offload_get_chosen_device() == 99);
  if (on_host()) offload_activate_chosen_device();
  offload_set_chosen_device(-1);
}

TEST_CASE("blocks come from the pool, and are counted") {
  offload_mempool_clear();
  const offload_mempool_stats_t before = stats();
  void *pinned = nullptr;
  REQUIRE(offload_host_malloc(&pinned, 1 << 20) == 0);
  void *const host = offload_mempool_host_malloc(2 << 20);
  void *const device = offload_mempool_device_malloc(5 << 20);
  CHECK(memtype_of(pinned) == (on_host() ? FERRY_MEMORY_HOST : FERRY_MEMORY_PINNED));
  CHECK(memtype_of(host) == memtype_of(pinned));
  CHECK(memtype_of(device) == (on_host() ? FERRY_MEMORY_HOST : FERRY_MEMORY_DEVICE));
  const offload_mempool_stats_t during = stats();
  CHECK(during.host_used == 3 << 20);
  CHECK(during.device_used == 5 << 20);
  CHECK(during.host_size == 3 << 20);
  CHECK(during.device_size == 5 << 20);
  CHECK(during.host_mallocs == before.host_mallocs + 2);
  CHECK(during.device_mallocs == before.device_mallocs + 1);

  offload_mempool_stats_print(
      0,
      [](const char *text, int length, int unit) {
        printed += std::to_string(unit) + std::string(text, length);
      },
      6);
  require_words(printed, {"6 ferry pool, this rank only", "Allocations", "Used [MiB]", "\n6 Device",
                          "5.0             5.0\n6 Host", "3.0             3.0\n"});

  CHECK(offload_host_free(pinned) == 0);
  CHECK(offload_host_free(nullptr) == 0);
  offload_mempool_host_free(host);
  offload_mempool_device_free(device);
  offload_mempool_host_free(nullptr);
  offload_mempool_device_free(nullptr);
  CHECK(stats().host_used + stats().device_used == 0);
  CHECK(stats().host_peak >= 3 << 20);
  CHECK(stats().device_peak >= 5 << 20);
  CHECK(stats().device_size == 5 << 20);
  offload_mempool_clear();
  CHECK(stats().host_size + stats().device_size == 0);
  CHECK(offload_host_malloc(&pinned, SIZE_MAX) == FERRY_OUT_OF_MEMORY);
}

TEST_CASE("a freed block is not reused while work on any stream may touch it") {
  const ferry::Stream stream;
  void *const first = offload_mempool_device_malloc(4096);
  require_success(ferry_memset(first, 1, 4096, stream.get()));
  offload_mempool_device_free(first);
  void *const second = offload_mempool_device_malloc(4096);
  REQUIRE(second == first);
  require_success(ferry_memset(second, 2, 4096, nullptr));
  stream.synchronize();
  char found = 0;
  require_success(ferry_memcpy(&found, second, 1, nullptr));
  CHECK(found == 2);
  offload_mempool_device_free(second);
}

TEST_CASE("a buffer shrinks in place, grows anew, and keeps its handle at length 0") {
  offload_buffer *buffer = nullptr;
  offload_create_buffer(100, &buffer);
  const offload_buffer *const handle = buffer;
  const offload_buffer first = *buffer;
  CHECK(first.size == 800);
  CHECK(offload_get_buffer_host_pointer(buffer) == first.host_buffer);
  CHECK(offload_get_buffer_device_pointer(buffer) == first.device_buffer);
  CHECK((first.host_buffer == first.device_buffer) == on_host());
  offload_create_buffer(10, &buffer);
  CHECK(buffer->size == 800);
  CHECK(buffer->host_buffer == first.host_buffer);
  CHECK(buffer->device_buffer == first.device_buffer);
  offload_create_buffer(1000, &buffer);
  CHECK(buffer->size == 8000);
  CHECK(stats().host_used == 8000);
  offload_create_buffer(0, &buffer);
  CHECK(buffer == handle);
  CHECK(buffer->size == 0);
  CHECK(buffer->host_buffer == nullptr);
  CHECK(stats().host_used + stats().device_used == 0);
  offload_buffer_h2d(buffer, 0);
  offload_free_buffer(buffer);
  offload_free_buffer(nullptr);
}

TEST_CASE("a buffer's copies are asynchronous, and ordered on the default stream") {
  offload_buffer *buffer = nullptr;
  offload_create_buffer(8, &buffer);
  double *const host = buffer->host_buffer;
  std::iota(host, host + 8, 1);
  offload_buffer_h2d(buffer, 8);
  require_success(ferry_memset(buffer->device_buffer + 2, 0, 6 * sizeof(double), nullptr));
  offload_buffer_d2h(buffer, 4);
  if (!on_host()) CHECK(host[2] == 3);
  offload_device_synchronize();
  CHECK(std::vector(host, host + 4) == std::vector<double>{1, 2, 0, 0});
  if (!on_host()) CHECK(host[4] == 5);
  offload_free_buffer(buffer);
}

TEST_CASE("under LD_PRELOAD a program with its own calls gains the pool and a trace") {
  const std::string program = built("tests/drop_in/stock");
  CHECK(run({program}).output == "6:no pool\n");
  const TemporaryFolder folder;
  const std::string trace = folder.path() / "trace.json";
  const Outcome outcome = require_clean(
      run({"/usr/bin/env", "LD_PRELOAD=" + built("core/layers/cp2k/libferry_cp2k.so").string(),
           program},
          {{"FERRY_BACKEND", "host"}, {"FERRY_TRACE", trace}}));
  require_words(outcome.output, {"6: ferry pool"});
  CHECK(number_after(outcome, "Host") == 1);
  CHECK(query_json(trace, "[e.get('name') for e in doc['traceEvents']].count('scf_step')") == "5");
}
