// Out-of-place round trips of packed batches. FFTW's complex-to-real may destroy its input.
#include <fmt/format.h>
#include <omp.h>

#include "bench/contenders.hpp"
#include "bench/fftw.hpp"
#include "bench/sections.hpp"

namespace ferry::bench {
namespace {

constexpr int64_t batch_points = 1 << 17;

Seconds race_fft(int rank, const Dims &n, int count, bool real, int threads, int rounds) {
  const std::vector<int> dims(n.rend() - rank, n.rend());
  const auto size = static_cast<int>(test::points(n));
  const auto cells = static_cast<int>(real ? size / n[0] * ((n[0] / 2) + 1) : size);
  const size_t doubles = static_cast<size_t>(count) * size * (real ? 1 : 2);
  Buffer<double> signal(doubles);
  Buffer<double> result(doubles);
  Buffer<Complex> spectrum(static_cast<size_t>(count) * cells);
  fftw_complex *const box = for_fftw(spectrum.data());

  const FftwPlan forward = plan_fftw(threads, [&](unsigned flags) {
    return real ? fftw_plan_many_dft_r2c(rank, dims.data(), count, signal.data(), nullptr, 1, size,
                                         box, nullptr, 1, cells, flags)
                : fftw_plan_many_dft(rank, dims.data(), count, for_fftw(signal.data()), nullptr, 1,
                                     size, box, nullptr, 1, cells, FFTW_FORWARD, flags);
  });
  const FftwPlan backward = plan_fftw(threads, [&](unsigned flags) {
    return real ? fftw_plan_many_dft_c2r(rank, dims.data(), count, box, nullptr, 1, cells,
                                         result.data(), nullptr, 1, size, flags)
                : fftw_plan_many_dft(rank, dims.data(), count, box, nullptr, 1, cells,
                                     for_fftw(result.data()), nullptr, 1, size, FFTW_BACKWARD,
                                     flags);
  });
  const int32_t kind = real ? FERRY_FFT_REAL : FERRY_FFT_COMPLEX;
  const FftPlan plan(
      ferry_fft_desc{sizeof(ferry_fft_desc), rank, {n[0], n[1], n[2]}, {}, {}, kind, 0});
  Contenders contenders{
      {"ferry",
       [&] {
         check(ferry_fft_forward_many(plan.get(), count, signal.data(), size, box, cells, nullptr));
         check(
             ferry_fft_backward_many(plan.get(), count, box, cells, result.data(), size, nullptr));
       }},
      {"FFTW", [&] {
         fftw_execute(forward.get());
         fftw_execute(backward.get());
       }}};
#ifdef FERRY_BENCH_MKL
  if (rank == 3 && std::ranges::min(n) > 5) {
    const auto mkl = make_mkl<double>(
        {.n = n, .real = real, .threads = threads, .backward_apart = true, .count = count});
    contenders.push_back({"MKL", [&, mkl] {
                            mkl.forward(signal.data(), spectrum.data());
                            mkl.backward(spectrum.data(), result.data());
                          }});
  }
#endif

  const test::Values noise = test::white_noise(doubles, 1, true);
  std::ranges::transform(noise, signal.begin(), [](const Complex &x) { return x.real(); });
  for (const Contender &contender : contenders) {
    std::ranges::fill(result, 0);
    contender.run();
    if (test::rms_error(test::scaled({result.begin(), result.end()}, 1.0 / size), noise) > 1e-14) {
      throw std::runtime_error(fmt::format("{} is wrong on {}", contender.name, to_string(n)));
    }
  }
  return race(contenders, rounds);
}

}  // namespace

std::vector<Row> time_ffts(const Options &options) {
  std::vector<Row> rows;
  for (const int rank : {1, 3}) {
    for (const bool real : {false, true}) {
      const std::string name = fmt::format("fft-{}d-{}", rank, real ? "real" : "complex");
      if (name.find(options.only) == std::string::npos) continue;
      for (const int length : {36, 60, 64, 75, 100, 125, 128, 160, 200, 288, 1024}) {
        if (rank == 3 && (length > 200 || int64_t{length} * length * length > options.most_points))
          continue;
        for (const int threads : options.threads) {
          omp_set_num_threads(threads);
          const Dims n{length, rank > 1 ? length : 1, rank > 2 ? length : 1};
          const int count = std::max<int>(1, batch_points / test::points(n));
          add_row(rows, name, std::to_string(length), threads,
                  race_fft(rank, n, count, real, threads, options.rounds));
        }
      }
    }
  }
  return rows;
}

std::vector<Row> time_small_boxes(const Options &options) {
  std::vector<Dims> boxes{{12, 16, 20}, {20, 20, 36}, {32, 16, 64}, {23, 29, 37}, {34, 38, 46}};
  for (const int64_t n : {10, 12, 16, 20, 23, 24, 25, 29, 32, 36, 47, 48, 61, 64}) {
    boxes.push_back({n, n, n});
  }
  if (!options.grids.empty()) {
    boxes = {{15, 18, 10}, {24, 40, 30}, {54, 27, 21}, {19, 43, 26}};
    for (const int64_t n : {11, 14, 15, 18, 27, 28, 31, 35, 40, 41, 45, 51, 53, 60}) {
      boxes.push_back({n, n, n});
    }
  }
  std::ranges::sort(boxes, {}, test::points);
  std::vector<Row> rows;
  for (const bool real : {false, true}) {
    const std::string name = real ? "boxes-real" : "boxes-complex";
    if (name.find(options.only) == std::string::npos) continue;
    for (const Dims &n : boxes) {
      if (test::points(n) > options.most_points) continue;
      for (const int threads : options.threads) {
        omp_set_num_threads(threads);
        add_row(rows, name, to_string(n), threads,
                race_fft(3, n, 1, real, threads, options.rounds));
      }
    }
  }
  return rows;
}

std::vector<Row> time_odd_shapes(const Options &options) {
  const std::vector<Dims> lines{{4096, 1, 1},  {10007, 1, 1},  {30030, 1, 1},  {59049, 1, 1},
                                {65536, 1, 1}, {100000, 1, 1}, {131072, 1, 1}, {1 << 20, 1, 1}};
  const std::vector<Dims> thin{{65536, 1, 1}, {1, 65536, 1}, {1, 1, 65536}, {2, 32768, 1},
                               {32768, 2, 1}, {3, 3, 10000}, {10000, 3, 3}, {4, 4096, 4},
                               {1, 256, 256}, {256, 1, 256}, {2, 200, 200}, {200, 200, 2},
                               {5, 7, 2048}};
  std::vector<Row> rows;
  for (const int rank : {1, 3}) {
    for (const bool real : {false, true}) {
      const std::string name =
          fmt::format("{}-{}", rank == 1 ? "line" : "thin", real ? "real" : "complex");
      if (name.find(options.only) == std::string::npos) continue;
      for (const Dims &n : rank == 1 ? lines : thin) {
        if (test::points(n) > options.most_points) continue;
        for (const int threads : options.threads) {
          omp_set_num_threads(threads);
          add_row(rows, name, to_string(n), threads,
                  race_fft(rank, n, 1, real, threads, options.rounds));
        }
      }
    }
  }
  for (const std::string workload : {"box", "wave-complex-16"}) {
    if (workload.find(options.only) == std::string::npos) continue;
    Options on_thin = options;
    on_thin.only = workload;
    on_thin.grids = thin;
    std::ranges::move(time_plane_waves(on_thin), std::back_inserter(rows));
  }
  return rows;
}

}  // namespace ferry::bench
