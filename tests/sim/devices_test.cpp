#include <thread>

#include "sim/fixture.hpp"

using namespace ferry::test;

namespace {

void require_memory_on(int32_t device) {
  const ferry::Buffer<char> block(1, FERRY_MEMORY_DEVICE);
  int32_t chosen = -1;
  require_success(ferry_device_get(&chosen));
  REQUIRE(chosen == device);
  REQUIRE(device_of(block.data()) == device);
}

}  // namespace

TEST_CASE("the caller is on device 1", "[.]") {
  machine();
  vendor::select_device(1);
  const char *wanted = std::getenv("FERRY_DEVICE");
  std::thread([] { const ferry::Buffer<char> from_a_fresh_thread(1, FERRY_MEMORY_DEVICE); }).join();
  require_memory_on(wanted != nullptr ? std::stoi(wanted) : 1);
  CHECK(vendor::current_device() == 1);
}

TEST_CASE("the rank gives device 2", "[.]") {
  machine();
  const ferry::Buffer<char> on_host(1);
  ferry_memtype type = 0;
  require_success(ferry_memtype_of(on_host.data(), &type));
  CHECK(vendor::device_in_use() == -1);
  require_memory_on(2);
  require_success(ferry_device_set(0));
  require_memory_on(0);
}

TEST_CASE("the device is the first of: a call, FERRY_DEVICE, the caller's, the rank's", "[sim]") {
  require_clean(run_hidden("the caller is on device 1", on_open_sim({{"SLURM_LOCALID", "0"}})));
  require_clean(run_hidden("the caller is on device 1", on_open_sim({{"FERRY_DEVICE", "0"}})));
  for (const char *rank : {"SLURM_LOCALID", "OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                           "PALS_LOCAL_RANKID", "MVP_COMM_WORLD_LOCAL_RANK"}) {
    require_clean(run_hidden("the rank gives device 2",
                             on_open_sim({{"FERRY_SIM_DEVICES", "3"}, {rank, "5"}})));
  }
  require_words(
      run({built("tests/loader/client")}, on_backend("sim", {{"FERRY_DEVICE", "2"}})).output,
      {"FERRY_DEVICE is 2", "2 devices"});
}

TEST_CASE("objects keep their device, and calls restore the caller's", "[sim]") {
  require_success(ferry_device_set(1));
  const ferry::PwPlan plan({2, 1, 1}, GList{{1, 0, 0}}, FERRY_PW_REAL);
  const ferry::Stream its_stream;
  ferry::Buffer<double> its_grid(2, FERRY_MEMORY_DEVICE);
  const ferry::Event its_event;
  require_success(ferry_device_set(0));
  vendor::select_device(0);
  const ferry::Stream stream;
  ferry::Buffer<double> grid(2, FERRY_MEMORY_DEVICE);

  Values list(1);
  ferry::copy(std::vector<double>{5, 3}, its_grid);
  plan.forward(its_grid, list, 1, its_stream);
  CHECK(list[0] == 2.0);
  require_refused(ferry_pw_forward(plan.get(), grid.data(), list.data(), 1, nullptr),
                  {"grid is on device 0", "plan is on device 1"});
  require_refused(ferry_pw_forward(plan.get(), its_grid.data(), list.data(), 1, stream.get()),
                  {"stream is on device 0", "plan is on device 1"});
  require_refused(ferry_memset(its_grid.data(), 0, 8, stream.get()),
                  {"is on device 1", "stream is on device 0"});
  require_refused(ferry_event_record(its_event.get(), stream.get()), {"device 0", "device 1"});
  require_success(ferry_finalize());
  CHECK(vendor::current_device() == 0);
}

TEST_CASE("a null stream is that of the block's or event's own device", "[sim]") {
  require_success(ferry_device_set(1));
  const ferry::Stream its_default("sim", nullptr);
  ferry::Event event;
  void *block = nullptr;
  require_success(ferry_malloc(&block, 8, FERRY_MEMORY_DEVICE));
  require_success(ferry_memset(block, 1, 8, its_default.get()));
  require_success(ferry_device_set(0));
  require_refused(ferry_free_async(block, ferry::Stream().get()),
                  {"device 0", "block is on device 1"});
  require_success(ferry_free_async(block, nullptr));
  event.record({});
  CHECK(!event.is_complete());
  require_success(ferry_device_set(1));
  CHECK(ferry::Buffer<char>(8, FERRY_MEMORY_DEVICE).data() != block);
  require_success(ferry_device_set(0));
}

TEST_CASE("a null-stream call sees the caller's unfinished work on the default stream", "[sim]") {
  const ferry::PwPlan plan({2, 1, 1}, GList{{1, 0, 0}}, FERRY_PW_REAL);
  ferry::Buffer<double> grid(2, FERRY_MEMORY_DEVICE);
  const std::vector<double> values{5, 3};
  vendor::copy(grid.data(), values.data(), 16, nullptr);
  Values list(1);
  plan.forward(grid, list);
  CHECK(list[0] == 2.0);
}

TEST_CASE("lists of indices must be in host memory", "[sim]") {
  const ferry::Buffer<int64_t> index(1, FERRY_MEMORY_DEVICE);
  const ferry_map_desc desc{sizeof desc, 4, 1, index.data(), nullptr, 0};
  ferry_map *map = nullptr;
  require_refused(ferry_map_create(&desc, &map), {"index", "device memory"});
}
