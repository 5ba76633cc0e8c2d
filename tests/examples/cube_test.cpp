// hartree on a density with a known answer, saved in many ways.
#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <numbers>
#include <regex>
#include <sstream>

#include "support/catch.hpp"
#include "support/process.hpp"

using namespace ferry::test;
using std::numbers::pi;

namespace {

// rho = 0.3 + cos(G.r) with Miller indices (1, -2, 1), in the cell with edges (2, 0, 0), (1, 5, 0)
// and (1.5, 3, 3). Then G = 2 pi (1/2, -1/2, 7/12), V = 4 pi cos(G.r) / |G|^2 and
// E = pi volume / |G|^2.
constexpr int points = 4 * 5 * 6;
constexpr double g_squared = 4 * pi * pi * (0.25 + 0.25 + (49.0 / 144));
constexpr double energy = pi * 30 / g_squared;
constexpr int header_lines = 7;
const std::string header =
    "title\nanother title\n1 0.0 0.0 0.0\n4 0.5 0.0 0.0\n5 0.2 1.0 0.0\n6 0.25 0.5 0.5\n8 0.0 0.1 "
    "0.2 0.3\n";

double wave(int at) {
  const std::array<int, 3> r{at / 30, at / 6 % 5, at % 6};
  return std::cos(2 * pi * ((r[0] / 4.0) - (2 * r[1] / 5.0) + (r[2] / 6.0)));
}

std::string cube(int per_line = 6, double scale = 1) {
  std::string text = header;
  for (int at = 0; at < points; ++at) {
    text += fmt::format(" {:.12E}", scale * (0.3 + wave(at)));
    if ((at + 1) % per_line == 0 || at + 1 == points) text += '\n';
  }
  return text;
}

std::string replaced(const std::string &text, const std::string &pattern, const std::string &with) {
  return std::regex_replace(text, std::regex(pattern), with);
}

// Puts `word` first on the third line of values.
std::string with_value(const std::string &word) {
  return replaced(cube(), "^((?:.*\n){9}) \\S+", "$1 " + word);
}

Outcome hartree(const std::string &text) {
  const TemporaryFolder folder;
  return run({built("examples/hartree"), folder.write("density.cube", text)});
}

double energy_of(const std::string &text) {
  return number_after(hartree(text), "Hartree energy: ");
}

void require_failure(const Outcome &outcome, std::initializer_list<std::string> words) {
  require_words(outcome.output, words);
  REQUIRE(outcome.status == 1);
}

void require_rejected(const std::string &text, std::initializer_list<std::string> words) {
  const Outcome outcome = hartree(text);
  require_failure(outcome, words);
  REQUIRE(outcome.output.find("Hartree energy") == std::string::npos);
}

}  // namespace

TEST_CASE("a plane wave in a triclinic cell has its exact energy and potential", "[cube]") {
  const TemporaryFolder folder;
  const std::string output = folder.path() / "potential.cube";
  const Outcome outcome =
      run({built("examples/hartree"), folder.write("a b.cube", cube()), "--potential", output});
  CHECK(std::abs(number_after(outcome, "Hartree energy: ") - energy) < 1e-10);
  CHECK(std::abs(number_after(outcome, "Electrons: ") - (0.3 * 30)) < 1e-5);

  std::istringstream file(read_file(output));
  std::string line;
  for (int i = 0; i < header_lines; ++i) std::getline(file, line);
  CHECK(line == "8 0.0 0.1 0.2 0.3");
  int at = 0;
  for (double value = 0; file >> value; ++at)
    CHECK(std::abs(value - (4 * pi * wave(at) / g_squared)) < 1e-10);
  CHECK(at == points);
}

TEST_CASE("the way a cube file is saved does not matter", "[cube]") {
  const std::string plain = cube();
  const std::map<std::string, std::string> variants{
      {"CRLF", replaced(plain, "\n", "\r\n")},
      {"tabs", replaced(plain, " ", "\t")},
      {"one value per line", cube(1)},
      {"seven values per line", cube(7)},
      {"all values on one line", cube(points)},
      {"lower-case exponents", replaced(plain, "E", "e")},
      {"Fortran's D exponents", replaced(plain, "E", "D")},
      {"three-digit exponents with no E", replaced(plain, "E([-+])", "$010")},
      {"no blank before a minus sign", replaced(plain, " -", "-")},
      {"plus signs", replaced(plain, " (\\d\\.\\d{12})", " +$1")},
      {"blank titles", replaced(plain, ".*title", "")},
      {"a byte-order mark", "\xEF\xBB\xBF" + plain},
      {"blank lines and trailing blanks", replaced(plain, "(\\d)\n", "$1  \n\n")},
      {"no final newline", plain.substr(0, plain.size() - 1)},
      {"one value per point, stated", replaced(plain, "1 0.0 0.0 0.0", "1 0.0 0.0 0.0 1")},
      {"no atoms", replaced(replaced(plain, "\n1 0.0", "\n0 0.0"), "8 0.0 0.1 0.2 0.3\n", "")},
      {"a left-handed cell", replaced(plain, "0.5 0.5\n", "0.5 -0.5\n")}};
  for (const auto &[name, text] : variants) {
    CAPTURE(name);
    CHECK(std::abs(energy_of(text) - energy) < 1e-10);
  }
  const double in_angstrom = energy_of(replaced(plain, "\n([456]) ", "\n-$1 "));
  CHECK(std::abs((in_angstrom * std::pow(0.529177210903, 5)) - energy) < 1e-10);
  CHECK(std::abs((energy_of(cube(6, 1e-8)) * 1e16) - energy) < 1e-10);
}

TEST_CASE("a bad cube file gets a message that names the line", "[cube]") {
  const std::string plain = cube();
  for (const char *word :
       {"NaN", "-nan", "Infinity", "1.0E+999", "1.79769313486E308", "*************", "0,25"}) {
    require_rejected(with_value(word), {"density.cube, line 10: ", word});
  }
  require_rejected(replaced(plain, "\n1 0.0", "\n-1 0.0"), {"line 3: ", "orbitals"});
  require_rejected(replaced(plain, "1 0.0 0.0 0.0", "1 0.0 0.0 0.0 4"),
                   {"line 3: ", "4 values per point"});
  require_rejected(plain + plain.substr(header.size()), {"line 28: ", "one value per point"});
  require_rejected(replaced(plain, "\n5 ", "\n0 "), {"line 5: ", "point count is 0"});
  require_rejected(replaced(plain, "\n5 ", "\n-5 "), {"line 5: ", "angstrom"});
  require_rejected(replaced(plain, "\n5 ", "\n5.5 "), {"line 5: ", "5.5"});
  require_rejected(replaced(plain, "\n1 0.0", "\n2 0.0"), {"line 8: ", "an atom"});
  require_rejected(replaced(plain, "\n([456]) ", "\n$0100000000 "), {"line 27: ", "after 120 of"});
  require_rejected(replaced(plain, "0.5 0.5\n", "0.5 0.0\n"), {"no volume"});
  require_rejected(replaced(plain, "0.5 0.5\n", "0.5 1E308\n"), {"line 6: ", "1E308"});
  require_rejected(with_value("1E300"), {"overflows"});
  require_rejected(replaced(plain, "\n", "\r"), {"line 1: ", "carriage return"});
  require_rejected("", {"line 1: ", "truncated"});
}

TEST_CASE("a cube file that is cut anywhere is refused", "[cube]") {
  const std::string plain = cube();
  for (size_t lost = 2; lost < plain.size(); lost += lost < 24 ? 1 : 97) {
    CAPTURE(lost);
    require_rejected(plain.substr(0, plain.size() - lost), {"density.cube, line "});
  }
  const std::string uneven = with_value("0.3");
  require_rejected(uneven.substr(0, uneven.size() - 5), {"line 27: ", "end the line"});
  require_rejected(plain.substr(0, header.size() + 200), {"line 9: ", "truncated"});
}

TEST_CASE("bad arguments lose nothing", "[cube]") {
  const TemporaryFolder folder;
  const std::string program = built("examples/hartree");
  const std::string density = folder.write("density.cube", cube());
  require_failure(run({program, "missing.cube"}), {"missing.cube", "No such file"});
  require_failure(run({program, folder.path()}), {"Is a directory"});
  require_failure(run({program, density, density}), {"unexpected argument", "usage"});
  require_failure(run({program, "--potential"}), {"needs a file name"});
  require_failure(run({program, density, "--potential", density}), {"would overwrite"});
  require_failure(run({program, density, "--potential=/dev/full"}), {"cannot write /dev/full"});
  CHECK(read_file(density) == cube());
}
