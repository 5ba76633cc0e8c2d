#include <sstream>

#include "loader/cast.hpp"

using namespace ferry::test;

namespace {

Outcome info(const Cast &cast, std::vector<std::string> arguments, Environment settings = {}) {
  arguments.insert(arguments.begin(), built("core/layers/info/ferry-info"));
  settings.emplace("FERRY_PLUGIN_PATH", cast.folder.path());
  return run(arguments, settings);
}

}  // namespace

TEST_CASE("ferry-info says why each plugin file was taken or rejected", "[info]") {
  const Cast cast{"gpu", "gpufastolddriver", "a.v2", "nextmajor"};
  const Outcome outcome =
      require_clean(info(cast, {}, {{"FERRY_POOL_LIMIT", "1k"}, {"FERRY_BACKNED", "cuda"}}));
  require_words(outcome.output,
                {"backend: gpu\n", "name: gpu\n    state: active",
                 "state: rejected\n    reason: the driver is too old",
                 "variant: v2\n    state: usable", "has plugin ABI 4", "name: host (",
                 "instruction_set: ", " 1024 ", "FERRY_BACKNED", "unknown: check the spelling"});
}

TEST_CASE("ferry-info's JSON is strict, even when no backend starts", "[info]") {
  const Cast cast;
  cast.folder.write("ferry-\"odd\nname.so", "");
  const auto query = [&](const Environment &settings, int status, const std::string &expression) {
    const Outcome outcome = info(cast, {"--json"}, settings);
    CHECK(outcome.status == status);
    return query_json(cast.folder.write("info.json", outcome.output), expression);
  };
  CHECK(query({}, 0, "[doc['ferry']['backend'], len(doc['devices']), doc['plugins'][0]['name']]") ==
        R"(['host', 1, '"odd\nname'])");
  CHECK(query({{"FERRY_TRACE_LIMIT", "2k"}}, 0,
              "{s['id']: s['value'] for s in doc['settings']}['FERRY_TRACE_LIMIT']") == "'2048'");
  require_words(query({{"FERRY_BACKEND", "cuda"}}, 1, "doc['ferry']['error']"),
                {"no ferry-cuda.so"});
  require_words(query({{"FERRY_THREADS", "\"\xff"}}, 1, "doc"), {"whole number", "FERRY_LOG"});
}

TEST_CASE("ferry-info shows the route that each call takes", "[info]") {
  const auto require_routes = [](const std::string &backend,
                                 std::initializer_list<std::string> lines,
                                 Environment settings = {}) {
    CAPTURE(backend);
    settings.emplace("FERRY_BACKEND", backend);
    settings.emplace("FERRY_PLUGIN_PATH",
                     built("tests/plugins").string() + ':' + built("core/ferry").string());
    require_words(require_clean(info({}, {}, settings)).output, lines);
  };
  require_routes("host", {"operators: own\n", "partial: own\n", "pointwise: own\n"});
  require_routes("composed", {"fft: own; in single precision, staged through the host\n",
                              "map: own\n", "plane_waves: composed; in single precision, staged",
                              "operators: composed;", "partial: composed"});
  // Its operators and its `takes` are the host's, which would misread its plans.
  require_routes("copies",
                 {"operators: composed",
                  "plane_waves: own; in single precision, composed; on padded grids, composed"});
  require_routes("sparse", {"operators: own, and composed for apply, convolve;"});
  require_routes("wraps", {"operators: own; on padded grids, composed\n"});
  if (backends_without_hardware().back() != "sim") return;
  require_routes("sim", {"plane_waves: own\n", "operators: composed\n"},
                 {{"FERRY_GPU_FFT", "vendor"}});
  require_routes("sim", {"operators: own\n"}, {{"FERRY_GPU_FFT", "own"}});
  require_routes("sim+wraps", {"operators: composed\n"}, {{"FERRY_GPU_FFT", "vendor"}});
  require_routes("sim+nopointwise",
                 {"pointwise: staged through the host\n", "their arithmetic staged"},
                 {{"FERRY_GPU_FFT", "vendor"}});
}

TEST_CASE("a layer can wrap the operators beneath it", "[info]") {
  const Environment settings{{"FERRY_BACKEND", "wraps"},
                             {"FERRY_PLUGIN_PATH", built("tests/plugins")}};
  require_words(require_clean(info({}, {"--self-test"}, settings)).output,
                {"apply through the wrapper", "passed"});
}

TEST_CASE("ferry-info knows each setting of the manual", "[info]") {
  std::istringstream manual(read_file(source("docs/settings.md")));
  Environment all;
  for (std::string line; std::getline(manual, line);) {
    if (line.starts_with("| `FERRY_")) all.emplace(line.substr(3, line.find('`', 3) - 3), "?");
  }
  REQUIRE(all.contains("FERRY_MPI_SCHEDULE"));
  const Outcome outcome = info({}, {}, all);
  for (const auto &[name, value] : all) require_words(outcome.output, {"\n  " + name + ' '});
  CHECK_FALSE(mentions(outcome, "check the spelling"));
}

TEST_CASE("a wrong route fails ferry-info --speed, and so tests/gpu-check", "[info]") {
  if (backends_without_hardware().back() != "sim") return;
  const Cast cast;
  cast.add("swapped.so", "ferry-swapped.so");
  // A build whose other programs all pass.
  const TemporaryFolder build;
  for (const char *name :
       {"core/layers/info/ferry-info", "tests/conformance/conformance", "tests/sim/lengths",
        "tests/bench/baseline/gpu-bench", "tests/bench/baseline/host-threads"}) {
    std::filesystem::create_directories((build.path() / name).parent_path());
    const std::string program = std::string(name).ends_with("info") ? built(name).string() : "true";
    const std::string script =
        "#!/bin/sh\n[ \"$1\" = --self-test ] || exec '" + program + "' \"$@\"\n";
    permissions(std::filesystem::path(build.write(name, script)),
                std::filesystem::perms::owner_all);
  }
  const auto check_on = [&](const char *backend) {
    return run(
        {source("tests/gpu-check"), build.path()},
        {{"FERRY_BACKEND", backend},
         {"PATH", "/usr/bin:/bin"},
         {"FERRY_PLUGIN_PATH", cast.folder.path().string() + ':' + built("core/ferry").string()}});
  };
  require_words(require_clean(check_on("sim")).output, {" 0 failed"});
  require_error(check_on("sim+swapped"), {"WRONG", " 1 failed"});
}

TEST_CASE("ferry-info's arguments", "[info]") {
  const Cast cast;
  require_words(require_clean(info(cast, {"--help"})).output, {"usage", "--self-test"});
  require_words(require_clean(info(cast, {"--version"}, {{"FERRY_BACKEND", "?"}})).output,
                {"ferry 0."});
  CHECK(info(cast, {"--jsno"}).status == 2);
}

TEST_CASE("the self-test passes a right backend and fails a wrong one", "[info]") {
  const Cast cast;
  for (const std::string &backend : backends_without_hardware()) {
    require_words(require_clean(info(cast, {"--self-test"}, on_backend(backend))).output,
                  {"backend: " + backend, "passed"});
  }
  cast.add("wrong.so", "ferry-wrong.so");
  require_error(info(cast, {"--self-test"}, {{"FERRY_BACKEND", "wrong"}}), {"FAILED", "is off by"});
  require_error(info(cast, {"--self-test"}, {{"FERRY_BACKEND", "cuda"}}),
                {"FAILED", "no ferry-cuda.so"});
}
