// The cost model of docs/mpi.md, against counted bytes.
#include <algorithm>
#include <numbers>
#include <numeric>
#include <set>

#include "layers/mpi/plan/share.hpp"
#include "mpi/watch.hpp"
#include "mpi/world.hpp"

using namespace ferry::test;

namespace {

// Each rank's sticks. No two of this test's lists are each other's mirror, but for h = 0.
std::vector<int64_t> count_sticks(const Problem &p, int ranks) {
  std::set<std::array<int32_t, 3>> sticks;
  for (size_t g = 0; g < p.whole.size(); ++g) {
    const auto [h, k, l] = p.whole[g];
    sticks.insert({p.owners[g], h, p.real() && h == 0 ? std::abs(k) : k});
  }
  std::vector<int64_t> counts(ranks);
  for (const auto &stick : sticks) ++counts[stick[0]];
  return counts;
}

int64_t sum_of(const std::vector<int64_t> &values) {
  return std::accumulate(values.begin(), values.end(), int64_t{0});
}

}  // namespace

TEST_CASE("a rank sends and holds just the needed sticks", "[mpi]") {
  const Setting slabs = on_schedule("slabs");
  const Dims n{30, 30, 30};
  const Problem p = Problem::proposed(n, positive_half(sphere(n, 0.5, -1)), FERRY_PW_REAL_HALF);
  const std::vector<int64_t> sticks = count_sticks(p, world().size);
  const int64_t all = sum_of(sticks);
  const int64_t own = sticks[world().rank];
  const OwnedPlan plan = p.plan();
  std::vector<double> slab(p.slab_points());
  Values list(p.mine.size());

  watch = {};
  require_success(ferry_mpi_forward(plan.get(), slab.data(), list.data(), 1, nullptr));
  CHECK(watch.transposes == 1);
  CHECK(watch.bytes_sent == 16 * p.plane_count * (all - own));
  CHECK(watch.bytes_allocated == watch.bytes_sent + (16 * ((p.plane_count * all) + (n[2] * own))));
  CHECK(watch.bytes_allocated <= 1.05 * 48 * n[2] * all / world().size);

  watch = {};
  require_success(ferry_mpi_backward(plan.get(), list.data(), slab.data(), 1, nullptr));
  CHECK(watch.transposes == 1);
  CHECK(watch.bytes_sent == 16 * (n[2] - p.plane_count) * own);
}

TEST_CASE("by bands, a rank sends each list twice, and no grid within its node", "[mpi][several]") {
  const Setting bands = on_schedule("bands");
  const Dims n{30, 30, 30};
  Problem p = Problem::proposed(n, sphere(n, 0.25, 0), FERRY_PW_COMPLEX);
  p.flags = FERRY_ON_HOST;
  const OwnedPlan plan = p.plan();
  const int64_t ranks = world().size;
  const int64_t own = std::ssize(p.mine);
  const int64_t others = std::ssize(p.whole) - own;
  constexpr int64_t share = 3;
  Values lists(share * ranks * own);
  std::vector<double> grid(p.slab_points());
  const auto apply = ferry::detail::describe<ferry_apply_args>([&](ferry_apply_args &a) {
    a.count = share * ranks, a.input = a.output = lists.data(),
    a.input_distance = a.output_distance = own, a.potential = grid.data();
  });
  require_success(ferry_mpi_apply(plan.get(), &apply, 1, nullptr));
  watch = {};
  require_success(ferry_mpi_apply(plan.get(), &apply, 1, nullptr));
  CHECK(watch.bytes_sent == 16 * share * (((ranks - 1) * own) + others));
  CHECK(watch.messages_sent == 2 * (ranks - 1));
  CHECK(watch.agreements == 2);

  const auto density = ferry::detail::describe<ferry_density_args>([&](ferry_density_args &a) {
    a.count = share * ranks, a.input = lists.data(), a.input_distance = own,
    a.density = grid.data();
  });
  watch = {};
  require_success(ferry_mpi_add_density(plan.get(), &density, 1, nullptr));
  CHECK(watch.bytes_sent == 16 * share * (ranks - 1) * own);
  CHECK(watch.messages_sent == ranks - 1);
  CHECK(watch.agreements == 2);
}

// The first test ties bytes to shares. This one ties the shares of large jobs to the model.
TEST_CASE("the model holds for the shares of up to 4,096 ranks", "[.model]") {
  const Dims n{256, 256, 256};
  // Bytes depend on the sticks alone, so the sphere's middle plane stands for it.
  GList disc;
  for (int32_t h = -127; h <= 127; ++h) {
    for (int32_t k = -127; k <= 127; ++k) {
      if ((h * h) + (k * k) <= 127 * 127) disc.push_back({h, k, 0});
    }
  }
  Problem p{.n = n, .whole = positive_half(disc), .kind = FERRY_PW_REAL_HALF};
  p.owners.resize(p.whole.size());
  const double sticks_in_model = std::numbers::pi * 127 * 127 / 2;
  for (const int ranks : {4, 16, 64, 192, 256, 1024, 4096}) {
    const std::vector<double> weights(ranks, 1);
    ferry::mpi::share_vectors(p.whole_desc(), weights, p.owners.data());
    const std::vector<int64_t> planes = ferry::mpi::share_evenly(n[2], weights);
    const std::vector<int64_t> sticks = count_sticks(p, ranks);
    const int64_t all = sum_of(sticks);
    std::vector<int64_t> sent(ranks);
    for (int r = 0; r < ranks; ++r) sent[r] = 16 * planes[r] * (all - sticks[r]);
    const double model = 16 * std::ceil(256.0 / ranks) * sticks_in_model * (1 - (1.0 / ranks));
    const int64_t most = std::ranges::max(sent);
    WARN(ranks << " ranks: " << all << " sticks, at most " << most << " bytes, model " << model);
    CHECK(sum_of(planes) == n[2]);
    CHECK(std::ranges::max(sticks) - std::ranges::min(sticks) <= 1);
    CHECK(std::abs((static_cast<double>(most) / model) - 1) < 0.005);
  }
}
