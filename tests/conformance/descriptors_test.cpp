// Bad input returns an error that names the value.
#include <fmt/format.h>

#include <ferry/ferry.hpp>

#include "support/catch.hpp"
#include "support/g_lists.hpp"

using namespace ferry::test;
using Cells = std::vector<int64_t>;

namespace {

ferry_pw_desc pw_desc(const Dims &n, const GList &list, int32_t kind = FERRY_PW_REAL) {
  return {.struct_size = sizeof(ferry_pw_desc),
          .n = {n[0], n[1], n[2]},
          .count = std::ssize(list),
          .miller = reinterpret_cast<const int32_t *>(list.data()),
          .kind = kind,
          .flags = 0,
          .padded_n = {}};
}

ferry_status try_pw(const ferry_pw_desc &desc) {
  auto *plan = reinterpret_cast<ferry_pw_plan *>(&try_pw);
  const ferry_status status = ferry_pw_plan_create(&desc, &plan);
  REQUIRE((plan == nullptr) == (status != FERRY_SUCCESS));
  ferry_pw_plan_destroy(plan);
  return status;
}

template <class Change>
ferry_status try_changed_pw(const Change &change) {
  const GList list{{0, 0, 0}, {1, 2, 3}};
  ferry_pw_desc desc = pw_desc({4, 5, 6}, list);
  change(desc);
  return try_pw(desc);
}

template <class Change>
ferry_status try_changed_fft(const Change &change) {
  ferry_fft_desc desc{};
  desc.struct_size = sizeof desc;
  desc.rank = 2;
  desc.n[0] = 6;
  desc.n[1] = 4;
  change(desc);
  ferry_fft_plan *plan = nullptr;
  const ferry_status status = ferry_fft_plan_create(&desc, &plan);
  ferry_fft_plan_destroy(plan);
  return status;
}

template <class Make>
ferry_status status_of(const Make &make) {
  try {
    make();
    return FERRY_SUCCESS;
  } catch (const ferry::Error &error) {
    return error.status();
  }
}

ferry_status try_map(int64_t cells, const Cells &index, const Cells &mirror = {},
                     int64_t flags = 0) {
  return status_of([&] { const ferry::Map map(cells, index, mirror, flags); });
}

}  // namespace

TEST_CASE("bad options are refused by field and value", "[errors][options]") {
  require_refused(try_changed_pw([](auto &d) { d.flags = FERRY_SINGLE | 8; }), {"flags is 9"});
  require_refused(try_changed_pw([](auto &d) { d.padded_n[0] = 3; }), {"padded_n[0] is 3", "4"});
  require_refused(try_changed_pw([](auto &d) { d.padded_n[1] = -1; }), {"padded_n[1] is -1", "5"});
  require_refused(try_changed_pw([](auto &d) { d.padded_n[0] = d.padded_n[1] = INT64_MAX; }),
                  {"padded_n is 9223372036854775807 x"});
  require_refused(status_of([] { ferry::PlanePlan({4, 5}, {}, FERRY_PW_REAL, 0, {4, 4}); }),
                  {"padded_n[1] is 4"});
  require_refused(try_map(4, {1}, {}, FERRY_MAP_AVERAGE), {"mirror is null"});
}

TEST_CASE("bad sizes, kinds and flags of a plane-wave plan", "[errors]") {
  require_refused(try_changed_pw([](auto &d) { d.n[1] = -5; }), {"n[1] is -5"});
  require_refused(try_changed_pw([](auto &d) { d.n[2] = INT64_MAX; }),
                  {"n[2] is 9223372036854775807"});
  require_refused(try_changed_pw([](auto &d) { d.n[0] = d.n[1] = d.n[2] = 1 << 22; }),
                  {"4194304 x 4194304 x 4194304", "2^40"});
  require_refused(try_changed_pw([](auto &d) { d.count = -1; }), {"count is -1"});
  require_refused(try_changed_pw([](auto &d) { d.count = INT64_MAX; }),
                  {"count is 9223372036854775807", "120"});
  require_refused(try_changed_pw([](auto &d) { d.n[0] = 0; }), {"count is 2"});
  require_refused(try_changed_pw([](auto &d) { d.miller = nullptr; }), {"miller is null"});
  require_refused(try_changed_pw([](auto &d) { d.kind = 3; }), {"kind is 3"});
  require_refused(try_changed_pw([](auto &d) { d.flags = 4; }), {"flags is 4"});
  require_refused(try_changed_pw([](auto &d) { d.struct_size = 0; }), {"struct_size is 0"});
  require_refused(try_changed_pw([](auto &d) { d.struct_size = SIZE_MAX; }),
                  {"struct_size is 1844"});
  ferry_pw_plan *plan = nullptr;
  require_refused(ferry_pw_plan_create(nullptr, &plan), {"ferry_pw_plan_create", "desc is null"});
  const ferry_pw_desc desc = pw_desc({1, 1, 1}, {});
  require_refused(ferry_pw_plan_create(&desc, nullptr), {"result is null"});
}

TEST_CASE("a descriptor of another size is refused", "[errors]") {
  require_refused(try_changed_pw([](auto &d) { d.struct_size += 8; }),
                  {"struct_size is 80", "72 here"});
  require_refused(try_changed_pw([](auto &d) { d.struct_size -= 16; }), {"struct_size is 56"});
}

TEST_CASE("bad G vectors", "[errors]") {
  // The larger grid is sparse enough for another way of finding repeats.
  for (const int32_t n : {6, 600}) {
    const auto attempt = [&](const GList &list, int32_t kind) {
      return try_pw(pw_desc({n, n, n}, list, kind));
    };
    require_refused(attempt({{0, 0, 0}, {1, n, 0}}, FERRY_PW_COMPLEX),
                    {fmt::format("G vector 1 = (1, {}, 0)", n), fmt::format("to {}", n - 1)});
    require_refused(attempt({{0, 0, -n}}, FERRY_PW_REAL), {fmt::format("index {}", -n)});
    require_refused(attempt({{INT32_MIN, 0, 0}}, FERRY_PW_REAL), {"-2147483648"});
    require_refused(attempt({{0, 0, 0}, {1, 2, 0}, {1 - n, 2, 0}}, FERRY_PW_COMPLEX),
                    {"G vector 1 = (1, 2, 0)", "G vector 2", "same cell"});
    require_refused(attempt({{1, 2, 0}, {0, 0, 0}, {-1, -2, 0}}, FERRY_PW_REAL_HALF),
                    {"G vector 0 = (1, 2, 0)", "G vector 2 = (-1, -2, 0)", "G and -G"});
    require_refused(attempt({{n / 2, 1, 0}, {n / 2, -1, 0}}, FERRY_PW_REAL_HALF), {"G and -G"});
    require_success(attempt({{1, 2, 0}, {-1, -2, 0}}, FERRY_PW_REAL));
  }
}

TEST_CASE("bad sticks", "[errors]") {
  using Sticks = std::vector<ferry::Stick>;
  const auto try_planes = [](const Sticks &sticks, int32_t kind) {
    return status_of([&] { const ferry::PlanePlan plan({4, 6}, sticks, kind); });
  };
  const auto try_sticks = [](const Sticks &sticks, const GList &list, int32_t kind) {
    return status_of([&] { const ferry::StickPlan plan({4, 6, 5}, sticks, list, kind); });
  };
  require_refused(try_planes({{0, 6}}, FERRY_PW_REAL), {"stick 0 = (0, 6)", "4 x 6 grid"});
  require_refused(try_planes({{1, 2}, {-3, 2}}, FERRY_PW_REAL), {"stick 1 = (-3, 2)", "same cell"});
  require_refused(try_planes({{1, 2}, {-1, -2}}, FERRY_PW_REAL_HALF), {"G and -G"});
  require_refused(try_sticks({{1, 2}, {1, 2}}, {}, FERRY_PW_REAL), {"stick 1 = (1, 2)"});
  require_refused(try_sticks({{1, 2}}, {{1, 1, 0}}, FERRY_PW_REAL),
                  {"(1, 1, 0)", "no listed stick"});
  require_refused(try_sticks({{1, 2}}, {{-1, -2, 0}}, FERRY_PW_COMPLEX), {"no listed stick"});
  require_refused(try_sticks({{1, 2}}, {{1, 2, 5}}, FERRY_PW_COMPLEX), {"index 5"});
}

TEST_CASE("bad FFT descriptors", "[errors]") {
  require_refused(try_changed_fft([](auto &d) { d.rank = 4; }), {"rank is 4"});
  require_refused(try_changed_fft([](auto &d) { d.rank = 0; }), {"rank is 0"});
  require_refused(try_changed_fft([](auto &d) { d.kind = 2; }), {"kind is 2"});
  require_refused(try_changed_fft([](auto &d) { d.flags = -1; }), {"flags is -1"});
  require_refused(try_changed_fft([](auto &d) { d.n[1] = -4; }), {"n[1] is -4"});
  require_refused(try_changed_fft([](auto &d) { d.signal_stride[0] = 1; }),
                  {"signal_stride[1] is 0"});
  const auto with_strides = [](int64_t first, int64_t second) {
    return try_changed_fft([=](auto &d) {
      d.spectrum_stride[0] = first;
      d.spectrum_stride[1] = second;
    });
  };
  require_refused(with_strides(-1, 6), {"spectrum_stride[0] is -1"});
  require_refused(with_strides(1, 5), {"spectrum_stride", "of 5", "at least 6"});
  require_refused(with_strides(1, INT64_MAX), {"9223372036854775807", "2^48"});
  require_success(try_changed_fft([](auto &d) { d.n[2] = d.signal_stride[2] = -9; }));
}

TEST_CASE("bad maps", "[errors]") {
  require_refused(try_map(-2, {}), {"cells is -2"});
  require_refused(try_map(4, {0, 4}), {"index[1] is 4"});
  require_refused(try_map(4, {0, -1}), {"index[1] is -1"});
  require_refused(try_map(4, {0, 1}, {0, -2}), {"mirror[1] is -2"});
  require_refused(try_map(4, {2, 1, 2}), {"index[0] and index[2]", "cell 2"});
  require_refused(try_map(4, {0, 1}, {3, 3}), {"mirror[0] and mirror[1]", "cell 3"});
  require_refused(try_map(4, {1, 3}, {3, 1}), {"index[1] and mirror[0]", "FERRY_MAP_AVERAGE"});
  require_refused(try_map(4, {-1}, {-1}), {"both -1"});
  require_refused(try_map(4, {1}, {}, FERRY_MAP_AVERAGE), {"mirror is null"});
  require_refused(try_map(4, {1}, {}, 8), {"flags is 8"});
}

TEST_CASE("bad arrays are refused before anything is written", "[errors]") {
  const ferry::PwPlan owner({4, 3, 2}, GList{{0, 0, 0}, {1, 1, 1}}, FERRY_PW_REAL);
  ferry_pw_plan *const plan = owner.get();
  std::vector<double> memory(200, 1.0);
  double *const grid = memory.data();
  double *const list = grid + 100;
  require_refused(ferry_pw_forward(nullptr, grid, list, 1, nullptr), {"plan is null"});
  require_refused(ferry_pw_forward(plan, nullptr, list, 1, nullptr), {"grid is null"});
  require_refused(ferry_pw_backward(plan, nullptr, grid, 1, nullptr), {"coefficients is null"});
  require_refused(ferry_pw_forward(plan, grid, grid, 1, nullptr), {"overlap", "192 bytes"});
  require_refused(ferry_pw_backward(plan, grid + 23, grid, 1, nullptr),
                  {"overlap", fmt::format("{}", fmt::ptr(grid + 23))});
  require_refused(ferry_pw_forward(plan, reinterpret_cast<char *>(grid) + 4, list, 1, nullptr),
                  {"8 bytes"});
  require_refused(ferry_pw_forward_many(plan, -1, grid, 24, list, 2, 1, nullptr), {"count is -1"});
  require_refused(ferry_pw_forward_many(plan, 2, grid, 23, list, 2, 1, nullptr),
                  {"grid", "of 23", "at least 24"});
  require_refused(ferry_pw_forward_many(plan, 2, grid, 24, list, 0, 1, nullptr),
                  {"coefficients", "of 0", "at least 2"});
  require_refused(ferry_pw_forward_many(plan, 2, grid, -24, list, 2, 1, nullptr),
                  {"of -24", "at least 24"});
  require_refused(ferry_pw_forward_many(plan, INT64_MAX, grid, 24, list, 2, 1, nullptr),
                  {"9223372036854775807", "2^40"});
  require_refused(ferry_pw_forward_many(plan, 5, grid, 24, list, 2, 1, nullptr), {"overlap"});

  const ferry::FftPlan real({6, 4}, FERRY_FFT_REAL);
  require_refused(ferry_fft_forward(real.get(), grid, grid, nullptr), {"without coinciding"});
  require_refused(ferry_fft_forward(real.get(), grid, grid + 2, nullptr), {"overlap"});
  CHECK(memory == std::vector<double>(200, 1.0));
  require_success(ferry_pw_forward(plan, grid, grid + 24, 1, nullptr));
}
