// The distributed operators, with one thread on each rank. A time is the slowest rank's.
#include <fmt/format.h>
#include <omp.h>

#include <ferry/mpi.hpp>
#include <spfft/spfft.hpp>

#include "bench/mpi/costs.hpp"
#include "bench/mpi/slab.hpp"
#include "bench/sections.hpp"

namespace ferry::bench {
namespace {

// Waves on this rank's share. The potential is 2.
class Waves {
 public:
  Waves(const Workload &workload, const Dims &n)
      : whole_(workload.list(n)),
        s_(propose({workload.name, workload.kind, 1, workload.list, {}}, n, whole_)),
        bands_(workload.batch),
        plan_(n, {s_.first_plane, s_.planes}, s_.list, workload.kind, MPI_COMM_WORLD),
        serial_(n, whole_, workload.kind),
        input_(bands_ * whole_.size()),
        output_(input_.size()),
        potential_(test::points(n)),
        density_(test::points(n)),
        spfft_(1, MPI_COMM_WORLD, SPFFT_EXCH_COMPACT_BUFFERED, SPFFT_PU_HOST, SPFFT_TRANS_C2C, n[0],
               n[1], n[2], s_.planes, s_.count(), SPFFT_INDEX_TRIPLETS,
               detail::flatten<3>(s_.list)) {
    std::ranges::copy(test::white_noise(input_.size(), 1), input_.begin());
    std::ranges::fill(potential_, 2);
    std::ranges::fill(density_, 0);
    std::ranges::fill(s_.grids, 0);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  }

  // In a mixed job the yardstick is rank 0 with all the bands.
  Seconds race_apply(const Options &options, bool is_mixed) {
    const auto apply = [&](const auto &plan, int64_t count) {
      plan.apply({.count = count, .input = input_, .output = output_, .potential = potential_},
                 s_.scale());
    };
    Contenders contenders{{"ferry", [&] { apply(plan_, bands_); }},
                          on_slabs([&] { apply(plan_, bands_); }),
                          {"SpFFT", [&] { with_spfft(true); }}};
    if (is_mixed) contenders.resize(1);
    for (const Contender &contender : contenders) {
      std::ranges::fill(output_, 0);
      contender.run();
      const test::Values expected =
          test::scaled({input_.begin(), input_.begin() + (bands_ * s_.count())}, 2);
      require_close(contender.name, {output_.begin(), output_.begin() + std::ssize(expected)},
                    expected);
    }
    for (int call = 0; is_mixed && call < 16; ++call) contenders[0].run();
    const int64_t on_first_rank = rank_ == 0 ? bands_ : 0;
    contenders.push_back(
        {"no messages", [&] { apply(serial_, is_mixed ? on_first_rank : own_bands(bands_)); }});
    return race(contenders, options.rounds);
  }

  Seconds race_density(const Options &options) {
    const auto add = [&](const auto &plan, int64_t count) {
      plan.add_density({.count = count, .input = input_, .density = density_});
    };
    Contenders contenders{{"SpFFT", [&] { with_spfft(false); }},
                          {"ferry", [&] { add(plan_, bands_); }},
                          on_slabs([&] { add(plan_, bands_); })};
    test::Values expected;
    for (const Contender &contender : contenders) {
      std::ranges::fill(density_, 0);
      contender.run();
      const test::Values got(density_.begin(), density_.begin() + slab_points());
      if (expected.empty()) expected = got;
      require_close(contender.name, got, expected);
    }
    contenders.push_back({"no messages", [&] { add(serial_, own_bands(bands_)); }});
    return race(contenders, options.rounds);
  }

 private:
  [[nodiscard]] int64_t slab_points() const { return s_.n[0] * s_.n[1] * s_.planes; }

  void with_spfft(bool applies) {
    auto *const psi = reinterpret_cast<Complex *>(spfft_.space_domain_data(SPFFT_PU_HOST));
    const double *const potential = potential_.data();
    double *const density = density_.data();
    const int64_t points = slab_points();
    for (int64_t band = 0; band < bands_; ++band) {
      spfft_.backward(reinterpret_cast<const double *>(input_.data() + (band * s_.count())),
                      SPFFT_PU_HOST);
      if (applies) {
        for (int64_t r = 0; r < points; ++r) psi[r] *= potential[r];
        spfft_.forward(SPFFT_PU_HOST,
                       reinterpret_cast<double *>(output_.data() + (band * s_.count())),
                       SPFFT_FULL_SCALING);
      } else {
        for (int64_t r = 0; r < points; ++r)
          density[r] += (psi[r].real() * psi[r].real()) + (psi[r].imag() * psi[r].imag());
      }
    }
  }

  GList whole_;
  Slab s_;
  int64_t bands_;
  MpiPlan plan_;
  PwPlan serial_;
  Buffer<Complex> input_;
  Buffer<Complex> output_;
  Buffer<double> potential_;
  Buffer<double> density_;
  spfft::Transform spfft_;
  int rank_ = 0;
};

}  // namespace

void time_mpi_operators(const Options &given) {
  omp_set_num_threads(1);
  const bool is_mixed = combine_times(device_api() != "host" ? 1 : 0) != 0;
  fmt::print("Times over that of {}.\n",
             is_mixed ? "rank 0 alone" : "the serial operator on each rank's share of the bands");
  Costs costs;
  Options options = given;
  if (options.only.empty()) options.only = "wave-complex";
  for_each_case(options, [&](const Workload &workload, const Dims &n) {
    if (workload.kind != FERRY_PW_COMPLEX || (is_mixed && workload.batch == 1)) return;
    Waves waves(workload, n);
    costs.add(fmt::format("apply-{}", workload.batch), n, waves.race_apply(options, is_mixed));
    if (!is_mixed)
      costs.add(fmt::format("density-{}", workload.batch), n, waves.race_density(options));
  });
  costs.print_means();
  MPI_Finalize();
}

}  // namespace ferry::bench
