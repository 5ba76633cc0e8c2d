#include <cstring>

#include "support/array.hpp"
#include "support/catch.hpp"
#include "support/pw_oracle.hpp"

using namespace ferry::test;

namespace {

// A round trip that stays on the device, between pinned arrays.
struct Pipeline {
  static constexpr Dims n{12, 10, 9};

  Pipeline() { ferry::copy(values, upload); }

  void queue_forward(const ferry::Stream &stream) {
    ferry::copy(upload, grid, stream);
    plan->forward(grid, coefficients, 1, stream);
  }

  void require_right() const {
    const Values got(download.begin(), download.end());
    REQUIRE(expected_coefficients(values, n, list, 1).relative_error(got) <= tolerance);
  }

  GList list = sphere(n, 0.4, 0);
  Values values = white_noise(points(n), 1);
  ferry::Buffer<Complex> upload{values.size(), FERRY_MEMORY_PINNED};
  ferry::Buffer<Complex> grid{values.size(), FERRY_MEMORY_DEVICE};
  ferry::Buffer<Complex> coefficients{list.size(), FERRY_MEMORY_DEVICE};
  ferry::Buffer<Complex> download{list.size(), FERRY_MEMORY_PINNED};
  std::unique_ptr<ferry::PwPlan> plan = std::make_unique<ferry::PwPlan>(n, list, FERRY_PW_COMPLEX);
};

// The refusal of another API names the right one last.
std::string stream_api() {
  void *handle = nullptr;
  require_refused(ferry_stream_handle(nullptr, "metal", &handle), {"\"metal\""});
  const std::string message = ferry_last_error();
  const size_t end = message.rfind('"');
  const size_t start = message.rfind('"', end - 1) + 1;
  return message.substr(start, end - start);
}

}  // namespace

TEST_CASE("work on a stream runs in order", "[stream]") {
  Pipeline pipeline;
  const ferry::Stream stream;
  pipeline.queue_forward(stream);
  ferry::copy(pipeline.coefficients, pipeline.download, stream);
  stream.synchronize();
  pipeline.require_right();
}

TEST_CASE("an event orders two streams", "[stream]") {
  Pipeline pipeline;
  const ferry::Stream first;
  const ferry::Stream second;
  ferry::Event transformed;
  ferry::Event downloaded;
  CHECK(transformed.is_complete());
  pipeline.queue_forward(first);
  transformed.record(first);
  transformed.precede(second);
  ferry::copy(pipeline.coefficients, pipeline.download, second);
  downloaded.record(second);
  downloaded.synchronize();
  CHECK(transformed.is_complete());
  CHECK(downloaded.is_complete());
  pipeline.require_right();
}

TEST_CASE("one plan runs on two streams, and the later is awaited first", "[stream]") {
  Pipeline early;
  Pipeline late;
  const ferry::Stream first;
  const ferry::Stream second;
  early.plan->forward(early.upload, early.download, 1, first);
  early.plan->forward(late.upload, late.download, 1, second);
  second.synchronize();
  late.require_right();
  first.synchronize();
  early.require_right();
}

TEST_CASE("filling pinned memory keeps its place in the stream", "[stream]") {
  Pipeline pipeline;
  const ferry::Stream stream;
  pipeline.plan->forward(pipeline.upload, pipeline.download, 1, stream);
  require_success(
      ferry_memset(pipeline.upload.data(), 0, 16 * pipeline.upload.size(), stream.get()));
  stream.synchronize();
  pipeline.require_right();
  CHECK(std::ranges::count(pipeline.upload, Complex{}) == std::ssize(pipeline.upload));
}

TEST_CASE("a null stream starts after work on the vendor's default stream", "[stream]") {
  Pipeline pipeline;
  const ferry::Stream vendors_default(stream_api().c_str(), nullptr);
  ferry::copy(pipeline.upload, pipeline.grid, vendors_default);
  pipeline.plan->forward(pipeline.grid, pipeline.download);
  pipeline.require_right();
}

TEST_CASE("pinned arrays go straight into a transform on a stream", "[stream]") {
  Pipeline pipeline;
  const ferry::Stream stream;
  pipeline.plan->forward(pipeline.upload, pipeline.download, 1, stream);
  SECTION("and the device is awaited") {
    require_success(ferry_device_synchronize());
  }
  SECTION("and destroying the plan waits") {
    pipeline.plan.reset();
  }
  pipeline.require_right();
}

TEST_CASE("destroying a stream waits for its work", "[stream]") {
  Pipeline pipeline;
  pipeline.plan->forward(pipeline.upload, pipeline.download, 1, ferry::Stream());
  pipeline.require_right();
}

TEST_CASE("pageable memory makes a call on a stream synchronous", "[stream]") {
  Pipeline pipeline;
  const ferry::Stream stream;
  Values pageable(pipeline.list.size());
  SECTION("in a copy") {
    pipeline.queue_forward(stream);
    ferry::copy(pipeline.coefficients, pageable, stream);
  }
  SECTION("in a transform") {
    ferry::copy(pipeline.upload, pipeline.grid, stream);
    pipeline.plan->forward(pipeline.grid, pageable, 1, stream);
  }
  std::ranges::copy(pageable, pipeline.download.begin());
  pipeline.require_right();
}

TEST_CASE("a block freed on a stream is not reused before the stream's work", "[stream]") {
  const ferry::Stream stream;
  constexpr size_t bytes = 100000;
  ferry::Buffer<char> result(bytes, FERRY_MEMORY_PINNED);
  void *block = nullptr;
  require_success(ferry_malloc(&block, bytes, FERRY_MEMORY_DEVICE));
  require_success(ferry_memset(block, 1, bytes, nullptr));
  require_success(ferry_memcpy(result.data(), block, bytes, stream.get()));
  require_success(ferry_free_async(block, stream.get()));
  ferry::Buffer<char> next(bytes, FERRY_MEMORY_DEVICE);
  const ferry::Stream other;
  require_success(ferry_memset(next.data(), 2, bytes, other.get()));
  other.synchronize();
  stream.synchronize();
  CHECK(std::ranges::count(result, 1) == bytes);
}

TEST_CASE("streams deal only in their own API's handles", "[stream]") {
  const ferry::Stream stream;
  const std::string api = stream_api();
  const ferry::Stream wrapper(api.c_str(), stream.handle(api.c_str()));
  CHECK(wrapper.handle(api.c_str()) == stream.handle(api.c_str()));
  Pipeline pipeline;
  pipeline.queue_forward(wrapper);
  ferry::copy(pipeline.coefficients, pipeline.download, stream);
  wrapper.synchronize();
  pipeline.require_right();

  CHECK(ferry::Stream(api.c_str(), nullptr).handle(api.c_str()) == nullptr);
  ferry_stream *refused = nullptr;
  require_refused(ferry_stream_wrap("metal", nullptr, &refused), {"\"metal\"", api});
}

TEST_CASE("the chosen device is described", "[device]") {
  int32_t count = 0;
  int32_t chosen = -1;
  require_success(ferry_device_count(&count));
  require_success(ferry_device_get(&chosen));
  CHECK((chosen >= 0 && chosen < count));
  require_refused(ferry_device_set(count), {"device is " + std::to_string(count)});
  require_refused(ferry_device_set(-1), {"device is -1"});
  require_success(ferry_device_set(chosen));

  ferry_device_info info{};
  require_refused(ferry_device_describe(&info), {"struct_size is 0"});
  info.struct_size = sizeof info;
  require_success(ferry_device_describe(&info));
  CHECK(std::strlen(info.name) > 0);
  CHECK(info.total_bytes >= info.free_bytes);
  CHECK(info.total_bytes > 0);
}

TEST_CASE("handles outlive ferry_finalize", "[device]") {
  Pipeline pipeline;
  const ferry::Stream stream;
  pipeline.queue_forward(stream);
  require_success(ferry_finalize());
  pipeline.plan->forward(pipeline.grid, pipeline.download, 1, stream);
  stream.synchronize();
  pipeline.require_right();
}
