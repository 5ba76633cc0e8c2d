// The choice between bands and slabs, the ranks' shares, and what goes wrong in between.
#include <dlfcn.h>
#include <malloc.h>

#include "mpi/watch.hpp"
#include "mpi/world.hpp"
#include "support/caught_errors.hpp"
#include "support/famine.hpp"

using namespace ferry::test;

namespace {

// On the host, so that the ranks are alike.
Problem small_problem(const Dims &n = {12, 10, 18}) {
  Problem p = Problem::proposed(n, sphere(n, 0.3, 0), FERRY_PW_COMPLEX);
  p.flags = FERRY_ON_HOST;
  return p;
}

ferry::MpiPlan plan_for(const Problem &p) {
  return {p.n,
          {p.first_plane, p.plane_count, p.first_row, p.row_count},
          p.mine,
          p.kind,
          MPI_COMM_WORLD,
          p.flags};
}

struct Bands {
  explicit Bands(int64_t bands, Problem problem = small_problem())
      : p(std::move(problem)), count(bands) {}

  // Each gives the fields that this rank has computed whole.
  int64_t apply() {
    watch.serial_fields = 0;
    plan.apply(
        {.count = count, .input = input, .output = output, .potential = potential, .keep = 1});
    return watch.serial_fields;
  }
  int64_t add_density() {
    watch.serial_fields = 0;
    plan.add_density({.count = count, .input = input, .density = density});
    return watch.serial_fields;
  }

  Problem p;
  int64_t count;
  ferry::MpiPlan plan = plan_for(p);
  Values input = white_noise(count * p.mine.size(), world().rank);
  Values output = Values(input.size());
  std::vector<double> potential = std::vector<double>(p.slab_points(), 2);
  std::vector<double> density = std::vector<double>(p.slab_points());
};

template <class Call>
std::string failure_of(const Call &call) {
  try {
    call();
  } catch (const ferry::Error &error) {
    return error.what();
  }
  return "";
}

}  // namespace

TEST_CASE("many bands go whole, and one on slabs", "[mpi][several]") {
  Bands many(int64_t{8} * world().size);
  CHECK(std::pair(many.apply(), many.add_density()) == std::pair<int64_t, int64_t>(8, 8));
  Bands one(1);
  CHECK(one.apply() + one.add_density() == 0);
}

TEST_CASE("one rank's setting or bound decides for all", "[mpi][several]") {
  Bands job(int64_t{8} * world().size);
  for (const auto &[name, value] :
       {std::pair{"FERRY_MPI_SCHEDULE", "slabs"}, {"FERRY_MPI_BAND_MEMORY", "1K"}}) {
    const Setting setting(name, is_culprit() ? value : "");
    CHECK(job.apply() == 0);
  }
  for (const char *name : {"FERRY_MPI_SCHEDULE", "FERRY_MPI_BAND_MEMORY"}) {
    const Setting setting(name, is_culprit() ? "plenty" : "");
    require_words(failure_of([&] { job.apply(); }), {culprit(), name, "plenty"});
  }
  // A rank with no memory for whole bands is no failure either.
  if (is_culprit()) watch.failing = "ferry_malloc_on", watch.calls_before_failure = 0;
  CHECK(job.apply() == 0);
  CHECK(job.apply() == 8);
  const Values expected = scaled(job.input, 4 * 2 * static_cast<double>(points(job.p.n)));
  CHECK(rms_difference(job.output, expected) <=
        tolerance * 8 * static_cast<double>(points(job.p.n)));
}

TEST_CASE("the log says which schedule was taken, and why", "[mpi][several]") {
  Bands job(int64_t{9} * world().size);
  const CaughtErrors log;
  {
    const Setting level("FERRY_LOG", "info");
    job.apply();
    job.apply();
    const Setting slabs = on_schedule(is_culprit() ? "slabs" : "");
    job.apply();
  }
  const std::string text = log.text();
  if (world().rank != 0) return;
  require_words(text, {"bands whole, because that should be faster", "shares are 9, 9",
                       "on slabs, because " + culprit() + " has FERRY_MPI_SCHEDULE=slabs"});
  CHECK(std::ranges::count(text, '\n') == 2);
}

TEST_CASE("unlike ranks share the bands by their speed", "[mpi][several]") {
  const Setting threads("FERRY_THREADS", is_culprit() ? "1" : "");
  const int64_t others = world().size - 1;
  Bands job((12 * others) + 4);
  watch = {.nanoseconds_for_field = is_culprit() ? 3000 : 1000};
  job.apply();
  CHECK(job.apply() == (is_culprit() ? 4 : 12));

  // A rank that is far slower gets no band, but for one in a call that is timed.
  Bands lopsided(4 * others, small_problem({10, 12, 18}));
  watch = {.nanoseconds_for_field = is_culprit() ? 100000 : 1000};
  lopsided.apply();
  const int64_t when_timed = lopsided.apply();
  CHECK(lopsided.apply() == (is_culprit() ? 0 : 4));
  CHECK((when_timed == 1 || !is_culprit()));
  watch = {};
  const Values expected = scaled(lopsided.input, 3 * 2 * static_cast<double>(points(lopsided.p.n)));
  CHECK(rms_difference(lopsided.output, expected) <=
        tolerance * 6 * static_cast<double>(points(lopsided.p.n)));
}

TEST_CASE("like ranks repeat their results bit for bit", "[mpi]") {
  const Setting schedule = on_schedule(GENERATE("bands", "slabs"));
  Bands first(11);
  Bands second(11);
  for (Bands *job : {&first, &second}) job->apply(), job->add_density();
  CHECK((first.output == second.output && first.density == second.density));
}

TEST_CASE("a rank that fails in any round fails them all, and nothing wrong is stored",
          "[mpi][several]") {
  const Setting bands = on_schedule("bands");
  const Dims n{48, 48, 48};
  Problem p = Problem::proposed(n, whole_box(n), FERRY_PW_COMPLEX, world().rank == 0 ? 1 : 0);
  p.flags = FERRY_ON_HOST;
  for (int64_t round = 0; round < 3; ++round) {
    Bands job(int64_t{5} * world().size, p);
    if (is_culprit()) watch.failing = "ferry_pw_add_density", watch.calls_before_failure = round;
    require_words(failure_of([&] { job.add_density(); }),
                  {culprit(), "ferry_pw_add_density", "No output has changed"});
    CHECK(std::ranges::count(job.density, 0) == std::ssize(job.density));

    if (is_culprit()) watch.failing = "ferry_pw_apply", watch.calls_before_failure = round;
    require_words(failure_of([&] { job.apply(); }), {culprit(), "ferry_pw_apply"});
    int64_t wrong = 0;
    for (size_t at = 0; at < job.output.size(); ++at)
      wrong += job.output[at] != 0.0 &&
                       !(std::abs((job.output[at] / (2.0 * points(n))) - job.input[at]) < 1e-12)
                   ? 1
                   : 0;
    CHECK(wrong == 0);
  }
}

TEST_CASE("each host allocation of one rank fails in turn, and no rank hangs", "[mpi]") {
  const Setting schedule = on_schedule(GENERATE("bands", "slabs"));
  const bool is_lasting = GENERATE(false, true);
  const Problem p = small_problem({4, 6, 5}).in_rows(3);
  Bands sound(3, p);
  sound.add_density();
  const ferry_mpi_desc desc = p.desc();
  const ferry_pw_desc whole = p.whole_desc();
  Problem proposal = p;
  const auto args = ferry::detail::describe<ferry_density_args>([&](ferry_density_args &a) {
    a.count = 3, a.input = sound.input.data(), a.input_distance = std::ssize(p.mine);
  });
  for (int64_t first = 0, has_struck = 1; has_struck > 0; ++first) {
    MPI_Comm comm = MPI_COMM_NULL;
    PMPI_Comm_dup(MPI_COMM_WORLD, &comm);
    std::vector<double> density(sound.density.size());
    ferry_density_args own = args;
    own.density = density.data();
    ferry_mpi_plan *plan = nullptr;
    ferry_status status = FERRY_SUCCESS;
    {
      const Famine famine(is_culprit() ? first : -1, is_lasting);
      status = ferry_mpi_share(&whole, 1, comm, &proposal.first_plane, &proposal.plane_count,
                               proposal.owners.data());
      if (status == FERRY_SUCCESS) status = ferry_mpi_plan_update(&desc, comm, &plan);
      if (status == FERRY_SUCCESS) status = ferry_mpi_add_density(plan, &own, 1, nullptr);
      ferry_mpi_plan_destroy(plan);
    }
    const std::string message = ferry_last_error();
    CAPTURE(first, is_lasting, status, message);
    has_struck = on_all_ranks(Famine::has_struck() ? 1 : 0);
    PMPI_Comm_free(&comm);
    REQUIRE(on_all_ranks(status) == int64_t{status} * world().size);
    REQUIRE((status == FERRY_SUCCESS || status == FERRY_OUT_OF_MEMORY));
    const bool may_be_partial =
        status != FERRY_SUCCESS && message.find("at most once") != std::string::npos;
    for (size_t at = 0; at < density.size() && !may_be_partial; ++at)
      REQUIRE(std::abs(density[at] - (status == FERRY_SUCCESS ? sound.density[at] : 0)) < 1e-10);
  }
}

#ifndef __SANITIZE_ADDRESS__
TEST_CASE("500 plans keep their whole lists within the bound", "[mpi][several]") {
  const Setting bands = on_schedule("bands");
  const Setting bound("FERRY_MPI_BAND_MEMORY", "2M");
  Bands job(world().size, small_problem({24, 24, 24}));
  std::vector<ferry::MpiPlan> plans(500);
  for (ferry::MpiPlan &plan : plans) plan = plan_for(job.p);
  const auto allocated = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
  job.apply();
  const size_t before = allocated();
  watch = {};
  for (ferry::MpiPlan &plan : plans) {
    std::swap(job.plan, plan);
    REQUIRE(job.apply() == 1);
  }
  CHECK(allocated() <= before + (size_t{2} << 20));
  CHECK(watch.whole_lists == 500);
  job.apply();
  CHECK(watch.whole_lists == 500);
}
#endif

TEST_CASE("an update keeps a plan until some rank's share changes", "[mpi]") {
  Problem p = small_problem();
  ferry_mpi_plan *plan = nullptr;
  const auto agreements_in_update = [&] {
    const ferry_mpi_desc desc = p.desc();
    watch = {};
    require_success(ferry_mpi_plan_update(&desc, MPI_COMM_WORLD, &plan));
    return watch.agreements;
  };
  CHECK(agreements_in_update() > 1);
  CHECK(agreements_in_update() == 1);
  // One rank refills its list in place.
  std::vector<size_t> last;
  for (size_t g = 0; g < p.whole.size(); ++g) {
    if (p.owners[g] == world().size - 1) last.push_back(g);
  }
  std::swap(p.whole[last[0]], p.whole[last[1]]);
  if (is_culprit()) std::swap(p.mine[0], p.mine[1]);
  CHECK(agreements_in_update() > 1);
  check_transforms(p, plan, 1);

  if (is_culprit()) p.mine[0][0] = 99;
  const ferry_mpi_desc desc = p.desc();
  require_refused(ferry_mpi_plan_update(&desc, MPI_COMM_WORLD, &plan), {culprit(), "99"});
  CHECK(plan == nullptr);
}

TEST_CASE("an update replaces a plan once some rank's device has been reset", "[.reset]") {
  Problem p = small_problem();
  p.flags = 0;
  ferry::MpiPlan plan = plan_for(p);
  check_transforms(p, plan.get(), 1);
  void *const sim = dlopen("ferry-sim.open.so", RTLD_NOW | RTLD_NOLOAD);
  const auto reset = reinterpret_cast<void (*)()>(dlsym(sim, "_ZN5ferry3gpu3sim12reset_deviceEv"));
  REQUIRE(reset != nullptr);
  if (is_culprit()) reset();
  plan.update(p.n, {p.first_plane, p.plane_count}, p.mine, p.kind, MPI_COMM_WORLD);
  check_transforms(p, plan.get(), 2);
}

TEST_CASE("the C++ plan's refusal reaches every rank", "[mpi]") {
  Bands job(2);
  if (is_culprit()) job.potential.pop_back();
  require_words(failure_of([&] { job.apply(); }), {culprit(), "potential has"});
  job.add_density();
}
