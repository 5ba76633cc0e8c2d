// The Hartree energy and potential of a density in a Gaussian cube file.
#include <fmt/format.h>

#include <cstdio>
#include <ferry/ferry.hpp>
#include <filesystem>
#include <numeric>
#include <optional>
#include <span>
#include <string>

#include "poisson/coulomb.hpp"

namespace {

constexpr const char *usage =
    "usage: hartree [density.cube] [--potential out.cube]\n"
    "With no density, it takes the bundled one of silicon.";

struct Arguments {
  std::optional<std::string> density;
  std::optional<std::string> potential;
  bool help = false;
};

Arguments parse(std::span<char *> words) {
  constexpr std::string_view joined = "--potential=";
  Arguments arguments;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string word = words[i];
    if (word == "--help" || word == "-h") {
      arguments.help = true;
    } else if (word.starts_with(joined)) {
      arguments.potential = word.substr(joined.size());
    } else if (word == "--potential") {
      if (++i == words.size())
        throw std::runtime_error(fmt::format("--potential needs a file name.\n{}", usage));
      arguments.potential = words[i];
    } else if (word.starts_with('-') || arguments.density) {
      throw std::runtime_error(fmt::format("unexpected argument {:?}.\n{}", word, usage));
    } else {
      arguments.density = word;
    }
  }
  return arguments;
}

void run(const Arguments &arguments) {
  const std::string density = arguments.density.value_or(BUNDLED_DENSITY);
  std::error_code missing;
  if (arguments.potential && std::filesystem::equivalent(density, *arguments.potential, missing)) {
    throw std::runtime_error(
        fmt::format("the potential would overwrite the density {}. Name another file.", density));
  }
  fmt::print("Backend: {}\n", ferry::backend_name());
  Cube cube = read_cube(density);
  fmt::print("Grid: {} x {} x {}\n", cube.n[0], cube.n[1], cube.n[2]);
  const Coulomb coulomb(cube);
  const double sum = std::reduce(cube.values.begin(), cube.values.end());
  fmt::print("Electrons: {:.6g}\n", sum * coulomb.volume() / coulomb.points());
  const std::vector<ferry::Miller> miller = coulomb.whole_box();
  const ferry::PwPlan plan(coulomb.n(), miller, FERRY_PW_REAL);
  std::vector<ferry::Complex> coefficients(miller.size());
  plan.forward(cube.values, coefficients, 1 / coulomb.points());
  print_energy(coulomb.apply(miller, coefficients));
  if (!arguments.potential) return;
  plan.backward(coefficients, cube.values);
  write_cube(*arguments.potential, cube, "Hartree potential (Ha)");
}

}  // namespace

int main(int argc, char **argv) {
  try {
    const Arguments arguments = parse(std::span(argv, argc).subspan(1));
    if (arguments.help) {
      std::puts(usage);
    } else {
      run(arguments);
    }
    return 0;
  } catch (const std::exception &error) {
    std::fflush(stdout);
    std::fprintf(stderr, "hartree: %s\n", error.what());
    return 1;
  }
}
