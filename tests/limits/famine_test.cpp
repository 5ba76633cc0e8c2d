// Each host allocation of each public call fails in turn: once, and then for good.
#include "support/famine.hpp"

#include <ferry/ferry.hpp>
#include <functional>

#include "support/catch.hpp"
#include "support/g_lists.hpp"
#include "support/oracle.hpp"

using namespace ferry::test;
using ferry::detail::describe;

namespace {

uint64_t bytes_in_use() {
  require_success(ferry_device_synchronize());
  require_success(ferry_pool_trim());
  uint64_t bytes = 0;
  for (ferry_memtype type = FERRY_MEMORY_HOST; type <= FERRY_MEMORY_UNIFIED; ++type)
    bytes += pool_stats(type).in_use;
  return bytes;
}

// `call` gets an array that it may write. If it `updates` that, a failure must leave it alone or
// say that it has not. No failure may lose pool memory, and a success must be right.
void starve(const std::string &name, const std::function<ferry_status(void *)> &call,
            size_t size = 1, bool updates = false, ferry_memtype type = FERRY_MEMORY_HOST) {
  const Values before = white_noise(size, 1);
  ferry::Buffer<Complex> array(size, type);
  const auto result = [&] {
    Values now(size);
    ferry::copy(array, now);
    return now;
  };
  ferry::copy(before, array);
  require_success(call(array.data()));
  const Values expected = result();
  const uint64_t in_use = bytes_in_use();
  for (const bool is_lasting : {false, true}) {
    for (int64_t first = 0; first == 0 || Famine::has_struck(); ++first) {
      ferry::copy(before, array);
      ferry_status status = FERRY_SUCCESS;
      {
        const Famine famine(first, is_lasting);
        status = call(array.data());
      }
      const std::string message = ferry_last_error();
      CAPTURE(name, first, is_lasting, status, message);
      // The simulated device reports a fault of its own queued work at the next wait.
      ferry_device_synchronize();
      REQUIRE((status != FERRY_SUCCESS || rms_error(result(), expected) <= 1e-13 * rms(expected)));
      const bool says_so = message.find("updated") != std::string::npos ||
                           message.find("are done") != std::string::npos;
      REQUIRE((status != FERRY_OUT_OF_MEMORY || !updates || says_so || result() == before));
      REQUIRE((ferry::device_api() != "host" || status == FERRY_SUCCESS ||
               status == FERRY_OUT_OF_MEMORY));
      REQUIRE(bytes_in_use() == in_use);
    }
  }
}

// Makes an object, uses it and destroys it.
template <class Handle, class Create, class Use>
void starve_life(const std::string &name, void (*destroy)(Handle *), const Create &create,
                 const Use &use, size_t size = 1) {
  starve(
      name,
      [&](void *output) {
        Handle *handle = nullptr;
        ferry_status status = create(&handle);
        if (status == FERRY_SUCCESS) status = use(handle, output);
        destroy(handle);
        return status;
      },
      size);
}

const Values &noise() {
  static const Values values = white_noise(1 << 16, 2);
  return values;
}

}  // namespace

TEST_CASE("operators that run out of memory", "[.famine]") {
  const std::array<double, 3> weights{1, 2, 3};
  // The host composes the operators of the thin grid.
  for (const Dims &n : {Dims{4, 5, 3}, Dims{1, 70, 60}}) {
    const ferry::PwPlan plan(n, GList{{0, 0, 0}, {0, 1, 2}}, FERRY_PW_COMPLEX);
    const Complex *const input = noise().data();
    for (const ferry_memtype type : {FERRY_MEMORY_HOST, FERRY_MEMORY_DEVICE}) {
      if (type == FERRY_MEMORY_DEVICE && ferry::device_api() == "host") continue;
      const auto apply = [&](void *output) {
        const auto args = describe<ferry_apply_args>([&](ferry_apply_args &a) {
          a.count = 3, a.input = input, a.output = output, a.input_distance = a.output_distance = 2;
          a.potential = a.diagonal = input, a.keep = 2;
        });
        return ferry_pw_apply(plan.get(), &args, 1, nullptr);
      };
      const auto add_density = [&](void *density) {
        const auto args = describe<ferry_density_args>([&](ferry_density_args &a) {
          a.count = 3, a.input = input, a.input_distance = 2, a.weights = weights.data(),
          a.density = density;
        });
        return ferry_pw_add_density(plan.get(), &args, 1, nullptr);
      };
      const auto convolve = [&](void *grids) {
        const auto args = describe<ferry_convolve_args>([&](ferry_convolve_args &a) {
          a.count = 2, a.input = a.output = grids, a.input_distance = a.output_distance = points(n),
          a.kernel = input;
        });
        return ferry_pw_convolve(plan.get(), &args, 1, nullptr);
      };
      const auto exchange = [&](void *output) {
        const auto args = describe<ferry_exchange_args>([&](ferry_exchange_args &a) {
          a.count = 2, a.input = a.kernel = input, a.output = output, a.band_plan = plan.get();
          a.input_distance = a.output_distance = 2, a.with_itself = 1, a.keep = 2;
        });
        return ferry_pw_exchange(plan.get(), &args, 1, nullptr);
      };
      if (n[0] > 1) starve("exchange", exchange, 4, true, type);
      starve("apply", apply, 6, true, type);
      starve("add_density", add_density, points(n), true, type);
      starve("convolve", convolve, 2 * points(n), true, type);
    }
  }
  const auto square = [&](void *sum) {
    const auto args = describe<ferry_pointwise_args>([&](ferry_pointwise_args &a) {
      a.n[0] = a.n[1] = a.n[2] = a.count = 2, a.input = noise().data(), a.input_distance = 8,
      a.output = sum;
      a.keep = 1, a.operation = FERRY_SQUARE_COMPLEX;
    });
    return ferry_pointwise(&args, 1, nullptr);
  };
  starve("pointwise", square, 8, true);
}

TEST_CASE("the call after one that ran out of memory succeeds", "[.famine]") {
  const ferry::PwPlan plan({6, 6, 6}, GList{{0, 0, 0}, {1, 0, 0}}, FERRY_PW_COMPLEX);
  const Values band{1, 2};
  std::vector<double> density(216);
  const auto args = describe<ferry_density_args>([&](ferry_density_args &a) {
    a.count = 1, a.input = band.data(), a.density = density.data();
  });
  for (int64_t first = 0; first == 0 || Famine::has_struck(); ++first) {
    require_success(ferry_finalize());
    {
      const Famine famine(first, true);
      ferry_pw_add_density(plan.get(), &args, 1, nullptr);
    }
    CAPTURE(first);
    density[0] = 0;
    require_success(ferry_pw_add_density(plan.get(), &args, 1, nullptr));
    REQUIRE(std::abs(density[0] - 9) < 1e-13);
  }
}

TEST_CASE("plans that run out of memory", "[.famine]") {
  const Complex *const input = noise().data();
  static constexpr std::array<int32_t, 3> miller{1, 0, 1};
  static constexpr int64_t cell = 3;
  const ferry_pw_desc pw{sizeof pw, {4, 4, 4}, 1, miller.data(), FERRY_PW_REAL, 0, {}};
  const ferry_plane_desc plane{sizeof plane, {4, 4}, 1, miller.data(), FERRY_PW_COMPLEX, 0, {}};
  const ferry_stick_desc stick{sizeof stick,  {4, 4, 4},        1, miller.data(), 1,
                               miller.data(), FERRY_PW_COMPLEX, 0};
  const ferry_fft_desc fft{sizeof fft, 2, {17, 4}, {}, {}, FERRY_FFT_COMPLEX, 0};
  const ferry_map_desc map{sizeof map, 16, 1, &cell, nullptr, 0};
  const ferry_partial_desc partial{sizeof partial, 4, 1, {4}, &map, FERRY_FFT_REAL, 0};
  const auto both_ways = [&]<class Handle, class Desc>(
                             const char *name, ferry_status (*create)(const Desc *, Handle **),
                             void (*destroy)(Handle *), const Desc &desc, auto forward,
                             auto backward) {
    for (const auto run : {forward, backward}) {
      starve_life(
          name, destroy, [&](Handle **made) { return create(&desc, made); },
          [&](Handle *plan, void *output) {
            if constexpr (std::is_same_v<Handle, ferry_fft_plan>) {
              return run(plan, input, output, nullptr);
            } else if constexpr (std::is_same_v<Handle, ferry_plane_plan>) {
              return run(plan, 2, input, output, nullptr);
            } else {
              return run(plan, input, output, 2, nullptr);
            }
          },
          68);
    }
  };
  both_ways("pw", ferry_pw_plan_create, ferry_pw_plan_destroy, pw, ferry_pw_forward,
            ferry_pw_backward);
  both_ways("planes", ferry_plane_plan_create, ferry_plane_plan_destroy, plane, ferry_plane_forward,
            ferry_plane_backward);
  both_ways("sticks", ferry_stick_plan_create, ferry_stick_plan_destroy, stick, ferry_stick_forward,
            ferry_stick_backward);
  both_ways("fft", ferry_fft_plan_create, ferry_fft_plan_destroy, fft, ferry_fft_forward,
            ferry_fft_backward);
  both_ways("map", ferry_map_create, ferry_map_destroy, map, ferry_gather, ferry_scatter);
  both_ways("partial", ferry_partial_plan_create, ferry_partial_plan_destroy, partial,
            ferry_partial_forward, ferry_partial_backward);
}

TEST_CASE("memory, streams and reports that run out of memory", "[.famine]") {
  for (const ferry_memtype type : {FERRY_MEMORY_HOST, FERRY_MEMORY_DEVICE}) {
    starve_life("a block", ferry_stream_destroy, ferry_stream_create,
                [&](ferry_stream *stream, void *output) {
                  void *block = nullptr;
                  ferry_status status = ferry_malloc(&block, sizeof(Complex), type);
                  if (status == FERRY_SUCCESS)
                    status = ferry_memset(block, 0x3F, sizeof(Complex), stream);
                  if (status == FERRY_SUCCESS)
                    status = ferry_memcpy(output, block, sizeof(Complex), stream);
                  // A block that could not be freed on its stream is still the caller's.
                  if (ferry_free_async(block, stream) != FERRY_SUCCESS)
                    ferry_stream_synchronize(stream), ferry_free(block);
                  return status;
                });
  }
  starve_life(
      "a mirror", ferry_mirror_destroy,
      [](ferry_mirror **made) { return ferry_mirror_create(8, made); },
      [](ferry_mirror *mirror, void *) {
        const ferry_status status = ferry_mirror_resize(mirror, 4096);
        return status != FERRY_SUCCESS ? status : ferry_mirror_upload(mirror, 0, 8, nullptr);
      });
  starve_life("an event", ferry_event_destroy, ferry_event_create,
              [](ferry_event *event, void *) { return ferry_event_record(event, nullptr); });
  starve("the pool's table", [](void *) { return ferry_pool_print([](auto...) {}, nullptr); });
  starve("finalize", [](void *) { return ferry_finalize(); });
  if (ferry::device_api() == "host")
    starve("the report", [](void *) { return ferry_report([](auto...) {}, nullptr); });
}

TEST_CASE("a start that runs out of memory is tried again", "[.start]") {
  ferry_status status = FERRY_OUT_OF_MEMORY;
  int64_t first = 0;
  for (; status == FERRY_OUT_OF_MEMORY; ++first) {
    const Famine famine(first, false);
    status = ferry_init();
  }
  require_success(status);
  CHECK(first > 1);
}
