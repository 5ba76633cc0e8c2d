#include <sys/wait.h>
#include <unistd.h>

#include <ferry/ferry.hpp>
#include <thread>

#include "support/catch.hpp"

using namespace ferry::test;

namespace {

// Made before ferry starts, so its range comes after ferry's own handler at exit.
struct LastRange {
  LastRange() = default;
  LastRange(const LastRange &) = delete;
  LastRange &operator=(const LastRange &) = delete;
  ~LastRange() {
    if (is_wanted) std::ignore = ferry::Range("after main");
  }
  bool is_wanted = false;
} last_range;

const std::string names = "[e['name'] for e in doc['traceEvents'] if e['ph'] == 'B']";

std::string count_of(const std::string &phase) {
  return "sum(e['ph'] == '" + phase + "' for e in doc['traceEvents'])";
}

}  // namespace

TEST_CASE("ranges with awkward names", "[.]") {
  for (const char *name : {"\"quoted\" \\ %s {}", "line\nbreak\t\x01\x7f", "\u00c5\u03c1\U0001F6A2",
                           "bad \xff\xed\xa0\x80 \xe2\x82", ""}) {
    const ferry::Range range(name);
  }
  const ferry::Range outer("outer");
  const ferry::PwPlan plan({2, 1, 1}, std::vector<ferry::Miller>{{0, 0, 0}}, FERRY_PW_REAL);
  std::vector<ferry::Complex> list(1);
  std::vector<ferry::Complex> copied(1);
  plan.forward(std::vector<double>{1, 2}, list);
  ferry::copy(list, copied);
  CHECK(copied[0] == 3.0);
  last_range.is_wanted = true;
}

TEST_CASE("many ranges on three threads", "[.]") {
  require_success(ferry_init());
  const auto work = [] {
    for (int i = 0; i < 10000; ++i) const ferry::Range range("step");
  };
  {
    const std::array threads{std::jthread(work), std::jthread(work)};
    work();
  }
  // The child's ranges stay out of the parent's file.
  if (fork() == 0) {
    work();
    _exit(ferry_finalize());
  }
  wait(nullptr);
}

TEST_CASE("unmatched pops", "[.]") {
  for (int i = 0; i < 3; ++i) ferry_range_pop();
  const ferry::Range range(nullptr);
  require_success(ferry_finalize());
}

TEST_CASE("a job that starts other programs", "[.]") {
  const Environment same_trace{{"FERRY_TRACE", std::getenv("FERRY_TRACE")}};
  for (int i = 0; i < 2000; ++i) const ferry::Range range("step");
  require_clean(run({built("core/layers/info/ferry-info")}, same_trace));
  require_words(require_clean(run_hidden("unmatched pops", same_trace)).output,
                {"another process may be writing", ".pid"});
  const ferry::Range range("last");
}

TEST_CASE("no second process damages a trace", "[trace]") {
  const TemporaryFolder folder;
  const std::string file = folder.path() / "trace.json";
  const Environment settings{{"FERRY_TRACE", file}};
  require_clean(run_hidden("a job that starts other programs", settings));
  require_clean(run({built("core/layers/info/ferry-info")}, settings));
  CHECK(query_json(file, count_of("B")) == "2001");
  std::vector<std::string> others;
  for (const auto &entry : std::filesystem::directory_iterator(folder.path())) {
    if (entry.path() != file) others.push_back(query_json(entry.path(), names));
  }
  CHECK(others == std::vector<std::string>{"['(null)']"});

  // The next run of the job does replace it.
  require_clean(run_hidden("unmatched pops", settings));
  CHECK(query_json(file, names) == "['(null)']");
}

TEST_CASE("a trace keeps any name as text, and is whole at exit", "[trace]") {
  for (const std::string &backend : backends_without_hardware()) {
    const TemporaryFolder folder;
    const std::string file = folder.path() / "My Trace.json";
    require_clean(
        run_hidden("ranges with awkward names", on_backend(backend, {{"FERRY_TRACE", file}})));
    CHECK(query_json(file, names) ==
          R"(['"quoted" \\ %s {}', 'line\nbreak\t\x01\x7f', '\xc5\u03c1\U0001f6a2', )"
          R"('bad \ufffd\ufffd\ufffd\ufffd \ufffd', '', 'outer', 'ferry_pw_plan_create', )"
          R"('ferry_pw_forward', 'ferry_memcpy', 'after main'])");
    CHECK(query_json(file, count_of("E")) == "10");
  }
}

TEST_CASE("a trace has a track for each thread, and drops nothing", "[trace]") {
  const TemporaryFolder folder;
  const std::string file = folder.path() / "trace.json";
  require_clean(run_hidden("many ranges on three threads", {{"FERRY_TRACE", file}}));
  CHECK(query_json(
            file,
            "[(''.join(e['ph'] for e in t) == 'BE' * 10000, t == sorted(t, key=lambda e: e['ts'])) "
            "for t in ([e for e in doc['traceEvents'] if e.get('tid') == tid] "
            "for tid in {e['tid'] for e in doc['traceEvents'] if 'tid' in e})]") ==
        "[(True, True), (True, True), (True, True)]");
}

TEST_CASE("a trace stops at its limit, stays valid and says so", "[trace]") {
  const TemporaryFolder folder;
  const std::string file = folder.path() / "trace.json";
  const Outcome outcome = require_clean(run_hidden(
      "many ranges on three threads", {{"FERRY_TRACE", file}, {"FERRY_TRACE_LIMIT", "200k"}}));
  CHECK(mentions_once(outcome, "has reached 204800 bytes"));
  CHECK(std::filesystem::file_size(file) <= 204800);
  CHECK(std::filesystem::file_size(file) > 204000);
  require_words(query_json(file, "doc['traceEvents'][-1]['name']"), {"the trace stops here"});
}

TEST_CASE("each rank has a trace of its own", "[trace]") {
  const TemporaryFolder folder;
  const auto traces_to = [&](const std::string &pattern, Environment rank,
                             const std::string &file) {
    rank.emplace("FERRY_TRACE", folder.path() / pattern);
    require_clean(run_hidden("unmatched pops", rank));
    CHECK(query_json(folder.path() / file, names) == "['(null)']");
  };
  traces_to("a.json", {{"SLURM_PROCID", "0"}}, "a.json");
  traces_to("a.json", {{"SLURM_PROCID", "0"}, {"OMPI_COMM_WORLD_RANK", "12"}}, "a.json.12");
  traces_to("b-%r-%d.json", {{"PMI_RANK", "3"}}, "b-3-%d.json");
  traces_to("a.json", {{"SLURM_PROCID", "0"}, {"FLUX_TASK_RANK", "5"}}, "a.json.5");
  traces_to("a.json", {{"JSM_NAMESPACE_RANK", "6"}}, "a.json.6");
  traces_to("c-%r.json", {}, "c-0.json");
}

TEST_CASE("a path that cannot be written, or an unmatched pop, gives one warning", "[trace]") {
  for (const char *path : {"/no/such/folder/trace.json", "/dev/full", "/"}) {
    const Outcome outcome =
        require_clean(run_hidden("many ranges on three threads", {{"FERRY_TRACE", path}}));
    CHECK(mentions_once(outcome, "ferry warn"));
    require_words(outcome.output, {"cannot write", path});
  }
  CHECK(mentions_once(require_clean(run_hidden("unmatched pops")), "no open range"));
}
