// The transcripts that ferry gives, beside those of the real SpFFT.
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <sstream>

#include "support/catch.hpp"

using namespace ferry::test;

namespace {

struct Line {
  std::string label;
  std::vector<double> numbers;
};
using Transcript = std::vector<Line>;

// This process has the settings that keep MPI on one machine.
Environment inherited() {
  Environment all;
  for (char **entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    all[text.substr(0, text.find('='))] = text.substr(text.find('=') + 1);
  }
  return all;
}

// With no ranks, the program never starts MPI.
Transcript transcript(const std::vector<std::string> &program, int ranks,
                      const std::string &backend, const std::string &mode = "mpi") {
  const TemporaryFolder folder;
  std::vector<std::string> command;
  if (ranks > 0) command = {FERRY_MPIEXEC, "-n", std::to_string(ranks)};
  command.insert(command.end(), program.begin(), program.end());
  command.insert(command.end(), {ranks > 0 ? mode : "serial", folder.path() / "rank"});
  Environment settings = inherited();
  settings["FERRY_BACKEND"] = backend;
  require_clean(run(command, on_backend(backend, settings)));
  Transcript lines;
  for (int rank = 0; rank < std::max(ranks, 1); ++rank) {
    std::istringstream text(read_file(folder.path() / ("rank" + std::to_string(rank))));
    for (std::string line; std::getline(text, line);) {
      std::istringstream numbers(line.substr(line.rfind(':') + 1));
      lines.push_back({line.substr(0, line.rfind(':')),
                       {std::istream_iterator<double>(numbers), std::istream_iterator<double>()}});
    }
  }
  return lines;
}

// The inputs are up to 1 in size, which sets the scale where a result is small by chance.
void require_alike(const Transcript &got, const Transcript &expected, double tolerance) {
  REQUIRE(got.size() == expected.size());
  for (size_t at = 0; at < got.size(); ++at) {
    INFO(expected[at].label);
    REQUIRE(got[at].label == expected[at].label);
    REQUIRE(got[at].numbers.size() == expected[at].numbers.size());
    double size = 1;
    double error = 0;
    for (size_t i = 0; i < got[at].numbers.size(); ++i) {
      size = std::max(size, std::abs(expected[at].numbers[i]));
      error = std::max(error, std::abs(got[at].numbers[i] - expected[at].numbers[i]));
    }
    REQUIRE(error <= tolerance * size);
  }
}

std::vector<std::string> preloaded() {
  return {"env", "LD_PRELOAD=" + built("core/layers/spfft/libferry_spfft.so").string(),
          built("tests/spfft/transcript")};
}

std::string symbols_of(const std::string &library) {
  return "\n" + require_clean(run({"nm", "-D", "--defined-only", library}, inherited())).output;
}

}  // namespace

TEST_CASE("the drop-in answers as SpFFT does", "[spfft]") {
  const int ranks = GENERATE(0, 1, 2, 3);
  const Transcript expected = transcript({built("tests/spfft/transcript")}, ranks, "host");
  REQUIRE(expected.size() > 500);
  for (const std::string &backend : backends_without_hardware()) {
    if (backend != "host" && ranks % 2 == 1) continue;
    INFO(ranks << " ranks on " << backend);
    require_alike(transcript(preloaded(), ranks, backend), expected, 1e-14);
  }
}

TEST_CASE("one rank's bad input is thrown on every rank", "[spfft]") {
  const Transcript lines = transcript(preloaded(), 3, "host", "lone-errors");
  REQUIRE(lines.size() == 9);
  for (size_t at = 0; at < lines.size(); at += 3) {
    require_words(lines[at].label, {"(0, 99, 0)", "on rank 2"});
    REQUIRE(lines[at].numbers.at(0) == 7);  // SPFFT_INVALID_INDICES_ERROR
    require_words(lines[at + 1].label, {"maxNumLocalZColumns is -7", "on rank 2"});
    REQUIRE(lines[at + 1].numbers.at(0) == 5);  // SPFFT_INVALID_PARAMETER_ERROR
    require_words(lines[at + 2].label, {"is accepted"});
  }
}

TEST_CASE("a preloaded program stops with ferry's message for a wrong backend", "[spfft]") {
  const TemporaryFolder folder;
  std::vector<std::string> command = preloaded();
  command.insert(command.end(), {"serial", folder.path() / "rank"});
  const Outcome outcome = run(command, on_backend("cdua"));
  REQUIRE(outcome.status != 0);
  require_words(outcome.output, {"FERRY_BACKEND=cdua", "host"});
}

TEST_CASE("no function is left for the real SpFFT to serve", "[spfft]") {
  const std::string ours = symbols_of(built("core/layers/spfft/libferry_spfft.so"));
  std::istringstream theirs(symbols_of(FERRY_REAL_SPFFT));
  int functions = 0;
  for (std::string address, type, name; theirs >> address >> type >> name;) {
    if (type != "T") continue;
    INFO(name);
    const bool is_defined = ours.find(" T " + name + "\n") != std::string::npos;
    CHECK(is_defined);
    ++functions;
  }
  REQUIRE(functions > 80);
}
