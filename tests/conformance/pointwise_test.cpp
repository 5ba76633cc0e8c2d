#include <cmath>

#include "support/array.hpp"
#include "support/catch.hpp"

using namespace ferry::test;

namespace {

// The Pauli matrices after the identity, as [matrix][row][column].
constexpr std::array<std::array<std::array<Complex, 2>, 2>, 4> sigma{
    {{{{1.0, 0.0}, {0.0, 1.0}}},
     {{{0.0, 1.0}, {1.0, 0.0}}},
     {{{0.0, Complex(0, -1)}, {Complex(0, 1), 0.0}}},
     {{{1.0, 0.0}, {0.0, -1.0}}}}};

void check_pointwise(int32_t operation, const Dims &n, uint64_t seed) {
  const Variant variant = Variant::nth(seed);
  CAPTURE(operation, n, seed);
  const bool squares = operation >= FERRY_SQUARE_REAL;
  const bool real = operation == FERRY_TIMES_REAL || operation == FERRY_SQUARE_REAL;
  const bool real_factor = operation != FERRY_TIMES_COMPLEX && operation != FERRY_TIMES_CONJUGATE;
  const int64_t band = operation == FERRY_TIMES_SPINOR || operation == FERRY_SQUARE_SPINOR ? 2 : 1;
  const bool has_factor = !squares && (band == 2 || seed % 5 != 0);
  const int64_t count = 2 * band;
  const int64_t size = points(n);
  const int64_t grid = variant.grid_size(n);
  const double keep = seed % 3 == 0 ? 0 : 0.5;
  const Values input = white_noise(count * size, seed, real);
  const Values factor =
      has_factor ? white_noise(band * band * size, seed + 1, real_factor) : Values(size, 1.0);
  const Values before =
      white_noise((squares ? band * band : count) * size, seed + 2, real || squares);

  Values expected = scaled(before, keep);
  for (int64_t at = 0; at < count * size; ++at) {
    const int64_t row = at / size % band;
    for (int64_t term = 0; term < band * band * band; ++term) {
      const int64_t in_shared = (at % size) + (term / band * size);
      const Complex turned =
          -3.0 * sigma[term / band][row][term % band] * input[at + (((term % band) - row) * size)];
      if (squares) {
        expected[in_shared] += (std::conj(input[at]) * turned).real();
      } else {
        expected[at] += (operation == FERRY_TIMES_CONJUGATE ? std::conj(factor[in_shared])
                                                            : factor[in_shared]) *
                        turned;
      }
    }
  }

  const Positions fields = variant.grids(n, count, grid + 1);
  const Positions shared = variant.grids(n, band * band, grid);
  Array from(fields, variant.type(real), some_memtype(seed / 2), input);
  Array to(squares ? shared : fields, variant.type(real || squares), some_memtype(seed / 3),
           keep != 0 ? before : scaled(before, std::nan("")));
  Array by(shared, variant.type(real_factor), some_memtype(seed / 5));
  if (has_factor) by.write(factor);
  const ferry::Padding padded = variant.padded_n(n);
  const ferry_pointwise_args args{sizeof args, {n[0], n[1], n[2]}, {padded[0], padded[1]},
                                  count,       from.data(),        grid + 1,
                                  to.data(),   grid + 1,           has_factor ? by.data() : nullptr,
                                  keep,        operation,          variant.flags};
  require_success(ferry_pointwise(&args, -3, nullptr));
  from.require_unchanged();
  REQUIRE(rms_error(to.read(), expected) <= variant.allowed_error() * rms(expected));
}

}  // namespace

TEST_CASE("each pointwise operation, with each option", "[pointwise]") {
  for (int32_t operation = FERRY_TIMES_REAL; operation <= FERRY_SQUARE_SPINOR; ++operation) {
    for (uint64_t seed = 0; seed < 24; ++seed) check_pointwise(operation, {19, 3, 2}, seed);
    check_pointwise(operation, {2500, 4, 4}, 4 * static_cast<uint64_t>(operation));
  }
}

TEST_CASE("bad pointwise arguments are refused by name", "[pointwise][errors]") {
  Values values(8);
  const auto call = [&](const auto &change) {
    ferry_pointwise_args args{sizeof args,   {4, 1, 1}, {},      2, values.data(),     4,
                              values.data(), 4,         nullptr, 0, FERRY_TIMES_MIXED, 0};
    change(args);
    return ferry_pointwise(&args, 1, nullptr);
  };
  require_success(call([](auto &) {}));
  require_refused(call([](auto &a) { a.operation = 8; }), {"operation is 8"});
  require_refused(call([](auto &a) { a.flags = 4; }), {"flags is 4"});
  require_refused(call([](auto &a) { a.padded_n[0] = 2; }), {"padded_n[0] is 2"});
  require_refused(call([](auto &a) { a.operation = FERRY_TIMES_SPINOR; }), {"factor is null"});
  require_refused(call([](auto &a) { a.operation = FERRY_TIMES_SPINOR, a.count = 1; }),
                  {"count is 1"});
  require_refused(call([](auto &a) { a.operation = FERRY_SQUARE_COMPLEX; }), {"overlap"});
}
