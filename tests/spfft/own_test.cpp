// What the real SpFFT cannot be the reference for. This program links no MPI.
#include <dlfcn.h>
#include <spfft/multi_transform.h>
#include <spfft/spfft.h>

#include <ferry/ferry.hpp>
#include <spfft/exceptions.hpp>
#include <spfft/spfft.hpp>

#include "support/catch.hpp"
#include "support/pw_oracle.hpp"

using namespace ferry::test;

namespace {

constexpr Dims n{6, 5, 4};

spfft::Transform make(SpfftProcessingUnitType unit, SpfftTransformType type, const GList &list) {
  return {1,
          unit,
          type,
          n[0],
          n[1],
          n[2],
          static_cast<int>(list.size()),
          SPFFT_INDEX_TRIPLETS,
          list.front().data()};
}

double *reals(Values &values) {
  return reinterpret_cast<double *>(values.data());
}

Values fetch(const double *from, int64_t count, bool real) {
  std::vector<double> image(real ? count : 2 * count);
  ferry::check(ferry_memcpy(image.data(), from, image.size() * sizeof(double), nullptr));
  if (real) return {image.begin(), image.end()};
  const auto *values = reinterpret_cast<const Complex *>(image.data());
  return {values, values + count};
}

template <class Error, class Body>
void require_throws(const Body &body, std::initializer_list<std::string> words) {
  try {
    body();
  } catch (const Error &error) {
    require_words(error.what(), words);
    return;
  }
  FAIL("nothing was thrown");
}

}  // namespace

TEST_CASE("SPFFT_PU_GPU works on the backend's device memory", "[own]") {
  // The last list has a column and its mirror, of which each is incomplete.
  const int variant = GENERATE(0, 1, 2);
  const bool real = variant > 0;
  const int32_t kind = real ? FERRY_PW_REAL_HALF : FERRY_PW_COMPLEX;
  GList list{{0, 0, 0}, {2, -2, 1}, {0, 1, 1}, {1, 0, -1}};
  if (variant == 2) list.push_back({0, -1, 2});
  spfft::Transform t = make(SPFFT_PU_GPU, real ? SPFFT_TRANS_R2C : SPFFT_TRANS_C2C, list);
  REQUIRE(t.processing_unit() == SPFFT_PU_GPU);
  double *const inside = t.space_domain_data(SPFFT_PU_GPU);
  ferry_memtype type = FERRY_MEMORY_HOST;
  ferry::check(ferry_memtype_of(inside, &type));
  REQUIRE((type == FERRY_MEMORY_DEVICE) == (ferry::backend_name() != "host"));

  const Values input = white_noise(list.size(), 1);
  const Expected grid = expected_grid(input, n, list, kind, 1);
  const Expected output = expected_coefficients(grid.values, n, list, 1.0 / points(n));
  ferry::Buffer<double> apart(2 * list.size(), FERRY_MEMORY_DEVICE);
  for (double *const coefficients : {apart.data(), inside}) {
    ferry::check(ferry_memcpy(coefficients, input.data(), input.size() * sizeof(Complex), nullptr));
    t.backward(coefficients, SPFFT_PU_HOST);
    REQUIRE(grid.relative_error(fetch(t.space_domain_data(SPFFT_PU_HOST), points(n), real)) <
            tolerance);
    t.backward(coefficients, SPFFT_PU_GPU);
    REQUIRE(grid.relative_error(fetch(inside, points(n), real)) < tolerance);
    t.forward(SPFFT_PU_GPU, coefficients, SPFFT_FULL_SCALING);
    REQUIRE(rms_error(fetch(coefficients, std::ssize(list), false), output.values) < tolerance);
  }
}

TEST_CASE("the C calls run several transforms, and count the elements", "[own]") {
  const std::array lists{GList{{0, 0, 0}, {5, 4, 3}}, GList{{1, 2, 3}, {0, 2, 0}, {4, 0, 1}}};
  std::array<SpfftTransform, 2> handles{};
  std::array<Values, 2> values;
  std::array<Values, 2> grids{Values(points(n)), Values(points(n))};
  for (size_t t = 0; t < 2; ++t) {
    int count = static_cast<int>(lists[t].size());
    REQUIRE(spfft_transform_create_independent(&handles[t], 0, SPFFT_PU_HOST, SPFFT_TRANS_C2C, n[0],
                                               n[1], n[2], count, SPFFT_INDEX_TRIPLETS,
                                               lists[t].front().data()) == SPFFT_SUCCESS);
    values[t] = white_noise(count, t);
    count = -1;
    REQUIRE(spfft_transform_num_local_elements(handles[t], &count) == SPFFT_SUCCESS);
    REQUIRE(count == std::ssize(lists[t]));
  }
  const std::array input = values;
  const std::array on_lists{reals(values[0]), reals(values[1])};
  const std::array on_grids{reals(grids[0]), reals(grids[1])};
  const std::array units{SPFFT_PU_HOST, SPFFT_PU_HOST};
  const std::array scalings{SPFFT_NO_SCALING, SPFFT_FULL_SCALING};
  REQUIRE(spfft_multi_transform_backward_ptr(2, handles.data(), on_lists.data(), on_grids.data()) ==
          SPFFT_SUCCESS);
  REQUIRE(spfft_multi_transform_forward_ptr(2, handles.data(), on_grids.data(), on_lists.data(),
                                            scalings.data()) == SPFFT_SUCCESS);
  REQUIRE(spfft_multi_transform_backward(2, handles.data(), on_lists.data(), units.data()) ==
          SPFFT_SUCCESS);
  REQUIRE(spfft_multi_transform_forward(2, handles.data(), units.data(), on_lists.data(),
                                        scalings.data()) == SPFFT_SUCCESS);
  for (size_t t = 0; t < 2; ++t) {
    REQUIRE(expected_grid(input[t], n, lists[t], FERRY_PW_COMPLEX, 1).relative_error(grids[t]) <
            tolerance);
    const double growth = t == 0 ? static_cast<double>(points(n) * points(n)) : 1;
    REQUIRE(rms_error(scaled(values[t], 1 / growth), input[t]) < tolerance);
    REQUIRE(spfft_transform_destroy(handles[t]) == SPFFT_SUCCESS);
  }
}

TEST_CASE("an error is SpFFT's, and names the value", "[own]") {
  const auto host = SPFFT_PU_HOST;
  require_throws<spfft::DuplicateIndicesError>(
      [&] { make(host, SPFFT_TRANS_C2C, {{1, 2, 3}, {0, 0, 0}, {1, 2, 3}}); },
      {"triplets 0 and 2", "(1, 2, 3)"});
  require_throws<spfft::InvalidIndicesError>([&] { make(host, SPFFT_TRANS_R2C, {{-1, 0, 0}}); },
                                             {"(-1, 0, 0)", "x from 0 to 3"});
  require_throws<spfft::InvalidIndicesError>(
      [&] { make(host, SPFFT_TRANS_C2C, {{5, 0, 0}, {0, -1, 0}}); },
      {"(5, 0, 0)", "x from -2 to 3", "centred"});
  require_throws<spfft::OverflowError>([&] { spfft::Grid(2048, 2048, 512, 1, host, 1); },
                                       {"2048 x 2048 x 512"});
  require_throws<spfft::InvalidParameterError>(
      [&] { make(host, SPFFT_TRANS_C2C, {{0, 0, 0}}).backward(nullptr, host); }, {"null"});

  REQUIRE(spfft_grid_create(nullptr, 1, 1, 1, 1, host, 1) == SPFFT_INVALID_PARAMETER_ERROR);
  require_words(ferry_last_error(), {"the pointer to the result is null"});
}

TEST_CASE("a serial program loads no MPI", "[own]") {
  Values one{1.0};
  make(SPFFT_PU_HOST, SPFFT_TRANS_C2C, {{0, 0, 0}}).backward(reals(one), SPFFT_PU_HOST);
  const std::string loaded = read_file("/proc/self/maps");
  require_words(loaded, {"libferry_spfft.so"});
  REQUIRE(loaded.find("mpi.so") == std::string::npos);
}

TEST_CASE("a communicator", "[.]") {
  SpfftGrid grid = nullptr;
  const SpfftError code =
      spfft_grid_create_distributed(&grid, 1, 1, 1, 1, 1, SPFFT_PU_HOST, 1, {}, SPFFT_EXCH_DEFAULT);
  REQUIRE(grid == nullptr);
  std::printf("code %d\n", code);
}

TEST_CASE("a grid for the GPU stays on the device that was current when it was made", "[own]") {
  int32_t devices = 0;
  int32_t before = 0;
  ferry::check(ferry_device_count(&devices));
  ferry::check(ferry_device_override(devices - 1, &before));
  ferry::check(ferry_device_activate());
  ferry::check(ferry_device_override(before, nullptr));
  spfft::Transform last = make(SPFFT_PU_GPU, SPFFT_TRANS_C2C, {{0, 0, 0}});
  ferry::check(ferry_device_activate());
  CHECK(last.device_id() == devices - 1);
  CHECK(make(SPFFT_PU_GPU, SPFFT_TRANS_C2C, {{0, 0, 0}}).device_id() == 0);
  Values one{{2, 3}};
  last.backward(reals(one), SPFFT_PU_GPU);
  CHECK(fetch(last.space_domain_data(SPFFT_PU_GPU), points(n), false) == Values(points(n), one[0]));
}

// The symbols are those that a program's compiler makes from SpFFT's header and MPI 5's.
TEST_CASE("the constructors of MPI 5's standard ABI exist", "[own]") {
  for (const std::string precision : {"", "Float"}) {
    const auto start = [&](const std::string &name) {
      const std::string whole = name + precision;
      return std::string("_ZN5spfft")
          .append(std::to_string(whole.size()))
          .append(whole)
          .append("C1E");
    };
    for (const std::string &symbol :
         {start("Grid") + "iiiii23SpfftProcessingUnitTypeiP12MPI_ABI_Comm17SpfftExchangeType",
          start("Transform") + "iP12MPI_ABI_Comm17SpfftExchangeType23SpfftProcessingUnitType"
                               "18SpfftTransformTypeiiiii20SpfftIndexFormatTypePKi"}) {
      CAPTURE(symbol);
      CHECK(dlsym(RTLD_DEFAULT, symbol.c_str()) != nullptr);
    }
  }
}

TEST_CASE("a communicator is refused without MPI, or without the module", "[own]") {
  const Outcome idle = run_hidden("a communicator");
  REQUIRE(number_after(idle, "code") == int{SPFFT_MPI_ERROR});
  require_words(idle.output, {"MPI is not running"});

  const TemporaryFolder bare;
  std::filesystem::create_symlink(built("core/layers/spfft/libferry_spfft.so.3"),
                                  bare.path() / "libferry_spfft.so.3");
  const Outcome missing = run_hidden("a communicator", {{"LD_LIBRARY_PATH", bare.path()}});
  REQUIRE(number_after(missing, "code") == int{SPFFT_MPI_SUPPORT_ERROR});
  require_words(missing.output, {"libferry_spfft_mpi.so", "-Dmpi=enabled"});
}
