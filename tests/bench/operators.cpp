// The operators, beside each peer's backward transform, a threaded multiply and its forward one.
#include <fmt/format.h>
#include <omp.h>

#include <algorithm>

#include "bench/contenders.hpp"
#include "bench/sections.hpp"

namespace ferry::bench {
namespace {

// Bands of one G list, and a real grid that is their potential or their density.
struct Bands {
  Bands(const Workload &workload, const Dims &n)
      : one({workload.name, workload.kind, 1, workload.list, {}}, n),
        count(workload.batch),
        noise(test::white_noise(one.count(), 2)),
        psi(test::expected_grid(noise, n, one.list, one.kind, 1).values),
        input(count * one.count()),
        output(count * one.count()),
        grid(one.points()) {
    for (int64_t band = 0; band < count; ++band)
      std::ranges::copy(test::scaled(noise, 1 + band), in(band));
  }

  Complex *in(int64_t band) { return input.data() + (band * one.count()); }
  Complex *out(int64_t band) { return output.data() + (band * one.count()); }

  Problem one;
  int64_t count;
  test::Values noise;
  test::Values psi;  // band b is b + 1 times this
  Buffer<Complex> input;
  Buffer<Complex> output;
  Buffer<double> grid;
};

// Checks each contender's answer, and then races them.
Seconds checked_race(const Contenders &contenders, int rounds, const test::Values &expected,
                     const std::function<void()> &reset,
                     const std::function<test::Values()> &result) {
  for (const Contender &contender : contenders) {
    reset();
    contender.run();
    const double error = test::rms_error(result(), expected) / test::rms(expected);
    if (error > 1e-14)
      throw std::runtime_error(fmt::format("{} is off by {:.1e}", contender.name, error));
  }
  return race(contenders, rounds);
}

Seconds race_apply(Bands &b, const Options &options, int threads) {
  const Problem &p = b.one;
  test::Values product = test::white_noise(p.points(), 3, true);
  for (int64_t r = 0; r < p.points(); ++r) {
    b.grid.data()[r] = product[r].real();
    product[r] *= b.psi[r];
  }
  const PwPlan plan(p.n, p.list, p.kind);
  Contenders contenders{
      {"ferry", [&] {
         plan.apply({.count = b.count, .input = b.input, .output = b.output, .potential = b.grid},
                    p.scale());
       }}};
  for (const Peer<double> &peer : options.peers ? peers_for(p) : Peers<double>{}) {
    add_batched(contenders, b.count, threads, peer.name, [&](int team) -> FieldTrip {
      return [&b, team, transform = peer.make(team, true)](int64_t band) {
        auto *const values = reinterpret_cast<Complex *>(transform.own_grid);
        transform.backward(b.in(band), transform.own_grid);
        parallel_for(team, b.one.points(),
                     [values, v = b.grid.data()](int64_t r) { values[r] *= v[r]; });
        transform.forward(transform.own_grid, b.out(band));
      };
    });
  }
  return checked_race(
      contenders, options.rounds,
      test::expected_coefficients(product, p.n, p.list, p.scale() * b.count).values,
      [&] { std::ranges::fill(b.output, 0); },
      [&] { return test::Values(b.out(b.count - 1), b.out(b.count)); });
}

// A peer's threads share each band, or take a band each and then add up their own densities.
Seconds race_density(Bands &b, const Options &options, int threads) {
  const Problem &p = b.one;
  const PwPlan plan(p.n, p.list, p.kind);
  Contenders contenders{
      {"ferry",
       [&] { plan.add_density({.count = b.count, .input = b.input, .density = b.grid}); }}};
  const auto add_band = [&](const PeerTransform<double> &transform, int team, int64_t band,
                            double *sums) {
    transform.backward(b.in(band), transform.own_grid);
    parallel_for(team, p.points(), [sums, psi = transform.own_grid](int64_t r) {
      sums[r] += (psi[2 * r] * psi[2 * r]) + (psi[(2 * r) + 1] * psi[(2 * r) + 1]);
    });
  };
  Buffer<double> others((threads - 1) * p.points());
  std::ranges::fill(others, 0);
  for (const Peer<double> &peer : options.peers ? peers_for(p) : Peers<double>{}) {
    contenders.push_back({peer.name, [&, transform = peer.make(threads, true)] {
                            for (int64_t band = 0; band < b.count; ++band)
                              add_band(transform, threads, band, b.grid.data());
                          }});
    if (threads == 1) continue;
    std::vector<PeerTransform<double>> each(threads);
    std::ranges::generate(each, [&] { return peer.make(1, true); });
    contenders.push_back(
        {peer.name, [&, each] {
           parallel_for(threads, threads, [&](int64_t t) {
             double *const sums = t == 0 ? b.grid.data() : others.data() + ((t - 1) * p.points());
             for (int64_t band = t; band < b.count; band += threads)
               add_band(each[t], 1, band, sums);
           });
           for (int64_t t = 1; t < threads; ++t) {
             parallel_for(threads, p.points(),
                          [sums = b.grid.data(), own = others.data() + ((t - 1) * p.points())](
                              int64_t r) { sums[r] += std::exchange(own[r], 0); });
           }
         }});
  }
  const int64_t squares = b.count * (b.count + 1) * ((2 * b.count) + 1) / 6;
  test::Values expected;
  for (const Complex &value : b.psi) expected.emplace_back(std::norm(value) * squares);
  return checked_race(
      contenders, options.rounds, expected, [&] { std::ranges::fill(b.grid, 0); },
      [&] { return test::Values(b.grid.begin(), b.grid.end()); });
}

// A dense peer gets the kernel in its box's order beforehand, and so never gathers or scatters.
Seconds race_convolve(Problem &p, const Options &options, int threads) {
  const int64_t row = (p.n[0] / 2) + 1;
  const test::Values noise = test::white_noise(p.points(), 1, true);
  test::Values spectrum = test::expected_coefficients(noise, p.n, p.list, p.scale()).values;
  Buffer<double> kernel(p.count());
  Buffer<double> in_box(row * p.n[1] * p.n[2]);
  Buffer<double> output(p.points());
  std::ranges::fill(in_box, 0);
  std::ranges::transform(noise, p.grids.begin(), [](const Complex &x) { return x.real(); });
  for (int64_t g = 0; g < p.count(); ++g) {
    const auto [h, k, l] = p.list[g];
    spectrum[g] *= kernel.data()[g] = 1 + (1 / (1.0 + (h * h) + (k * k) + (l * l)));
    for (const int sign : {1, -1}) {
      const int64_t cell = test::cell_of(p.list[g], p.n, sign);
      if (cell % p.n[0] < row)
        in_box.data()[(cell % p.n[0]) + (cell / p.n[0] * row)] = kernel.data()[g] * p.scale();
    }
  }
  const PwPlan plan(p.n, p.list, p.kind);
  Contenders contenders{
      {"ferry",
       [&] { plan.convolve({.input = p.grids, .output = output, .kernel = kernel}, p.scale()); }}};
  Buffer<Complex> box(in_box.size());
  const auto add_dense_peer = [&](const char *name, DenseFft<double> (*make)(const DenseShape &)) {
    contenders.push_back({name, [&, fft = make({p.n, true, threads})] {
                            fft.forward(p.grid(0), box.data());
                            parallel_for(
                                threads, std::ssize(box),
                                [c = box.data(), k = in_box.data()](int64_t i) { c[i] *= k[i]; });
                            fft.backward(box.data(), output.data());
                          }});
  };
  for (const Peer<double> &peer : options.peers ? peers_for(p) : Peers<double>{}) {
    if (peer.name != "SpFFT") continue;
    contenders.push_back(
        {peer.name, [&, transform = peer.make(threads, false)] {
           transform.forward(p.grid(0), p.coefficients(0));
           parallel_for(threads, p.count(),
                        [c = p.coefficients(0), k = kernel.data()](int64_t g) { c[g] *= k[g]; });
           transform.backward(p.coefficients(0), output.data());
         }});
  }
  if (options.peers) add_dense_peer("FFTW", make_fftw<double>);
#ifdef FERRY_BENCH_MKL
  if (options.peers) add_dense_peer("MKL", make_mkl<double>);
#endif
  return checked_race(
      contenders, options.rounds, test::expected_grid(spectrum, p.n, p.list, p.kind, 1).values,
      [&] { std::ranges::fill(output, 0); },
      [&] { return test::Values(output.begin(), output.end()); });
}

}  // namespace

std::vector<Row> time_operators(const Options &given) {
  std::vector<Row> rows;
  const auto section = [&]<class Data>(const std::string &name, const char *workload_name,
                                       Seconds (*race_one)(Data &, const Options &, int)) {
    if (name.find(given.only) == std::string::npos) return;
    Options options = given;
    options.only = workload_name;
    for_each_case(options, [&](const Workload &workload, const Dims &n) {
      Data data(workload, n);
      for (const int threads : options.threads) {
        omp_set_num_threads(threads);
        add_row(rows, name, to_string(n), threads, race_one(data, options, threads));
      }
    });
  };
  section("apply", "wave-complex-16", race_apply);
  section("add_density", "wave-complex-16", race_density);
  section("apply-small", "wave-small", race_apply);
  section("density-small", "wave-small", race_density);
  section("convolve", "density", race_convolve);
  return rows;
}

}  // namespace ferry::bench
