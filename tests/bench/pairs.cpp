// Exact exchange on grids, beside the loop that codes write on FFTW and MKL.
#include <fmt/format.h>
#include <omp.h>

#include <algorithm>

#include "bench/contenders.hpp"
#include "bench/sections.hpp"

// A code is compiled for its node, so the peers' loops get the widest vectors too.
#ifdef __x86_64__
#define FERRY_FOR_THE_NODE [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#else
#define FERRY_FOR_THE_NODE
#endif

namespace ferry::bench {
namespace {

constexpr int64_t usual_bands = 16;

// The peers' pointwise steps. Complex values are spelled out, which spares them std::complex's
// checks for infinities.
FERRY_FOR_THE_NODE void complex_density(const double *phi, const double *psi,
                                        double *__restrict rho, int64_t points) {
  for (int64_t r = 0; r < 2 * points; r += 2) {
    rho[r] = (phi[r] * psi[r]) + (phi[r + 1] * psi[r + 1]);
    rho[r + 1] = (phi[r] * psi[r + 1]) - (phi[r + 1] * psi[r]);
  }
}

FERRY_FOR_THE_NODE void complex_terms(const double *phi, const double *v, double weight,
                                      double *__restrict sums, int64_t points) {
  for (int64_t r = 0; r < 2 * points; r += 2) {
    sums[r] += weight * ((phi[r] * v[r]) - (phi[r + 1] * v[r + 1]));
    sums[r + 1] += weight * ((phi[r] * v[r + 1]) + (phi[r + 1] * v[r]));
  }
}

FERRY_FOR_THE_NODE void real_density(const double *phi, const double *psi, double *__restrict rho,
                                     int64_t points) {
  for (int64_t r = 0; r < points; ++r) rho[r] = phi[r] * psi[r];
}

FERRY_FOR_THE_NODE void real_terms(const double *phi, const double *v, double weight,
                                   double *__restrict sums, int64_t points) {
  for (int64_t r = 0; r < points; ++r) sums[r] += weight * phi[r] * v[r];
}

// Two consecutive real orbitals in one complex transform, as Quantum ESPRESSO has them.
FERRY_FOR_THE_NODE void twin_density(const double *phi, const double *psi, double *__restrict rho,
                                     int64_t points) {
  for (int64_t r = 0; r < points; ++r) {
    rho[2 * r] = phi[r] * psi[r];
    rho[(2 * r) + 1] = phi[points + r] * psi[r];
  }
}

FERRY_FOR_THE_NODE void twin_terms(const double *phi, const double *v, const double *weights,
                                   double *__restrict sums, int64_t points) {
  for (int64_t r = 0; r < points; ++r)
    sums[r] += (weights[0] * phi[r] * v[2 * r]) + (weights[1] * phi[points + r] * v[(2 * r) + 1]);
}

FERRY_FOR_THE_NODE void filter(const double *kernel, double *__restrict box, int64_t cells) {
  for (int64_t i = 0; i < cells; ++i) {
    box[2 * i] *= kernel[i];
    box[(2 * i) + 1] *= kernel[i];
  }
}

// The orbitals are a copy of the bands, so two sets and a set with itself have one answer.
struct Sets {
  Sets(const Dims &dims, bool is_real, int64_t bands)
      : n(dims),
        real(is_real),
        count(bands),
        points(test::points(n)),
        reals(points * (real ? 1 : 2)),
        list(real ? test::positive_half(test::sphere(n, 0.5, -1)) : test::sphere(n, 0.5, -1)),
        plan(n, list, real ? FERRY_PW_REAL_HALF : FERRY_PW_COMPLEX),
        kernel(list.size()),
        input(count * reals),
        orbitals(count * reals),
        output(count * reals) {
    const test::Values noise = test::white_noise(reals + count, 1, true);
    for (int64_t band = 0; band < count; ++band) {
      for (int64_t r = 0; r < reals; ++r) input.data()[(band * reals) + r] = noise[band + r].real();
      weights.push_back(2 / static_cast<double>(1 + band));
    }
    std::ranges::copy(input, orbitals.begin());
    std::ranges::fill(output, 0);
    std::ranges::transform(list, kernel.begin(), [](const test::Miller &g) {
      return 1 / (1.0 + (g[0] * g[0]) + (g[1] * g[1]) + (g[2] * g[2]));
    });
  }

  [[nodiscard]] double scale() const { return 1 / static_cast<double>(points); }

  // With a list, the arrays are taken as coefficients on it.
  void exchange(bool with_itself, ferry_pw_plan *list_of_bands = nullptr) {
    ferry_exchange_args args{};
    args.struct_size = sizeof args;
    args.count = count, args.input = input.data(), args.output = output.data();
    args.input_distance = args.output_distance = points;
    args.band_plan = list_of_bands;
    args.weights = weights.data(), args.kernel = kernel.data();
    args.with_itself = with_itself ? 1 : 0;
    if (!with_itself) {
      args.orbital_count = count, args.orbitals = orbitals.data();
      args.orbital_distance = points, args.orbital_plan = list_of_bands;
    }
    check(ferry_pw_exchange(plan.get(), &args, scale(), nullptr));
  }

  Dims n;
  bool real;
  int64_t count;
  int64_t points;
  int64_t reals;  // in a grid
  GList list;
  PwPlan plan;
  std::vector<double> weights;
  Buffer<double> kernel;
  Buffer<double> input;
  Buffer<double> orbitals;
  Buffer<double> output;
};

// Each thread takes whole bands, from the first `bands`. The kernel is already in the box's order.
std::function<void()> peer_loop(Sets &s, DenseFft<double> (*make)(const DenseShape &), bool halved,
                                int64_t bands, int threads) {
  const int64_t row = halved ? (s.n[0] / 2) + 1 : s.n[0];
  const int64_t cells = row * s.n[1] * s.n[2];
  const auto kernel = std::make_shared<Buffer<double>>(cells);
  std::ranges::fill(*kernel, 0);
  for (size_t g = 0; g < s.list.size(); ++g) {
    for (const int sign : {1, -1}) {
      const auto [line, h] = std::div(test::cell_of(s.list[g], s.n, sign), s.n[0]);
      if (h < row) kernel->data()[h + (line * row)] = s.kernel.data()[g] * s.scale();
    }
  }
  std::vector<FieldTrip> trips;
  for (int thread = 0; thread < threads; ++thread) {
    const auto box = std::make_shared<Buffer<Complex>>(cells);
    const auto grid = std::make_shared<Buffer<double>>(halved ? s.points : 0);
    trips.emplace_back([=, &s, fft = make({s.n, halved, 1, !halved})](int64_t band) {
      auto *const spectrum = reinterpret_cast<double *>(box->data());
      double *const rho = halved ? grid->data() : spectrum;
      double *const sums = s.output.data() + (band * s.reals);
      const bool twins = s.real && !halved;
      std::fill_n(sums, s.reals, 0);
      for (int64_t j = 0; j < s.count; j += twins ? 2 : 1) {
        const double *const phi = s.orbitals.data() + (j * s.reals);
        const auto single = halved ? real_density : complex_density;
        const auto density = twins ? twin_density : single;
        density(phi, s.input.data() + (band * s.reals), rho, s.points);
        fft.forward(rho, box->data());
        filter(kernel->data(), spectrum, cells);
        fft.backward(box->data(), rho);
        twins ? twin_terms(phi, rho, &s.weights[j], sums, s.points)
              : (halved ? real_terms : complex_terms)(phi, rho, s.weights[j], sums, s.points);
      }
    });
  }
  return [=] {
    parallel_for(threads, threads, [&](int64_t thread) {
      for (int64_t band = thread; band < bands; band += threads) trips[thread](band);
    });
  };
}

// Every contender must agree with ferry on the bands that it does.
void check_answers(Sets &s, const Contenders &contenders, int64_t peer_bands) {
  std::vector<double> first;
  for (const Contender &contender : contenders) {
    std::ranges::fill(s.output, 1);
    contender.run();
    if (first.empty()) first.assign(s.output.begin(), s.output.end());
    double error = 0;
    double size = 0;
    for (int64_t r = 0; r < (contender.name.starts_with("ferry") ? s.count : peer_bands) * s.reals;
         ++r) {
      error += std::norm(s.output.data()[r] - first[r]);
      size += std::norm(first[r]);
    }
    if (const double off = std::sqrt(error / size); std::isnan(off) || off > 1e-14)
      throw std::runtime_error(fmt::format("{} and ferry differ by {:.1e}", contender.name, off));
  }
}

// A peer's bands are independent and cost alike, so it does a few, and its time is scaled to all.
void race_pairs(std::vector<Row> &rows, const std::string &name, Sets &s, const Options &options,
                int threads) {
  const int64_t peer_bands = std::min<int64_t>(threads == 1 ? 2 : 2 * threads, s.count);
  Contenders contenders{{"ferry", [&] { s.exchange(false); }},
                        {"ferry with itself", [&] { s.exchange(true); }}};
  for (const bool halved : {false, true}) {
    if (!options.peers || (halved && !s.real)) continue;
    contenders.push_back({"FFTW", peer_loop(s, make_fftw<double>, halved, peer_bands, threads)});
#ifdef FERRY_BENCH_MKL
    contenders.push_back({"MKL", peer_loop(s, make_mkl<double>, halved, peer_bands, threads)});
#endif
  }
  check_answers(s, contenders, peer_bands);
  Seconds seconds = race(contenders, options.rounds);
  for (auto &[contender, time] : seconds) {
    if (!contender.starts_with("ferry"))
      time *= static_cast<double>(s.count) / static_cast<double>(peer_bands);
  }
  const double with_itself = seconds.extract("ferry with itself").mapped();
  add_row(rows, name, to_string(s.n), threads, seconds);
  seconds["ferry's two sets"] = std::exchange(seconds["ferry"], with_itself);
  add_row(rows, name + "-self", to_string(s.n), threads, seconds);
}

}  // namespace

std::vector<Row> time_pairs(const Options &options) {
  std::vector<Dims> grids{{36, 40, 108}};
  for (const int64_t n : {24, 32, 45, 60, 72, 100}) grids.push_back({n, n, n});
  std::ranges::sort(grids, {}, test::points);
  std::vector<Row> rows;
  for (const bool real : {false, true}) {
    const std::string name = real ? "real" : "complex";
    if (name.find(options.only) == std::string::npos) continue;
    for (const Dims &n : options.grids.empty() ? grids : options.grids) {
      if (test::points(n) > options.most_points) continue;
      Sets sets(n, real, usual_bands);
      for (const int threads : options.threads) {
        omp_set_num_threads(threads);
        race_pairs(rows, name, sets, options, threads);
      }
    }
  }
  return rows;
}

void measure_pair_growth(const Options &options) {
  const Dims n{32, 32, 32};
  const PwPlan waves(n, test::sphere(n, 0.25, 0), FERRY_PW_COMPLEX);
  omp_set_num_threads(options.threads.front());
  for (const int64_t bands : {usual_bands, 10 * usual_bands}) {
    Sets sets(n, false, bands);
    const auto measure = [&](const char *form, bool with_itself, ferry_pw_plan *list) {
      check(ferry_pool_trim());
      const double before = allocated_bytes();
      const Contender call{"ferry", [&] { sets.exchange(with_itself, list); }};
      const double seconds =
          bands == usual_bands ? race({call}, options.rounds).at("ferry") : time_once(call.run);
      fmt::print("{:>4} bands, {:<18}{:7.1f} us for each pair, {:7.2f} MiB of scratch\n", bands,
                 form, 1e6 * seconds / static_cast<double>(bands * bands),
                 (allocated_and_pooled_bytes() - before) / (1 << 20));
    };
    measure("grids", false, nullptr);
    measure("grids with itself", true, nullptr);
    measure("coefficients", false, waves.get());
  }
}

}  // namespace ferry::bench
