// Input past each stated limit, in a process with little memory and time.
#include <sys/resource.h>

#include <ferry/ferry.hpp>

#include "support/catch.hpp"

using namespace ferry::test;

namespace {

// Children inherit both caps. AddressSanitizer needs terabytes of address space.
void cap_memory_and_time() {
  const rlimit seconds{20, 20};
  REQUIRE(setrlimit(RLIMIT_CPU, &seconds) == 0);
#ifndef __SANITIZE_ADDRESS__
  const rlimit bytes{256 << 20, 256 << 20};
  REQUIRE(setrlimit(RLIMIT_AS, &bytes) == 0);
#endif
}

constexpr int64_t power(int exponent) {
  return int64_t{1} << exponent;
}

}  // namespace

TEST_CASE("sizes past the limits", "[.]") {
  cap_memory_and_time();
  const ferry::Miller origin{};
  const auto create = [&](int64_t nx, int64_t ny, int64_t nz, int64_t count) {
    const ferry_pw_desc desc{sizeof desc, {nx, ny, nz}, count, origin.data(), FERRY_PW_REAL,
                             0,           {0, 0}};
    ferry_pw_plan *plan = nullptr;
    return ferry_pw_plan_create(&desc, &plan);
  };
  require_refused(create(1, power(27) + 1, 1, 1), {"n[1] is 134217729", "134217728"});
  require_refused(create(power(20), power(20), 2, 1), {"1048576 x 1048576 x 2", "2^40"});
  require_refused(create(4, 4, 4, power(40)), {"count is 1099511627776", "64"});

  const ferry::FftPlan plan({1}, FERRY_FFT_COMPLEX);
  ferry::Complex value;
  const auto run_batch = [&](int64_t count, int64_t distance) {
    return ferry_fft_forward_many(plan.get(), count, &value, distance, &value, distance, nullptr);
  };
  require_refused(run_batch(power(40) + 1, 1), {"count is 1099511627777", "2^40"});
  require_refused(run_batch(3, power(44)), {"17592186044416", "2^48"});

  void *block = nullptr;
  require_refused(ferry_malloc(&block, power(48) + 1, FERRY_MEMORY_HOST), {"281474976710657"},
                  FERRY_OUT_OF_MEMORY);
}

TEST_CASE("a cube header past its file", "[.]") {
  cap_memory_and_time();
  const TemporaryFolder folder;
  const std::string axes = "9999 1 0 0\n9999 0 1 0\n9999 0 0 1\n";
  for (const std::string &rest : {"0 0 0 0\n" + axes + "1.0\n", "999999999 0 0 0\n" + axes}) {
    const Outcome outcome = run({built("examples/hartree"), folder.write("a.cube", "\n\n" + rest)});
    CHECK(outcome.status == 1);
    require_words(outcome.output, {"truncated"});
  }
}

TEST_CASE("ranges past the limits", "[.]") {
  cap_memory_and_time();
  for (const size_t length : {4096, 4097, 10000000})
    const ferry::Range range(std::string(length, 'x').c_str());
  for (int level = 0; level < 1000000; ++level) ferry_range_push("deep");
  for (int level = 0; level < 1000000; ++level) ferry_range_pop();
  const ferry::Range last("last");
}

TEST_CASE("input past a limit is refused at once", "[limits]") {
  require_clean(run_hidden("sizes past the limits"));
  if (exists(built("examples/hartree"))) require_clean(run_hidden("a cube header past its file"));
  const Outcome outcome =
      run({built("tests/loader/client")}, {{"FERRY_BACKEND", "host" + std::string(1021, ',')}});
  require_words(outcome.output, {"error=1", "1025 characters", "1024"});
}

TEST_CASE("ranges past a limit give one warning, and the trace stays matched", "[limits]") {
  const TemporaryFolder folder;
  const auto trace = folder.path() / "trace.json";
  const Outcome outcome =
      require_clean(run_hidden("ranges past the limits", {{"FERRY_TRACE", trace}}));
  CHECK(mentions_once(outcome, "4096 bytes"));
  CHECK(mentions_once(outcome, "65536 deep"));
  CHECK(!mentions(outcome, "no open range"));
  CHECK(query_json(trace, "[len(e['name']) for e in doc['traceEvents'] if e['ph'] == 'B'][:4]") ==
        "[4096, 4096, 4096, 4]");
  CHECK(query_json(trace, "[sum(e['ph'] == p for e in doc['traceEvents']) for p in 'BE']") ==
        "[65540, 65540]");
}
