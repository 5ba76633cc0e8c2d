// In each test the last rank is at fault. Every rank must get the error, and keep its output.
#include <fmt/format.h>

#include "mpi/watch.hpp"
#include "mpi/world.hpp"

using namespace ferry::test;

namespace {

constexpr Dims grid{8, 9, 10};

ferry_pw_plan *as_output_plan(const OwnedPlan &plan) {
  return reinterpret_cast<ferry_pw_plan *>(plan.get());
}

// Sound arguments for each operator, on four fields. Every input is 1 and every output 7.
struct Job {
  explicit Job(Problem problem = Problem::proposed(grid, sphere(grid, 0.4, 0), FERRY_PW_COMPLEX))
      : p(std::move(problem)) {}

  // Each of these lets `spoil` change the last rank's arguments.
  template <class Spoil>
  ferry_status apply(const Spoil &spoil, bool on_every_rank = false) {
    ferry_apply_args args{sizeof args,
                          4,
                          ones.data(),
                          list,
                          output.data(),
                          list,
                          factor.data(),
                          nullptr,
                          nullptr,
                          1,
                          FERRY_FACTOR_REAL,
                          0,
                          0};
    if (is_culprit() || on_every_rank) spoil(args);
    return ferry_mpi_apply(plan.get(), &args, scale, stream);
  }
  template <class Spoil>
  ferry_status add_density(const Spoil &spoil) {
    ferry_density_args args{
        sizeof args, 4, ones.data(), list, weights, output.data(), FERRY_FACTOR_REAL, 0, 0};
    if (is_culprit()) spoil(args);
    return ferry_mpi_add_density(plan.get(), &args, scale, stream);
  }
  template <class Spoil>
  ferry_status convolve(const Spoil &spoil) {
    ferry_convolve_args args{
        sizeof args, 4, ones.data(),       slab, output.data(), slab, factor.data(),
        partner,     1, FERRY_FACTOR_REAL, 0};
    if (is_culprit()) spoil(args);
    return ferry_mpi_convolve(plan.get(), &args, scale, stream);
  }
  template <class Spoil>
  ferry_status exchange(const Spoil &spoil) {
    auto args = ferry::detail::describe<ferry_exchange_args>([&](ferry_exchange_args &a) {
      a.count = 4, a.input = ones.data(), a.output = output.data(), a.keep = 1;
      a.input_distance = a.output_distance = a.orbital_distance = slab;
      a.orbital_count = 2, a.orbitals = ones.data(), a.kernel = factor.data(), a.weights = weights;
    });
    if (is_culprit()) spoil(args);
    return ferry_mpi_exchange(plan.get(), &args, scale, stream);
  }

  void refused(ferry_status status, const std::string &words,
               ferry_status expected = FERRY_INVALID_ARGUMENT) const {
    require_refused(status, {culprit(), words}, expected);
    CHECK(std::ranges::count(output, Complex(7, 7)) == std::ssize(output));
  }

  Problem p;
  OwnedPlan plan = p.plan();
  int64_t list = std::ssize(p.mine);
  int64_t slab = p.slab_points();
  Values ones = Values(4 * points(p.n), 1);
  Values factor = ones;
  Values output = Values(ones.size(), {7, 7});
  const void *partner = nullptr;
  const double *weights = nullptr;
  double scale = 1;
  ferry_stream *stream = nullptr;
};

constexpr auto sound = [](auto &) {};

}  // namespace

TEST_CASE("an operator's bad argument on one rank changes nothing on any", "[mpi]") {
  Job job;
  Complex *const inside = job.output.data() + 1;
  job.refused(job.apply([](auto &a) { a.input = nullptr; }), "input is null");
  job.refused(job.apply([](auto &a) { a.output = nullptr; }), "output is null");
  job.refused(job.apply([](auto &a) { a.potential = nullptr; }), "potential is null");
  job.refused(job.apply([](auto &a) { a.output = static_cast<char *>(a.output) + 4; }),
              "Align it to 8");
  job.refused(job.apply([](auto &a) { a.count = -1; }), "count is -1");
  job.refused(job.apply([](auto &a) { a.output_distance = 1; }),
              "output: a stride or distance of 1");
  job.refused(job.apply([](auto &a) { a.struct_size = 0; }), "struct_size is 0");
  job.refused(job.apply([](auto &a) { a.flags = FERRY_SINGLE; }), "flags is 1");
  job.refused(job.apply([](auto &a) { a.potential_kind = 3; }), "potential_kind is 3");
  job.refused(job.apply([](auto &a) { a.potential_kind = FERRY_FACTOR_SPINOR, a.count = 3; }),
              "an even one");
  job.refused(job.apply([&](auto &a) { a.input = inside; }), "input (");
  job.refused(job.apply([](auto &a) { a.input = a.output, ++a.input_distance; }),
              "equal distances");
  job.refused(job.apply([&](auto &a) { a.potential = inside; }), "potential (");
  job.refused(job.apply([&](auto &a) { a.diagonal = inside; }), "diagonal (");
  job.refused(job.add_density([](auto &a) { a.density = nullptr; }), "density is null");
  job.refused(job.add_density([](auto &a) { a.density_kind = FERRY_FACTOR_COMPLEX; }),
              "density_kind is 1");
  job.refused(job.add_density([](auto &a) { a.input = a.density; }), "and density (");
  job.refused(job.convolve([](auto &a) { a.kernel = nullptr; }), "kernel is null");
  job.refused(job.convolve([](auto &a) { a.kernel_kind = FERRY_FACTOR_SPINOR; }),
              "kernel_kind is 2");
  job.refused(job.convolve([&](auto &a) { a.partner = inside; }), "partner (");
  job.refused(
      is_culprit() ? ferry_mpi_convolve(job.plan.get(), nullptr, 1, nullptr) : job.convolve(sound),
      "args is null");
  require_success(job.apply(sound));

  Job real(Problem::proposed(grid, sphere(grid, 0.4, 0), FERRY_PW_REAL));
  real.refused(real.apply([](auto &a) { a.potential_kind = FERRY_FACTOR_COMPLEX; }),
               "FERRY_PW_COMPLEX");
  real.refused(real.add_density([](auto &a) { a.density_kind = FERRY_FACTOR_SPINOR; }),
               "FERRY_PW_COMPLEX");
}

TEST_CASE("output_plan must be a live distributed plan like the first", "[mpi]") {
  Job job;
  const auto refused = [&](ferry_pw_plan *other, const std::string &words) {
    job.refused(job.apply([&](auto &a) { a.output_plan = other; }), words);
  };
  const auto changed = [&](const auto &change) {
    Problem q = job.p;
    change(q);
    return q.plan();
  };
  refused(ferry::PwPlan(grid, job.p.whole, FERRY_PW_COMPLEX).get(), "not a live ferry_mpi_plan");
  ferry_pw_plan *const destroyed = as_output_plan(job.p.plan());
  refused(destroyed, "not a live ferry_mpi_plan");
  refused(as_output_plan(changed([](Problem &q) { q.n[0] = 9; })), "the grid 9 x 9 x 10");
  refused(as_output_plan(changed([](Problem &q) { q.padded_n = {9, 0}; })), "padded_n 9 x 9");
  refused(as_output_plan(changed([](Problem &q) { q.flags = FERRY_SINGLE; })),
          "the precision single");
  refused(as_output_plan(Problem::proposed(grid, job.p.whole, FERRY_PW_REAL).plan()),
          "a grid of type real");
  MPI_Comm comm = MPI_COMM_NULL;
  PMPI_Comm_dup(MPI_COMM_WORLD, &comm);
  refused(as_output_plan(job.p.plan(comm)), "another communicator");
  PMPI_Comm_free(&comm);
  const OwnedPlan twin = job.p.plan();
  job.refused(
      job.apply([&](auto &a) { a.output_plan = as_output_plan(twin), a.diagonal = a.potential; }),
      "diagonal is given with an output_plan");
  // As in a serial call, the plan itself is no other plan.
  require_success(job.apply(
      [&](auto &a) { a.output_plan = as_output_plan(job.plan), a.diagonal = a.potential; }, true));
}

TEST_CASE("ranks that differ on an operator are named", "[mpi][several]") {
  Job job;
  const OwnedPlan twin = job.p.plan();
  const OwnedPlan lopsided =
      Problem::proposed(grid, job.p.whole, FERRY_PW_COMPLEX, is_culprit() ? 0 : 1).plan();
  const std::vector<double> weights(4, 1);
  job.refused(job.apply([](auto &a) { a.count = 0; }), "count is 0, but 4");
  job.refused(job.apply([](auto &a) { a.potential_kind = FERRY_FACTOR_SPINOR; }),
              "potential_kind is 2, but 0");
  job.refused(job.apply([](auto &a) { a.diagonal = a.potential; }),
              "the number of diagonals is 1, but 0");
  job.refused(job.apply([&](auto &a) { a.output_plan = as_output_plan(twin); }),
              "the number of output_plan");
  job.refused(job.apply([&](auto &a) { a.output_plan = as_output_plan(lopsided); }),
              "output_plan has first_plane");
  job.refused(job.add_density([&](auto &a) { a.weights = weights.data(); }),
              "the number of weights is 4, but 0");
  job.refused(job.convolve([](auto &a) { a.partner = a.kernel; }),
              "the number of partners is 1, but 0");
  job.refused(job.apply([](auto &a) { a.keep = 0.5; }), "keep is 0.5, but 1");
  job.refused(job.convolve([](auto &a) { a.keep = 0; }), "keep is 0, but 1");
  job.scale = is_culprit() ? 0.25 : 1;
  job.refused(job.apply(sound), "scale is 0.25, but 1");
  job.refused(job.add_density(sound), "scale is 0.25, but 1");
  job.refused(job.convolve(sound), "scale is 0.25, but 1");
  job.scale = 1;
  job.weights = weights.data();
  const std::vector<double> others{1, 1, 1, 2};
  job.refused(job.add_density([&](auto &a) { a.weights = others.data(); }),
              "the checksum of the weights");
  job.refused(is_culprit() ? job.convolve(sound) : job.apply(sound), "called ferry_mpi_convolve");
}

TEST_CASE("an exchange that one rank gets wrong changes nothing on any", "[mpi][several]") {
  Job job;
  const OwnedPlan twin = job.p.plan();
  const std::vector<double> weights{1, 2};
  job.refused(job.exchange([](auto &a) { a.orbitals = nullptr; }), "orbitals is null");
  job.refused(job.exchange([](auto &a) { a.input = a.output; }), "overlap");
  job.refused(job.exchange([](auto &a) { a.orbital_output = a.output; }),
              "orbital_output is given");
  job.refused(job.exchange([](auto &a) { a.orbital_count = 1; }), "fields in orbitals is 1, but 2");
  job.refused(job.exchange([](auto &a) { a.components = 2; }), "components is 2, but 1");
  job.refused(job.exchange([&](auto &a) { a.weights = weights.data(); }),
              "the number of weights is 2, but 0");
  job.refused(job.exchange([](auto &a) {
    a.with_itself = 1, a.orbital_count = a.orbital_distance = 0, a.orbitals = nullptr;
  }),
              "with_itself is 1, but 0");
  job.refused(job.exchange([&](auto &a) {
    a.band_plan = as_output_plan(twin), a.input_distance = a.output_distance = job.list;
  }),
              "the number of band_plan");
  const ferry::PwPlan serial(grid, job.p.whole, FERRY_PW_COMPLEX);
  job.refused(job.exchange([&](auto &a) { a.orbital_plan = serial.get(); }),
              "orbital_plan is not a live ferry_mpi_plan");
  const Setting bands = on_schedule("bands");
  watch = {.failing = "ferry_pw_exchange", .calls_before_failure = world().rank == 0 ? 0 : 99};
  require_refused(job.exchange(sound), {"rank 0", "ferry_pw_exchange"}, FERRY_OUT_OF_MEMORY);
  watch = {};
  require_success(job.exchange(sound));
}

TEST_CASE("a shortage of memory never adds a sum twice", "[mpi]") {
  const Setting slabs = on_schedule("slabs");
  const ferry::Stream stream;
  Job job;
  job.stream = stream.get();
  for (int64_t allowed = 0; allowed < 3; ++allowed) {
    watch = {};
    const auto starve = [&](auto &) {
      watch.failing = "ferry_malloc_on", watch.calls_before_failure = allowed;
    };
    job.refused(job.apply(starve), "ferry_malloc_on", FERRY_OUT_OF_MEMORY);
    job.refused(job.add_density(starve), "ferry_malloc_on", FERRY_OUT_OF_MEMORY);
    job.refused(job.convolve(starve), "ferry_malloc_on", FERRY_OUT_OF_MEMORY);
  }

  // The four bands are alike, so the density shows how many have been added.
  Job whole;
  require_success(whole.add_density(sound));
  require_refused(job.add_density([](auto &) {
    watch.failing = "ferry_plane_add_density", watch.calls_before_failure = 2;
  }),
                  {culprit(), world().size == 1 && ferry::device_api() != "host" ? "No output"
                                                                                 : "at most once"},
                  FERRY_OUT_OF_MEMORY);
  const double culprits_share = ferry::device_api() == "host" ? 0.5 : 0;
  for (size_t at = 0; at < job.output.size(); ++at) {
    const Complex expected =
        (whole.output[at] - Complex(7, 7)) * (is_culprit() ? culprits_share : 1);
    REQUIRE(std::abs(job.output[at] - Complex(7, 7) - expected) <=
            1e-12 * (1 + std::abs(expected)));
  }
}

TEST_CASE("a NaN in one band reaches no other", "[mpi][defaults]") {
  const Setting schedule = on_schedule(GENERATE("slabs", "bands"));
  Job job;
  std::fill_n(job.ones.begin() + job.list, job.list, NAN);
  require_success(job.apply(sound));
  for (int64_t at = 0; at < 4 * job.list; ++at)
    REQUIRE(std::isnan(job.output[at].real()) == (at / job.list == 1));
}

TEST_CASE("a band of weight 0 adds nothing, whatever it holds", "[mpi][defaults]") {
  const Setting schedule = on_schedule(GENERATE("slabs", "bands"));
  const int32_t kind = GENERATE(as<int32_t>{}, FERRY_FACTOR_REAL, FERRY_FACTOR_SPINOR);
  const std::array<double, 4> weights{0, 2, 0, 0};
  Job clean;
  Job job;
  std::fill_n(job.ones.begin(), job.list, NAN);
  for (Job *each : {&clean, &job}) {
    const ferry_density_args args{
        sizeof args, 4, each->ones.data(), each->list, weights.data(), each->output.data(), kind,
        0,           0};
    require_success(ferry_mpi_add_density(each->plan.get(), &args, 1e-3, nullptr));
  }
  CHECK(rms_difference(job.output, clean.output) <= 1e-12);
}

TEST_CASE("a NaN in one field of a transform reaches no other", "[mpi][defaults]") {
  // Some rank has an odd number of planes, so a pair of them in one batch would span two fields.
  const Dims n{6, 6, (2 * world().size) + 1};
  Job job(Problem::proposed(n, whole_box(n), FERRY_PW_COMPLEX));
  const auto spares_the_others = [&](const auto &transform, int64_t from, int64_t to) {
    std::ranges::fill(job.ones, 1);
    std::fill_n(job.ones.begin(), from, NAN);
    require_success(
        transform(job.plan.get(), 4, job.ones.data(), from, job.output.data(), to, 1, nullptr));
    return std::none_of(job.output.begin() + to, job.output.end(),
                        [](Complex value) { return std::isnan(std::norm(value)); });
  };
  CHECK(spares_the_others(ferry_mpi_backward_many, job.list, job.slab));
  CHECK(spares_the_others(ferry_mpi_forward_many, job.slab, job.list));
}

TEST_CASE("on a stream the grid stays on the device, and a shared array crosses once",
          "[mpi][last-on-sim]") {
  const Setting slabs = on_schedule("slabs");
  const ferry::Stream stream;
  Job job;
  job.stream = stream.get();
  const Values partner = job.ones;
  job.partner = partner.data();
  const auto crossings = [&](const void *array, const auto &call) {
    watch = {.watched = array};
    require_success(call());
    return std::pair(watch.uses_of_watched, watch.host_grids);
  };
  const std::array found{crossings(job.factor.data(), [&] { return job.apply(sound); }),
                         crossings(job.output.data(), [&] { return job.add_density(sound); }),
                         crossings(job.factor.data(), [&] { return job.convolve(sound); }),
                         crossings(job.partner, [&] { return job.convolve(sound); })};
  for (const auto &[uses, host_grids] : found) {
    if (ferry::device_api() == "host") continue;
    CHECK(uses == 1);
    CHECK(host_grids == 0);
  }
}

TEST_CASE("a plan on the host leaves the device alone", "[mpi][last-on-sim]") {
  Problem p = Problem::proposed(grid, sphere(grid, 0.4, 0), FERRY_PW_COMPLEX);
  p.flags = FERRY_ON_HOST;
  require_success(ferry_pool_trim());
  const uint64_t held = pool_stats(FERRY_MEMORY_DEVICE).held;
  Job job(p);
  for (const ferry_status status : {job.apply(sound), job.add_density(sound), job.convolve(sound)})
    require_success(status);
  CHECK(pool_stats(FERRY_MEMORY_DEVICE).held == held);
}

TEST_CASE("an operator refuses a plan whose device is no longer chosen", "[mpi][last-on-sim]") {
  Job job;
  const ferry::Buffer<double> potential(job.slab, FERRY_MEMORY_DEVICE);
  int32_t device = 0;
  require_success(ferry_device_get(&device));
  if (is_culprit()) require_success(ferry_device_set(1 - device));
  job.refused(job.apply([&](auto &a) { a.potential = potential.data(); }),
              "pass a stream made on it");
  require_success(ferry_device_set(device));
  require_success(job.apply(sound));
}
