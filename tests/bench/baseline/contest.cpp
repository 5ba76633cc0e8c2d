#include "bench/baseline/contest.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <numbers>
#include <set>

namespace ferry::bench {
namespace {

Waves make_waves(int64_t length, int64_t bands) {
  Waves waves{.device = 0,
              .n = {length, length, length},
              .list = {},
              .bands = bands,
              .coefficients = {},
              .potential = {},
              .orbitals = 4,
              .pair_list = {},
              .kernel = {}};
  check(ferry_device_get(&waves.device));
  waves.list = test::sphere(waves.n, 0.25, 0);
  waves.coefficients = test::white_noise(bands * waves.list.size(), 1);
  for (const test::Complex &value : test::white_noise(test::points(waves.n), 2, true))
    waves.potential.push_back(value.real());
  waves.pair_list = test::sphere(waves.n, 0.5, -1);
  for (const test::Miller &g : waves.pair_list)
    waves.kernel.push_back(1.0 / (1 + (g[0] * g[0]) + (g[1] * g[1]) + (g[2] * g[2])));
  return waves;
}

// A plan reads the route and the tuning when it is made.
std::shared_ptr<PwPlan> plan_with(const Waves &waves, const test::GList &list,
                                  const Settings &settings) {
  for (const auto &[name, value] : settings) setenv(name.c_str(), value.c_str(), 1);
  auto plan = std::make_shared<PwPlan>(waves.n, list, FERRY_PW_COMPLEX);
  for (const auto &[name, value] : settings) unsetenv(name.c_str());
  return plan;
}

}  // namespace

Contest::Arrays::Arrays(const Waves &waves, ferry_memtype place)
    : input(waves.coefficients.size(), place),
      output(input.size(), place),
      potential(waves.potential.size(), place),
      density(potential.size(), place),
      kernel(waves.kernel.size(), place) {
  copy(waves.kernel, kernel);
  copy(waves.coefficients, input);
  copy(waves.potential, potential);
}

Contest::Contest(int64_t length, int64_t bands, MakeWaveRecipe *make)
    : waves_(make_waves(length, bands)),
      recipe_(make(waves_)),
      grids_(bands * test::points(waves_.n), FERRY_MEMORY_DEVICE) {}

void Contest::require_answer(const std::string &name, Job job, const test::Values &got) {
  if (!answers_.contains(job)) answers_[job] = recipe_->answer(job, FERRY_MEMORY_DEVICE);
  const double error = test::rms_error(got, answers_[job]) / test::rms(answers_[job]);
  if (error <= 1e-14) return;
  throw std::runtime_error(fmt::format("{} is off by {:.1e} on {}^3", name, error, waves_.n[0]));
}

Contender Contest::recipe(Job job, ferry_memtype place) {
  require_answer("the recipe", job, recipe_->answer(job, place));
  return {"recipe", [=, this] { recipe_->run(job, place); }};
}

Contender Contest::ferry(const std::string &name, const Settings &settings, Job job,
                         ferry_memtype place) {
  Arrays &arrays = arrays_.try_emplace(place, waves_, place).first->second;
  const auto run = [this, job, &arrays, plan = plan_with(waves_, waves_.list, settings),
                    pairs = job == Job::exchange ? plan_with(waves_, waves_.pair_list, settings)
                                                 : nullptr] {
    const int64_t bands = waves_.bands;
    const int64_t points = test::points(waves_.n);
    const double scale = 1 / static_cast<double>(points);
    if (job == Job::apply) {
      plan->apply({.count = bands,
                   .input = arrays.input,
                   .output = arrays.output,
                   .potential = arrays.potential},
                  scale);
    } else if (job == Job::density) {
      plan->add_density({.count = bands, .input = arrays.input, .density = arrays.density});
    } else if (job == Job::exchange) {
      const auto args = detail::describe<ferry_exchange_args>([&](ferry_exchange_args &to) {
        to.count = bands, to.input = arrays.input.data(), to.output = arrays.output.data();
        to.orbital_count = waves_.orbitals, to.orbitals = arrays.input.data(),
        to.kernel = arrays.kernel.data();
        to.input_distance = to.output_distance = to.orbital_distance = std::ssize(waves_.list);
        to.band_plan = to.orbital_plan = plan->get();
      });
      check(ferry_pw_exchange(pairs->get(), &args, scale, nullptr));
    } else {
      plan->backward_many(bands, arrays.input, std::ssize(waves_.list), grids_, points);
      plan->forward_many(bands, grids_, points, arrays.output, std::ssize(waves_.list), scale);
    }
  };
  std::vector<double> density(arrays.density.size());
  test::Values lists(arrays.output.size());
  copy(density, arrays.density);
  copy(lists, arrays.output);
  run();
  copy(arrays.density, density);
  copy(arrays.output, lists);
  require_answer(name, job,
                 job == Job::density ? test::Values(density.begin(), density.end()) : lists);
  return {name, run};
}

// The vendor's FFT counts one read and one write for each axis. Tables count nothing.
std::map<std::string, double> Contest::bytes_moved(Job job) const {
  std::set<int32_t> column_set;
  std::set<std::pair<int32_t, int32_t>> stick_set;
  for (const test::Miller &g : waves_.list) {
    column_set.insert(g[0]);
    stick_set.emplace(g[0], g[1]);
  }
  const double grid = 16.0 * test::points(waves_.n);
  const double list = 16.0 * waves_.list.size();
  const double sticks = 16.0 * stick_set.size() * waves_.n[2];
  const double columns = 16.0 * column_set.size() * waves_.n[1] * waves_.n[2];
  const double shared_real = grid / 2 / waves_.bands;

  const auto unfused = [&](double clearing, double transform) {
    if (job == Job::density) return clearing + transform + grid + (2 * shared_real);
    return clearing + (2 * transform) + (job == Job::apply ? 2.5 * grid : 0);
  };
  const double fused = list + (2 * sticks) + (2 * columns);
  const double own = job == Job::density ? fused + (2 * shared_real)
                                         : (2 * fused) + (job == Job::apply ? grid / 2 : 2 * grid);
  // A pair takes two products with the orbital, two transforms and the kernel. Its list fills pi /
  // 6 of the box, and its sticks pi / 4.
  const double pair_grids = job == Job::exchange ? grid * waves_.orbitals : 0;
  const double pair_list = std::numbers::pi / 6;
  return {{"recipe", unfused(grid, (2 * list) + (6 * grid)) + (21.5 * pair_grids)},
          {"vendor", unfused(grid + sticks, (2 * list) + (4 * sticks) + (4 * grid)) +
                         ((20 + (6.5 * pair_list)) * pair_grids)},
          {"own", own + ((9 + std::numbers::pi + (pair_list / 2)) * pair_grids)}};
}

}  // namespace ferry::bench
