#include "loader/cast.hpp"

using namespace ferry::test;

TEST_CASE("a partial plugin replaces only its own entries", "[loader]") {
  const Outcome outcome = Cast{"a"}.run("a");
  require_backend(outcome, "a");
  require_words(outcome.output, {"push through ferry-a.so"});
}

TEST_CASE("stacks go left to right, and bind tighter than lists", "[loader]") {
  const Cast cast{"a", "b", "nodevice", "nostart"};
  require_words(cast.run("a+b").output, {"push through ferry-b.so\npush through ferry-a.so\n"});
  require_backend(cast.run("host+b+a"), "b+a");
  require_backend(cast.run("nodevice,a+b,host"), "a+b");
  require_backend(cast.run("a,b"), "a");
  const Outcome dropped = cast.run("a+nostart,b");
  require_backend(dropped, "b");
  CHECK(!mentions(dropped, "push through ferry-a.so"));
  require_error(
      cast.run("a+nodevice,nostart"),
      {"nodevice: no card in this node; nostart: the card is busy", "Usable here: host, a, b"});
}

TEST_CASE("case, spaces and aliases do not matter", "[loader]") {
  const Cast cast{"a", "hip.rocm6"};
  for (const char *host : {"", "  ", "HOST", " host\t", "cpu", "Auto", "host,"})
    require_backend(cast.run(host), "host");
  require_backend(cast.run(" Cuda , A + ROCm "), "a+hip");
  require_backend(cast.run("HIP.Rocm6"), "hip");
}

TEST_CASE("a bad request is an error, even in a list", "[loader]") {
  const Cast cast{"a"};
  require_error(cast.run("host,cdua"),
                {"FERRY_BACKEND=host,cdua", "\"cdua\" is no backend", "a, auto, cuda, hip, host"});
  require_error(cast.run("../a"), {"name is missing"});
  require_error(cast.run("a+"), {"name is missing"});
  require_error(cast.run(","), {"names no backend"});
  require_error(cast.run("a+auto"), {"auto can only start a stack"});
  require_error(cast.run("a+host"), {"host can only start a stack"});
  require_error(cast.run("a+a"), {"stands twice"});
  require_error(cast.run("host.2"), {"no variants"});
}

TEST_CASE("a backend that is not installed is an error alone, and skipped in a list", "[loader]") {
  const Cast cast;
  require_error(cast.run("cuda"), {"FERRY_BACKEND=cuda: no ferry-cuda.so in", cast.folder.path(),
                                   "Usable here: host."});
  require_backend(cast.run("cuda,hip,host"), "host");
}

TEST_CASE("auto takes the highest priority that starts, and never priority 0", "[loader]") {
  require_backend(Cast{"a"}.run("auto"), "host");
  require_backend(Cast{"a", "gpu", "gpufast"}.run(""), "gpufast");
  require_backend(Cast{"gpu", "gpufastnostart", "gpufastnodevice"}.run("auto"), "gpu");
  require_backend(Cast{"a", "gpu"}.run("auto+a"), "gpu+a");
  require_backend(Cast{"a"}.run("auto+a"), "a");
  const Outcome named_again = Cast{"gpu"}.run("auto+gpu");
  require_backend(named_again, "gpu");
  CHECK(mentions_once(named_again, "push through"));
}

TEST_CASE("auto warns once per node of a driver that it cannot use", "[loader]") {
  const Cast cast{"gpuolddriver"};
  const std::string warning = "ferry warn: running on the host, because gpuolddriver";
  require_words(cast.run("auto").output, {warning, "the driver is too old"});
  CHECK(mentions(cast.run("auto", {{"SLURM_LOCALID", "0"}}), warning));
  CHECK(!mentions(cast.run("auto", {{"SLURM_LOCALID", "1"}}), warning));
  CHECK(!mentions(cast.run("auto", {{"SLURM_LOCALID", "0"}, {"OMPI_COMM_WORLD_LOCAL_RANK", "3"}}),
                  warning));
  CHECK(!mentions(cast.run("auto", {{"FERRY_LOG", "error"}}), warning));
  CHECK(!mentions(Cast{"gpunodevice"}.run("auto"), "because gpunodevice"));
  CHECK(mentions(Cast{"gpunostart"}.run("auto"), "because gpunostart"));
}

TEST_CASE("among variants: one whose runtime is loaded, then the newest that probes", "[loader]") {
  const auto chosen = [](const Cast &cast, const std::string &backend, const std::string &file) {
    require_words(cast.run(backend).output, {"push through ferry-" + file + ".so"});
  };
  chosen({"a", "a.v9", "a.v10"}, "a", "a.v10");
  chosen({"a.v9", "a.v10nodevice"}, "a", "a.v9");
  chosen({"a.v8loaded", "a.v9", "a.v10"}, "a", "a.v8loaded");
  chosen({"a.v8loaded", "a.v9", "a.v10"}, "a.v9", "a.v9");
  require_error(Cast{"a.v9"}.run("a.v7"), {"no ferry-a.v7.so in"});
  require_error(Cast{"a.nodevice", "a.olddriver"}.run("a"),
                {"variant nodevice: no card", "variant olddriver: the driver"});
}

TEST_CASE("only the files that were asked for are opened", "[loader]") {
  const Cast cast{"a", "gpu"};
  cast.add("actor.so", "libferry-other.so");
  cast.add("actor.so", "ferry-other.so.bak");
  CHECK(!mentions(cast.run("host"), "opened"));
  CHECK(!mentions(cast.run("a"), "ferry-gpu.so"));
  CHECK(!mentions(cast.run("auto"), "other"));
}

TEST_CASE("plugins are found on the path in order, then beside the core", "[loader]") {
  const Cast first;
  first.add("ferry-composed.so", "ferry-a.so");
  const Cast second{"a", "b"};
  const Environment path{{"FERRY_PLUGIN_PATH", "/no/such/folder::" + first.folder.path().string() +
                                                   ": " + second.folder.path().string()}};
  require_backend(first.run("a+b", path), "a+b");
  CHECK(!mentions(first.run("a", path), "push through"));

  const Cast prefix;
  prefix.add("../../core/libferry.so.3", "libferry.so.3");
  std::filesystem::create_directory(prefix.folder.path() / "ferry");
  prefix.add("actor.so", "ferry/ferry-beside.so");
  require_backend(first.run("beside", {{"LD_LIBRARY_PATH", prefix.folder.path()}}), "beside");
}

TEST_CASE("the working directory is never searched", "[loader]") {
  const Cast cast{"a"};
  for (const char *path : {"", ":", "/no/such/folder:"}) {
    require_error(run({built("tests/loader/client")},
                      {{"FERRY_BACKEND", "a"}, {"FERRY_PLUGIN_PATH", path}}, cast.folder.path()),
                  {"\"a\" is no backend"});
  }
}
