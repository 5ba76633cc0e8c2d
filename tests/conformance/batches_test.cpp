// What a band's result may not depend on, in batches that fill the lanes of a small grid.
#include <ferry/ferry.hpp>

#include "support/catch.hpp"
#include "support/pw_oracle.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

using namespace ferry::test;

namespace {

struct Batch {
  Dims n{20, 18, 24};
  GList list = sphere(n, 0.25, 0);
  int64_t size = std::ssize(list);
  int64_t bands = 31;
  ferry::PwPlan plan{n, list, FERRY_PW_COMPLEX};
  Values input = white_noise(bands * size, 1);

  [[nodiscard]] std::vector<double> density() const {
    std::vector<double> sums(points(n));
    plan.add_density({.count = bands, .input = input, .density = sums});
    return sums;
  }

  [[nodiscard]] Values applied(const std::vector<double> &potential) const {
    Values output(input.size());
    plan.apply({.count = bands, .input = input, .output = output, .potential = potential});
    return output;
  }
};

}  // namespace

TEST_CASE("a band's result depends on neither its place nor its neighbours", "[operators]") {
  Batch batch;
  const std::vector<double> potential = batch.density();
  const Values first = batch.applied(potential);
  const Values band(batch.input.begin(), batch.input.begin() + batch.size);
  for (const int64_t place : {1, 6, 17, 30}) {
    std::ranges::fill(batch.input, Complex{NAN, INFINITY});
    std::ranges::copy(band, batch.input.begin() + (place * batch.size));
    const Values output = batch.applied(potential);
    CHECK(std::equal(first.begin(), first.begin() + batch.size,
                     output.begin() + (place * batch.size)));
  }
}

#ifdef _OPENMP
TEST_CASE("a batch on a small grid repeats bit for bit on any number of threads", "[operators]") {
  const Batch batch;
  const int usual = omp_get_max_threads();
  omp_set_num_threads(1);
  const std::vector<double> density = batch.density();
  const Values applied = batch.applied(density);
  for (const int threads : {3, 5, 11}) {
    omp_set_num_threads(threads);
    CHECK((batch.density() == density));
    CHECK((batch.applied(density) == applied));
  }
  omp_set_num_threads(usual);
}
#endif
