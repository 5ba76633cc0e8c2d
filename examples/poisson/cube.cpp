#include "cube.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <stdexcept>

#include "number_reader.hpp"

namespace {

constexpr double bohr_per_angstrom = 1 / 0.529177210903;

// The next line that is not blank. It starts with a whole number.
std::vector<double> header_line(NumberReader &reader, Cube &cube, size_t least, size_t most,
                                const char *what) {
  std::vector<double> numbers;
  while (numbers.empty()) {
    if (!reader.next_line()) {
      reader.fail(fmt::format(
          "the file ends before {}, so it is truncated. Copy or write it again.", what));
    }
    numbers = reader.numbers();
  }
  if (numbers.size() < least || numbers.size() > most || numbers[0] != std::trunc(numbers[0]) ||
      std::abs(numbers[0]) > 1e9) {
    reader.fail(fmt::format("expected {}, but found {:?}. Check the header.", what,
                            reader.line().substr(0, 80)));
  }
  cube.header += reader.line() + '\n';
  return numbers;
}

void read_header(NumberReader &reader, Cube &cube) {
  for (int title = 0; title < 2; ++title) reader.next_line();
  const std::vector<double> first =
      header_line(reader, cube, 4, 5, "the atom count and the origin");
  if (first[0] < 0) {
    reader.fail(fmt::format("the atom count is {}, which marks a file of orbitals. Give a density.",
                            first[0]));
  }
  if (first.size() == 5 && first[4] != 1) {
    reader.fail(
        fmt::format("the file has {} values per point. Give a density, with one.", first[4]));
  }
  // Negative point counts mean that lengths are in angstrom.
  bool in_angstrom = false;
  for (size_t axis = 0; axis < 3; ++axis) {
    const std::vector<double> line =
        header_line(reader, cube, 4, 4, "a point count and a step vector");
    if (axis == 0) in_angstrom = line[0] < 0;
    if (line[0] == 0 || (line[0] < 0) != in_angstrom) {
      reader.fail(fmt::format(
          "the point count is {}. Make all three positive for bohr, or all negative for angstrom.",
          line[0]));
    }
    cube.n[axis] = static_cast<int64_t>(std::abs(line[0]));
    for (size_t i = 0; i < 3; ++i)
      cube.steps[axis][i] = line[i + 1] * (in_angstrom ? bohr_per_angstrom : 1);
  }
  for (auto atoms = static_cast<int64_t>(first[0]); atoms > 0; --atoms) {
    header_line(reader, cube, 4, 5, "an atom's number, charge and position");
  }
}

}  // namespace

// Memory grows with what the file holds, not with what its header promises.
Cube read_cube(const std::string &path) {
  NumberReader reader(path);
  Cube cube;
  read_header(reader, cube);
  reader.forget_widths();
  const double points = static_cast<double>(cube.n[0] * cube.n[1]) * static_cast<double>(cube.n[2]);
  const auto values_read = [&] { return static_cast<double>(cube.values.size()); };
  while (reader.next_line()) {
    for (const double value : reader.numbers()) cube.values.push_back(value);
    if (values_read() > points) {
      reader.fail(
          fmt::format("there are more values than the grid's {:.0f} points. Give a density, with "
                      "one value per point.",
                      points));
    }
  }
  if (values_read() < points) {
    reader.fail(fmt::format(
        "the file ends after {} of {:.0f} values, so it is truncated. Copy or write it again.",
        cube.values.size(), points));
  }
  if (reader.last_number_may_be_cut()) {
    reader.fail(
        "the last value is shorter than others and its line has no end, so the file may be "
        "truncated. If it is whole, end the line.");
  }
  return cube;
}

void write_cube(const std::string &path, const Cube &cube, const std::string &title) {
  std::ofstream file(path);
  file << "ferry\n" << title << '\n' << cube.header;
  for (int64_t at = 0; at < std::ssize(cube.values); ++at) {
    const int64_t column = (at % cube.n[2]) + 1;
    file << fmt::format(" {: .10E}", cube.values[at]);
    if (column % 6 == 0 || column == cube.n[2]) file << '\n';
  }
  file.close();
  if (!file)
    throw std::runtime_error(fmt::format("cannot write {}: {}", path, std::strerror(errno)));
}
