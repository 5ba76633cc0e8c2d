// Each example runs with no plugin in reach, and its result is checked.
#include <cmath>

#include "support/catch.hpp"
#include "support/process.hpp"
#include "support/skip.hpp"

using namespace ferry::test;

TEST_CASE("hartree gives CP2K's energy for the bundled density", "[examples]") {
  const Outcome outcome = run({built("examples/hartree")}, {}, "/");
  require_words(outcome.output, {"Backend: host\n", "Grid: 36 x 36 x 36\n", " Ha\n"});
  const double energy = number_after(outcome, "Hartree energy: ");
  CHECK(std::abs((energy / 10.305526058) - 1) < 2e-5);
  // The file holds the total charge of a neutral cell.
  CHECK(std::abs(number_after(outcome, "Electrons: ")) < 1e-4);
  for (const std::string &backend : backends_without_hardware()) {
    const Outcome there = run({built("examples/hartree")}, on_backend(backend));
    require_words(there.output, {"Backend: " + backend});
    CHECK(std::abs(number_after(there, "Hartree energy: ") - energy) < 2e-10);
  }
}

TEST_CASE("overlap filters every field", "[examples]") {
  CHECK(number_after(run({built("examples/overlap")}), "Wrong values: ") == 0);
  for (const std::string &backend : backends_without_hardware()) {
    CHECK(number_after(run({built("examples/overlap")}, on_backend(backend)), "Wrong values: ") ==
          0);
  }
}

TEST_CASE("hartree prints ferry's message when no backend starts", "[examples]") {
  const Outcome outcome = run({built("examples/hartree")}, {{"FERRY_BACKEND", "cuda"}});
  CHECK(outcome.status == 1);
  require_words(outcome.output, {"FERRY_BACKEND=cuda: ", "Usable here: host"});
}

TEST_CASE("madelung gives rock salt's constant", "[examples]") {
  const double constant = number_after(run({built("examples/madelung")}), "Madelung constant: ");
  CHECK(std::abs(constant - 1.747564594633) < 1e-10);
}

TEST_CASE("exchange gives a Gaussian's exchange energy", "[examples]") {
  for (const std::string &backend : backends_without_hardware()) {
    const Outcome outcome = run({built("examples/exchange")}, on_backend(backend));
    CHECK(std::abs(number_after(outcome, "Exchange energy: ") + 0.7978845608) < 2e-10);
  }
}

TEST_CASE("kinetic gives the oscillator's energies", "[.fortran]") {
  if (!exists(built("examples/kinetic"))) skip_test("Fortran is not part of this build");
  const Outcome outcome = run({built("examples/kinetic")});
  for (const int band : {1, 2, 3}) {
    const double energy = number_after(outcome, "band " + std::to_string(band) + ": ");
    CHECK(std::abs(energy - (0.25 + (0.5 * band))) < 1e-9);
    const double total = number_after(outcome, "state " + std::to_string(band) + ": ");
    CHECK(std::abs(total - (0.5 + band)) < 1e-9);
  }
}

TEST_CASE("derivative differentiates a sine", "[examples]") {
  CHECK(std::abs(number_after(run({built("examples/derivative")}), "origin: ") - 2) < 1e-11);
}
