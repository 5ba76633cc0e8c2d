// One batch of complex waves, made ready for ferry and for the plain recipe.
#pragma once

#include <ferry/ferry.hpp>
#include <map>
#include <memory>

#include "bench/baseline/waves.hpp"
#include "bench/timing.hpp"

namespace ferry::bench {

using Settings = std::map<std::string, std::string>;

class Contest {
 public:
  Contest(int64_t length, int64_t bands, MakeWaveRecipe *make);

  // Each throws unless the contender's answer is that of the recipe on the device.
  Contender recipe(Job job, ferry_memtype place);
  Contender ferry(const std::string &name, const Settings &settings, Job job, ferry_memtype place);

  // Bytes of device memory read and written for one band, by count, for "recipe", "vendor" and
  // "own".
  [[nodiscard]] std::map<std::string, double> bytes_moved(Job job) const;

 private:
  struct Arrays {
    Arrays(const Waves &waves, ferry_memtype place);

    Buffer<test::Complex> input;
    Buffer<test::Complex> output;
    Buffer<double> potential;
    Buffer<double> density;
    Buffer<double> kernel;
  };

  void require_answer(const std::string &name, Job job, const test::Values &got);

  Waves waves_;
  std::unique_ptr<WaveRecipe> recipe_;
  Buffer<test::Complex> grids_;
  std::map<ferry_memtype, Arrays> arrays_;
  std::map<Job, test::Values> answers_;
};

}  // namespace ferry::bench
