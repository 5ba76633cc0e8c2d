#include <ferry/ferry.hpp>
#include <functional>
#include <numeric>

#include "support/catch.hpp"

using namespace ferry::test;
using ferry::Complex;

namespace {

void require_throws(const std::function<void()> &call, std::initializer_list<std::string> words) {
  try {
    call();
  } catch (const ferry::Error &error) {
    CHECK(error.status() != FERRY_SUCCESS);
    require_words(error.what(), words);
    return;
  }
  FAIL("nothing was thrown");
}

}  // namespace

static_assert(!std::is_copy_constructible_v<ferry::PwPlan>);
static_assert(std::is_nothrow_move_assignable_v<ferry::PwPlan>);
static_assert(std::ranges::contiguous_range<ferry::Buffer<double>>);

TEST_CASE("C++ calls check the type and length of their arrays", "[cpp]") {
  const std::vector<ferry::Miller> miller{{0, 0, 0}, {1, 0, 0}};
  const ferry::PwPlan plan({4, 3, 2}, miller, FERRY_PW_REAL);
  std::vector<double> grid(48);
  std::vector<Complex> list(48);
  require_throws([&] { plan.forward(std::span(grid).first(23), list); }, {"grid has 23", "24"});
  require_throws([&] { plan.backward(std::span(list).first(1), grid); }, {"coefficients has 1"});
  require_throws([&] { plan.forward(list, list); }, {"grid has the wrong type", "takes double"});
  require_throws([&] { plan.forward_many(2, grid, 25, list, 2); },
                 {"grid has 48", "distance of 25"});
  require_throws([&] { plan.forward_many(INT64_MAX, grid, 24, list, 2); }, {"has 48"});
  require_throws([&] { ferry::FftPlan({7, 7}, FERRY_FFT_REAL).forward(grid, list); }, {"1 x 49"});
  require_throws(
      [&] { ferry::FftPlan({8, 6}, FERRY_FFT_REAL).backward(std::span(list).first(29), grid); },
      {"1 x 30"});
  require_throws([&] { ferry::copy(std::span(grid).first(3), grid); }, {"3 elements to 48"});
  require_throws([&] { const ferry::Buffer<double> huge(SIZE_MAX / 2); }, {"overflows"});
  require_throws([&] { const ferry::PwPlan bad({1, 3, 2}, miller, FERRY_PW_REAL); }, {"(1, 0, 0)"});
  require_throws([&] { const ferry::FftPlan bad({2, 2, 2, 2}, FERRY_FFT_REAL); }, {"rank is 4"});
}

TEST_CASE("C++ objects move, and compute what the C calls do", "[cpp]") {
  ferry::Buffer<double> first(4);
  std::iota(first.begin(), first.end(), 1);
  ferry::Buffer<double> signal = std::move(first);
  ferry::FftPlan plan({2}, FERRY_FFT_COMPLEX);
  plan = ferry::FftPlan({4}, FERRY_FFT_REAL);
  std::vector<Complex> spectrum(3);
  plan.forward(signal, spectrum);
  CHECK(spectrum == std::vector<Complex>{{10, 0}, {-2, 2}, {-2, 0}});
  plan.backward_many(1, spectrum, 0, signal, 0);
  CHECK(std::vector(signal.begin(), signal.end()) == std::vector<double>{4, 8, 12, 16});

  const ferry::Map map(3, std::vector<int64_t>{2});
  std::vector<Complex> list(1);
  map.gather(spectrum, list, 2);
  map.scatter(list, spectrum);
  CHECK(spectrum == std::vector<Complex>{0, 0, -4});

  const ferry::StickPlan sticks({1, 1, 3}, std::vector<ferry::Stick>{{0, 0}},
                                std::vector<ferry::Miller>{{0, 0, 0}}, FERRY_PW_COMPLEX);
  sticks.forward(spectrum, list, 0.5);
  sticks.backward(list, spectrum);
  CHECK(spectrum == std::vector<Complex>(3, -2));
}

TEST_CASE("C++ operators check the type and length of every array", "[cpp]") {
  const std::vector<ferry::Miller> miller{{0, 0, 0}, {1, 0, 0}};
  const ferry::PwPlan plan({4, 3, 2}, miller, FERRY_PW_COMPLEX);
  const ferry::PwPlan wider({4, 3, 2}, std::vector<ferry::Miller>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                            FERRY_PW_COMPLEX);
  std::vector<Complex> psi(4);
  std::vector<Complex> grid(24);
  std::vector<double> v(24);
  const std::vector<double> one(1);
  const std::vector<float> floats(24);
  const auto apply = [&](const ferry::ApplyArgs &args, std::initializer_list<std::string> words) {
    require_throws([&] { plan.apply(args); }, words);
  };
  apply({.count = 3, .input = psi, .output = grid, .potential = v}, {"input has 4", "3 x 2"});
  apply({.count = 2, .input = psi, .output = psi, .output_distance = 3, .potential = v},
        {"output has 4", "distance of 3"});
  apply({.count = 1, .input = psi, .output = psi, .potential = floats},
        {"potential", "float", "takes double"});
  apply({.count = 1, .input = psi, .output = psi, .potential = v, .diagonal = one},
        {"diagonal has 1"});
  apply({.count = 2, .input = psi, .output = psi, .potential = v, .spinor = true},
        {"potential has 24", "4 x 24"});
  apply({.count = 2, .input = grid, .output = psi, .potential = v, .output_plan = &wider},
        {"output has 4", "2 x 3"});
  require_throws(
      [&] { plan.add_density({.count = 2, .input = psi, .weights = one, .density = v}); },
      {"weights has 1"});
  require_throws([&] { plan.add_density({.count = 1, .input = psi, .density = grid}); },
                 {"density has the wrong type"});
  require_throws([&] { plan.convolve({.input = grid, .output = grid, .kernel = one}); },
                 {"kernel has 1"});
  require_throws(
      [&] { plan.convolve({.input = grid, .output = grid, .kernel = psi, .partner = v}); },
      {"partner has the wrong type"});
}

TEST_CASE("C++ plans in single precision take floats, and only floats", "[cpp]") {
  using Single = std::complex<float>;
  constexpr int32_t flags = FERRY_SINGLE | FERRY_ON_HOST;
  const std::vector<ferry::Miller> origin{{0, 0, 0}};
  const std::vector<ferry::Stick> stick{{0, 0}};
  const std::vector<float> signal{1, 2, 3, 4};
  std::vector<Single> spectrum(4);
  std::vector<Single> list(1);
  const auto take = [&] { return std::exchange(list[0], 0); };
  ferry::FftPlan({4}, FERRY_FFT_REAL, flags).forward(signal, spectrum);
  CHECK(spectrum == std::vector<Single>{{10, 0}, {-2, 2}, {-2, 0}, 0});
  ferry::PartialPlan(1, {4}, FERRY_FFT_REAL, nullptr, flags).forward(signal, spectrum);
  CHECK(spectrum == std::vector<Single>{{10, 0}, {-2, 2}, {-2, 0}, {-2, -2}});
  ferry::Map(4, std::vector<int64_t>{1}, {}, FERRY_MAP_SINGLE).gather(spectrum, list);
  CHECK(take() == Single(-2, 2));
  ferry::StickPlan({1, 1, 4}, stick, origin, FERRY_PW_COMPLEX, flags).forward(spectrum, list);
  CHECK(take() == Single(4));
  ferry::PlanePlan({1, 2}, stick, FERRY_PW_REAL, flags, {2, 0}).forward(1, signal, list);
  CHECK(take() == Single(1 + 3));
  const ferry::PwPlan padded({1, 1, 2}, origin, FERRY_PW_REAL, flags, {0, 2});
  padded.forward(signal, list);
  CHECK(take() == Single(1 + 3));

  require_throws([&] { padded.forward(std::span(signal).first(2), list); },
                 {"grid has 2", "1 x 4"});
  require_throws([&] { padded.forward(std::vector<double>(4), list); }, {"takes float"});
  require_throws([&] { ferry::Map(4, std::vector<int64_t>{1}).gather(spectrum, list); },
                 {"takes std::complex<double>"});
}

// On two points, with both G, the transforms are a sum and a difference.
TEST_CASE("C++ operators pass on each of their arguments", "[cpp]") {
  using Reals = std::vector<double>;
  using Values = std::vector<Complex>;
  const ferry::PwPlan plan({2, 1, 1}, std::vector<ferry::Miller>{{0, 0, 0}, {1, 0, 0}},
                           FERRY_PW_COMPLEX);
  const ferry::PwPlan second({2, 1, 1}, std::vector<ferry::Miller>{{1, 0, 0}}, FERRY_PW_COMPLEX);
  const Values psi{1, 2, 3, 4};  // on the grid: 3, -1 and 7, -1
  const Values imaginary{{0, 1}, {0, 1}};
  Values out(4, 10);
  plan.apply({.count = 2,
              .input = psi,
              .output = out,
              .potential = Reals{2, 4},
              .diagonal = Reals{0, 5},
              .keep = 1},
             0.5);
  CHECK(out == Values{11, 25, 15, 39});
  plan.apply({.count = 2,
              .input = psi,
              .output = out,
              .output_distance = 3,
              .potential = imaginary,
              .output_plan = &second});
  CHECK(out == Values{{0, 4}, 25, 15, {0, 8}});
  plan.apply({.count = 2,
              .input = psi,
              .output = out,
              .potential = Reals{0, 0, 1, 1, 0, 0, 0, 0},
              .spinor = true},
             0.5);
  CHECK(out == Values{3, 4, 1, 2});

  Reals density(8, 1);
  plan.add_density({.count = 2, .input = psi, .weights = Reals{2, 1}, .density = density});
  CHECK(density == Reals{68, 4, 1, 1, 1, 1, 1, 1});
  plan.add_density({.count = 2, .input = psi, .density = density, .spinor = true}, 0.5);
  CHECK(density == Reals{97, 5, 22, 2, 1, 1, -19, 1});

  plan.convolve({.count = 2, .input = psi, .output = out, .kernel = Reals{1, 0}});
  CHECK(out == Values{3, 3, 7, 7});
  plan.convolve({.count = 1,
                 .input = psi,
                 .output = out,
                 .kernel = imaginary,
                 .partner = Values{1, 2},
                 .keep = 2},
                0.5);
  CHECK(out == Values{{6, 1}, {6, 8}, 7, 7});

  // Arrays that could mean a batch need its count.
  const std::initializer_list<std::string> asks{"room for 2 fields", "Give count"};
  require_throws([&] { plan.apply({.input = psi, .output = out, .potential = Reals{2, 4}}); },
                 asks);
  require_throws([&] { plan.add_density({.input = psi, .density = density}); }, asks);
  require_throws([&] { plan.convolve({.input = psi, .output = out, .kernel = Reals{1, 0}}); },
                 asks);
  require_throws([&] { plan.backward(psi, out); }, {"2 fields each", "backward_many"});
  plan.apply({.input = std::span(psi).first(2), .output = out, .potential = Reals{1, 1}}, 0.5);
  CHECK(out == Values{1, 2, 7, 7});
  plan.apply(
      {.input = psi, .output = out, .potential = Reals{1, 1, 0, 0, 0, 0, 0, 0}, .spinor = true},
      0.5);
  CHECK(out == psi);
}

// On two cells with the list {0}, a pair's potential is the kernel times the pair's sum.
TEST_CASE("C++ exchange takes each form, and checks its arrays", "[cpp]") {
  using List = std::vector<Complex>;
  const ferry::PwPlan pairs({2, 1, 1}, std::vector<ferry::Miller>{{0, 0, 0}}, FERRY_PW_COMPLEX);
  const ferry::PwPlan waves({2, 1, 1}, std::vector<ferry::Miller>{{1, 0, 0}}, FERRY_PW_COMPLEX);
  const std::vector<double> kernel{3};
  const std::vector<double> weights{2, -1};
  const List band{1, 2};
  const List orbitals{{0, 1}, 0, 1, 1};
  List out{1, 1};
  List back(4);
  pairs.exchange({.input = band,
                  .output = out,
                  .orbital_count = 2,
                  .orbitals = orbitals,
                  .weights = weights,
                  .kernel = kernel,
                  .keep = 1,
                  .orbital_output = back,
                  .band_weights = weights},
                 2);
  CHECK(out == List{1 + 12 - 18, 1 - 18});
  CHECK(back == List{{0, 12}, {0, 24}, 36, 72});

  pairs.exchange({.count = 2,
                  .input = band,
                  .output = out,
                  .band_plan = &waves,
                  .weights = weights,
                  .kernel = kernel,
                  .with_itself = true});
  CHECK(out == List{-24, -48});
  pairs.exchange({.input = orbitals,
                  .output = back,
                  .orbitals = band,
                  .orbital_plan = &waves,
                  .kernel = kernel,
                  .spinor = true});
  CHECK(back == List{{0, 3}, {0, -3}, {0, 6}, {0, -6}});

  require_throws([&] { pairs.exchange({.input = band, .output = out, .kernel = kernel}); },
                 {"either orbitals or with_itself"});
  require_throws(
      [&] {
        pairs.exchange({.input = band, .output = out, .orbitals = orbitals, .kernel = kernel});
      },
      {"orbitals has room for 2", "Give orbital_count"});
  require_throws(
      [&] {
        pairs.exchange({.input = band,
                        .output = out,
                        .orbital_count = 2,
                        .orbitals = orbitals,
                        .weights = kernel,
                        .kernel = kernel});
      },
      {"weights has 1"});
  require_throws(
      [&] { pairs.exchange({.input = band, .output = out, .kernel = band, .with_itself = true}); },
      {"kernel has the wrong type"});
}
