// OpenCL, OpenACC and the example plugin, as a user meets them.
#include <algorithm>
#include <cmath>

#include "support/catch.hpp"
#include "support/skip.hpp"

using namespace ferry::test;

namespace {

Outcome client(const Environment &settings) {
  return run({built("tests/loader/client")}, settings);
}

Outcome require_host_energy(const Environment &settings) {
  Outcome outcome = run({built("examples/hartree")}, settings);
  require_words(outcome.output, {"Backend: " + settings.at("FERRY_BACKEND") + "\n"});
  const double energy = number_after(run({built("examples/hartree")}), "Hartree energy: ");
  CHECK(std::abs(number_after(outcome, "Hartree energy: ") - energy) < 2e-10);
  return outcome;
}

// PoCL links its kernels with the system's tools.
Environment on_opencl(Environment more = {}) {
  more.emplace("PATH", std::getenv("PATH"));
  more.emplace("POCL_CACHE_DIR", built("tests/other_backends/pocl"));
  return on_backend("opencl", more);
}

Outcome spoilt(const std::string &what, const std::string &program = "tests/loader/client") {
  const std::string preload = built("tests/other_backends/libspoil_opencl.so");
  return run({built(program)}, on_opencl({{"LD_PRELOAD", preload}, {"SPOIL", what}}));
}

Environment with_count(const std::string &backend) {
  const std::string folders =
      built("core/ferry").string() + ':' + built("examples/plugin").string();
  return {{"FERRY_BACKEND", backend}, {"FERRY_PLUGIN_PATH", folders}};
}

void skip_without(const std::string &plugin) {
  if (std::filesystem::exists(built("core/ferry/ferry-" + plugin + ".so"))) return;
  skip_test(("the " + plugin + " plugin was not built").c_str());
}

void skip_without_openacc() {
  skip_without("openacc");
#ifndef FERRY_RUNS_OPENACC
  skip_test("the compiler has no OpenACC runtime");
#endif
}

}  // namespace

TEST_CASE("hartree runs on OpenCL", "[opencl]") {
  skip_without("opencl");
  require_host_energy(on_opencl());
}

TEST_CASE("with no OpenCL platform, opencl is an error and auto is silent", "[opencl]") {
  skip_without("opencl");
  const TemporaryFolder empty;
  Environment settings = on_opencl({{"OCL_ICD_VENDORS", empty.path()}});
  require_words(client(settings).output, {"error=4", "no OpenCL platform is installed"});
  settings["FERRY_BACKEND"] = "auto";
  CHECK(std::ranges::count(require_clean(client(settings)).output, '\n') == 1);
  CHECK(!mentions(client(on_backend("auto", {{"LD_DEBUG", "files"}})), "libOpenCL"));
}

TEST_CASE("an OpenCL device is rejected with what it lacks", "[opencl]") {
  skip_without("opencl");
  require_words(spoilt("double").output, {"error=4", "lacks double precision"});
  require_words(spoilt("svm").output, {"error=4", "lacks shared virtual memory"});
}

TEST_CASE("a failed OpenCL build reports its log", "[opencl]") {
  skip_without("opencl");
  for (const char *program : {"tests/loader/client", "examples/hartree"}) {
    require_words(spoilt("build", program).output, {"did not build: ", "an_unknown_name"});
  }
}

TEST_CASE("hartree runs on OpenACC, whose runtime ferry-info names", "[openacc]") {
  skip_without_openacc();
  require_host_energy(on_backend("openacc"));
  require_words(run({built("core/layers/info/ferry-info")}, on_backend("openacc")).output,
                {"the OpenACC runtime is ", "libgomp"});
}

TEST_CASE("memory passes to and from OpenACC", "[openacc]") {
  skip_without_openacc();
  CHECK(number_after(run({built("examples/openacc")}, on_backend("openacc")), "Mean: ") == 255.5);
}

TEST_CASE("OpenACC's host memory is refused on top of a device", "[sim+openacc]") {
  skip_without("sim");
  skip_without_openacc();
  require_words(client(on_backend("sim+openacc")).output,
                {"error=4", "allocates on the host", "not device memory to sim"});
}

TEST_CASE("the example plugin runs on the host", "[count]") {
  require_host_energy(with_count("count"));
}

TEST_CASE("the example plugin counts the bytes copied", "[sim+count]") {
  skip_without("sim");
  // The real grid goes up, and a complex coefficient for each point comes down.
  Environment untried = with_count("sim+count");
  untried.merge(on_backend("sim"));
  const Outcome outcome = require_host_energy(untried);
  CHECK(number_after(outcome, "Bytes copied: ") == 8 * 36 * 36 * 36);
  CHECK(number_after(outcome, "to the device, ") == 16 * 36 * 36 * 36);
}
