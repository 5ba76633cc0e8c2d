// The options and the operators, on random shares, against their definitions on the whole grid.
#include <random>

#include "mpi/operand.hpp"
#include "mpi/watch.hpp"

using namespace ferry::test;

namespace {

using Fields = std::vector<Values>;

constexpr std::array<int32_t, 3> kinds{FERRY_PW_REAL, FERRY_PW_REAL_HALF, FERRY_PW_COMPLEX};
constexpr Complex unit_i{0, 1};

Values times(const Values &factor, Values field) {
  for (size_t at = 0; at < field.size(); ++at) field[at] *= factor[at];
  return field;
}

Values plus(Values sum, const Values &term, Complex factor = 1) {
  for (size_t at = 0; at < sum.size(); ++at) sum[at] += factor * term[at];
  return sum;
}

Values conjugate(Values values) {
  for (Complex &value : values) value = std::conj(value);
  return values;
}

Values to_grid(const Problem &p, const Values &list, double scale = 1) {
  return expected_grid(list, p.n, p.whole, p.kind, scale).values;
}

Values to_list(const Problem &p, const Values &grid, double scale = 1) {
  return expected_coefficients(grid, p.n, p.whole, scale).values;
}

// One random case. What the ranks must agree on comes from `pick`, and the rest from `pick_own`.
class Trial {
 public:
  explicit Trial(uint64_t seed, MPI_Comm ranks = MPI_COMM_WORLD)
      : comm(ranks), common_(seed), own_((seed * 100) + world().rank + 1) {
    Dims n{};
    for (int64_t &length : n) length = 2 + pick(9);
    const int32_t kind = kinds[seed % 3];
    p = Problem::scattered(n, random_list(n, kind), kind, seed);
    if (seed % 5 < 2) p = p.in_rows(seed);
    p.flags = (pick(3) == 0 ? FERRY_SINGLE : 0) | (pick_own(4) == 0 ? FERRY_ON_HOST : 0);
    if (pick_own(2) == 0) p.padded_n = {n[0] + pick_own(3), p.rows() + pick_own(3)};
    plan = p.plan(comm);
    stream = pick_own(2) == 0 ? own_stream_.get() : nullptr;
  }

  int64_t pick(int64_t choices) { return static_cast<int64_t>(common_() % choices); }
  int64_t pick_own(int64_t choices) { return static_cast<int64_t>(own_() % choices); }

  GList random_list(const Dims &n, int32_t kind) {
    const GList list = random_cells(n, 0.5, common_());
    return kind == FERRY_PW_REAL_HALF ? first_of_each_pair(list, n) : list;
  }

  // On the same blocks of the grid.
  Problem other_list() {
    const int32_t kind = p.real() ? kinds[pick(2)] : p.kind;
    Problem q = Problem::scattered(p.n, random_list(p.n, kind), kind, pick(1000));
    q.first_plane = p.first_plane;
    q.plane_count = p.plane_count;
    q.first_row = p.first_row;
    q.row_count = p.row_count;
    q.padded_n = p.extents();
    q.flags = p.flags ^ (pick_own(3) == 0 ? FERRY_ON_HOST : 0);
    return q;
  }

  Fields noise(int64_t count, size_t size, bool real) {
    Fields fields;
    while (std::ssize(fields) < count) fields.push_back(white_noise(size, common_(), real));
    return fields;
  }

  Operand grids(const Fields &fields, bool real, int64_t distance = 0) {
    const auto [nx, ny] = p.extents();
    const int64_t count = std::ssize(fields);
    distance = std::max(distance, p.slab_size());
    return {p,
            strided({p.n[0], p.rows(), p.plane_count}, {1, nx, nx * ny}, count, distance),
            count * distance,
            real,
            some_memtype(own_()),
            own_part(p, &Problem::slab_of, fields)};
  }

  Operand lists(const Problem &of, const Fields &fields, bool real, int64_t distance = 0) {
    const int64_t count = std::ssize(fields);
    distance = std::max(distance, std::ssize(of.mine));
    return {p,
            consecutive(std::ssize(of.mine), count, distance),
            count * distance,
            real,
            some_memtype(own_()),
            own_part(of, &Problem::list_of, fields)};
  }

  Operand weights(const std::vector<double> &values) {
    const std::array types{FERRY_MEMORY_HOST, FERRY_MEMORY_PINNED, FERRY_MEMORY_UNIFIED};
    return {Problem{},         consecutive(std::ssize(values)),     std::ssize(values), true,
            types[own_() % 3], Values(values.begin(), values.end())};
  }

  // Leaves the writing of these arrays queued on the stream that the next call must wait for.
  void write_late(std::initializer_list<Operand *> arrays) const {
    for (Operand *array : arrays) array->withhold();
    for (Operand *array : arrays)
      array->deliver(stream != nullptr ? stream : default_stream_.get());
  }

  // `typical` is the size of the terms that went into a value, which a short list may not show.
  void compare(const Operand &got, const Problem &of, Values (Problem::*part)(const Values &) const,
               const Fields &expected, double typical = 0) const {
    for (const Values &field : expected) typical = std::max(typical, rms(field));
    CHECK(rms_difference(got.read(), own_part(of, part, expected)) <=
          (p.single() ? 2e-6 : tolerance) * typical);
  }

  MPI_Comm comm;
  Problem p{};
  OwnedPlan plan;
  ferry_stream *stream = nullptr;

 private:
  static Values own_part(const Problem &of, Values (Problem::*part)(const Values &) const,
                         const Fields &fields) {
    Values all;
    for (const Values &field : fields)
      std::ranges::copy((of.*part)(field), std::back_inserter(all));
    return all;
  }

  std::mt19937_64 common_;
  std::mt19937_64 own_;
  ferry::Stream own_stream_;
  ferry::Stream default_stream_{ferry::device_api().c_str(), nullptr};
};

// Field `f` of (v + b.sigma) psi.
Values spinor_product(const Fields &v, const Fields &psi, size_t f) {
  const double sign = f % 2 == 0 ? 1 : -1;
  return plus(times(plus(v[0], v[3], sign), psi[f]),
              times(plus(v[1], v[2], -sign * unit_i), psi[f ^ 1]));
}

void check_apply(Trial &t, int64_t count) {
  const Problem &p = t.p;
  const auto kind = static_cast<int32_t>(t.pick(p.real() ? 1 : 3));
  const bool is_spinor = kind == FERRY_FACTOR_SPINOR;
  if (is_spinor) count *= 2;
  const bool has_other_plan = t.pick(3) == 0;
  const bool has_diagonal = !has_other_plan && t.pick(2) == 0;
  const bool in_place = !has_other_plan && t.pick_own(2) == 0;
  const double keep = std::array{0.0, 1.0, -0.5}[t.pick(3)];
  const double scale = 1.5 / static_cast<double>(points(p.n));
  CAPTURE(kind, count, has_other_plan, has_diagonal, in_place, keep);
  const Problem q = has_other_plan ? t.other_list() : p;
  const OwnedPlan other_plan = has_other_plan ? q.plan(t.comm) : nullptr;

  const Fields input = t.noise(count, p.whole.size(), false);
  const Fields before = has_other_plan ? t.noise(count, q.whole.size(), false) : input;
  const Fields v = t.noise(is_spinor ? 4 : 1, points(p.n), kind != FERRY_FACTOR_COMPLEX);
  const Fields d = t.noise(1, p.whole.size(), true);
  Fields psi;
  Fields expected;
  for (const Values &field : input) psi.push_back(to_grid(p, field));
  for (int64_t f = 0; f < count; ++f) {
    const Values product = is_spinor ? spinor_product(v, psi, f) : times(v[0], psi[f]);
    expected.push_back(plus(to_list(q, product, scale), before[f], keep));
    if (has_diagonal) expected[f] = plus(expected[f], times(d[0], input[f]));
  }

  ferry_apply_args args{};
  args.struct_size = sizeof args;
  args.count = count;
  args.input_distance = std::ssize(p.mine) + t.pick_own(3);
  args.output_distance = in_place ? args.input_distance : std::ssize(q.mine) + t.pick_own(3);
  Operand from = t.lists(p, input, false, args.input_distance);
  Operand to = t.lists(q, keep == 0 ? Fields(count, Values(q.whole.size(), NAN)) : before, false,
                       args.output_distance);
  args.potential_distance = t.pick_own(2) * (p.slab_size() + t.pick_own(4));
  Operand potential = t.grids(v, kind != FERRY_FACTOR_COMPLEX, args.potential_distance);
  Operand diagonal = t.lists(p, d, true);
  args.input = from.data();
  args.output = (in_place ? from : to).data();
  args.potential = potential.data();
  args.diagonal = has_diagonal ? diagonal.data() : nullptr;
  args.output_plan = reinterpret_cast<ferry_pw_plan *>(other_plan.get());
  args.keep = keep;
  args.potential_kind = kind;
  t.write_late({&from, &to, &potential, &diagonal});
  require_success(ferry_mpi_apply(t.plan.get(), &args, scale, t.stream));
  t.compare(in_place ? from : to, q, &Problem::list_of, expected, 1);
  CHECK((potential.is_unchanged() && diagonal.is_unchanged() && (in_place || from.is_unchanged())));
}

void check_density(Trial &t, int64_t bands) {
  const Problem &p = t.p;
  const bool is_spinor = !p.real() && t.pick(2) == 0;
  const bool has_weights = t.pick(3) != 0;
  CAPTURE(is_spinor, has_weights);
  const Fields input = t.noise(is_spinor ? 2 * bands : bands, p.whole.size(), false);
  const Fields before = t.noise(is_spinor ? 4 : 1, points(p.n), true);
  std::vector<double> weights;
  Fields expected = before;
  for (int64_t b = 0; b < bands; ++b) {
    weights.push_back(has_weights ? 0.25 * static_cast<double>(t.pick(9)) : 1);
    const Values up = to_grid(p, input[is_spinor ? 2 * b : b]);
    const Values down = is_spinor ? to_grid(p, input[(2 * b) + 1]) : Values(up.size());
    for (size_t at = 0; at < up.size(); ++at) {
      const Complex cross = 2.0 * std::conj(up[at]) * down[at];
      const std::array terms{std::norm(up[at]) + std::norm(down[at]), cross.real(), cross.imag(),
                             std::norm(up[at]) - std::norm(down[at])};
      for (size_t c = 0; c < expected.size(); ++c) expected[c][at] += 0.5 * weights[b] * terms[c];
    }
  }

  ferry_density_args args{};
  args.struct_size = sizeof args;
  args.count = std::ssize(input);
  args.input_distance = std::ssize(p.mine) + t.pick_own(3);
  Operand from = t.lists(p, input, false, args.input_distance);
  args.density_distance = t.pick_own(2) * (p.slab_size() + t.pick_own(4));
  Operand density = t.grids(before, true, args.density_distance);
  args.input = from.data();
  Operand given_weights = t.weights(weights);
  if (has_weights && p.plane_count > 0) args.weights = static_cast<double *>(given_weights.data());
  args.density = density.data();
  args.density_kind = is_spinor ? FERRY_FACTOR_SPINOR : FERRY_FACTOR_REAL;
  t.write_late({&from, &density, &given_weights});
  require_success(ferry_mpi_add_density(t.plan.get(), &args, 0.5, t.stream));
  t.compare(density, p, &Problem::slab_of, expected);
  CHECK(from.is_unchanged());
}

void check_convolve(Trial &t, int64_t count) {
  const Problem &p = t.p;
  const bool has_real_kernel = t.pick(2) == 0;
  const bool has_partner = t.pick(2) == 0;
  const bool in_place = t.pick_own(2) == 0;
  const double keep = std::array{0.0, 0.0, -0.5}[t.pick(3)];
  const double scale = 1.5 / static_cast<double>(points(p.n));
  CAPTURE(has_real_kernel, has_partner, in_place, keep);
  const Fields input = t.noise(count, points(p.n), p.real());
  const Fields k = t.noise(1, p.whole.size(), has_real_kernel);
  const Fields phi =
      has_partner ? t.noise(1, points(p.n), p.real()) : Fields{Values(points(p.n), 1)};
  Fields expected;
  for (const Values &field : input) {
    const Values list = times(k[0], to_list(p, times(conjugate(phi[0]), field)));
    expected.push_back(plus(times(phi[0], to_grid(p, list, scale)), field, keep));
  }

  ferry_convolve_args args{};
  args.struct_size = sizeof args;
  args.count = count;
  args.input_distance = p.slab_size() + t.pick_own(3);
  args.output_distance = in_place ? args.input_distance : p.slab_size() + t.pick_own(3);
  Operand from = t.grids(input, p.real(), args.input_distance);
  Operand to = t.grids(keep == 0 ? Fields(count, Values(points(p.n), NAN)) : input, p.real(),
                       args.output_distance);
  Operand kernel = t.lists(p, k, has_real_kernel);
  Operand partner = t.grids(phi, p.real());
  args.input = from.data();
  args.output = (in_place ? from : to).data();
  args.kernel = kernel.data();
  args.partner = has_partner ? partner.data() : nullptr;
  args.keep = keep;
  args.kernel_kind = has_real_kernel ? FERRY_FACTOR_REAL : FERRY_FACTOR_COMPLEX;
  t.write_late({&from, &to, &kernel, &partner});
  require_success(ferry_mpi_convolve(t.plan.get(), &args, scale, t.stream));
  t.compare(in_place ? from : to, p, &Problem::slab_of, expected, 1);
  CHECK((kernel.is_unchanged() && partner.is_unchanged() && (in_place || from.is_unchanged())));
}

void check_both_ways(Trial &t, int64_t count) {
  const Problem &p = t.p;
  const Fields input = t.noise(count, p.whole.size(), false);
  Fields on_grid;
  Fields again;
  for (const Values &field : input) {
    on_grid.push_back(to_grid(p, field));
    again.push_back(to_list(p, on_grid.back(), 0.5));
  }
  const int64_t distance = p.slab_size() + t.pick_own(2);
  Operand lists = t.lists(p, input, false);
  Operand grids = t.grids(Fields(count, Values(points(p.n), NAN)), p.real(), distance);
  t.write_late({&lists, &grids});
  require_success(ferry_mpi_backward_many(t.plan.get(), count, lists.data(), std::ssize(p.mine),
                                          grids.data(), distance, 1, t.stream));
  t.compare(grids, p, &Problem::slab_of, on_grid);
  t.write_late({&lists, &grids});
  require_success(ferry_mpi_forward_many(t.plan.get(), count, grids.data(), distance, lists.data(),
                                         std::ssize(p.mine), 0.5, t.stream));
  t.compare(lists, p, &Problem::list_of, again);
}

// Bands or orbitals: grids, or coefficients on the call's plan or on another.
struct Set {
  Set(Trial &t, int64_t count) : form(t.pick(3)), of(form == 2 ? t.other_list() : t.p) {
    if (form == 2) own_plan = of.plan(t.comm);
    if (form != 0) plan = reinterpret_cast<ferry_pw_plan *>((form == 2 ? own_plan : t.plan).get());
    values = t.noise(count, form == 0 ? points(of.n) : of.whole.size(), form == 0 && of.real());
    // Grids of about 1.
    for (Values &field : values) {
      if (form != 0) field = scaled(field, 1 / std::sqrt(static_cast<double>(points(of.n))));
      grids.push_back(form == 0 ? field : to_grid(of, field));
    }
    distance = (form == 0 ? of.slab_size() : std::ssize(of.mine)) + t.pick_own(3);
  }
  Operand array(Trial &t, const Fields &fields) const {
    return form == 0 ? t.grids(fields, of.real(), distance) : t.lists(of, fields, false, distance);
  }

  int64_t form;
  Problem of;
  OwnedPlan own_plan;
  ferry_pw_plan *plan = nullptr;
  Fields values;
  Fields grids;
  int64_t distance = 0;
};

void check_exchange(Trial &t, int64_t count) {
  const Problem &p = t.p;
  const int64_t parts = t.pick(3) == 0 ? 2 : 1;
  const bool with_itself = t.pick(2) == 0;
  const bool has_weights = t.pick(3) != 0;
  const int64_t orbital_count = with_itself ? count : t.pick(5);
  const double keep = std::array{0.0, 1.0, -0.5}[t.pick(3)];
  const double scale = 0.5 / static_cast<double>(points(p.n));
  const Set bands(t, parts * count);
  Set orbitals(t, with_itself ? 0 : parts * orbital_count);
  CAPTURE(parts, with_itself, has_weights, orbital_count, keep, bands.form, orbitals.form);
  const Fields &phi = (with_itself ? bands : orbitals).grids;
  const Fields k = t.noise(1, p.whole.size(), true);
  std::vector<double> weights;
  Fields sums(parts * count, Values(points(p.n)));
  for (int64_t j = 0; j < orbital_count; ++j) {
    weights.push_back(has_weights ? 0.5 * static_cast<double>(t.pick(4) - 1) : 1);
    if (weights[j] == 0 && !with_itself) std::ranges::fill(orbitals.values[parts * j], NAN);
    for (int64_t i = 0; i < count; ++i) {
      Values pair(points(p.n));
      for (int64_t c = 0; c < parts; ++c)
        pair = plus(pair, times(conjugate(phi[(parts * j) + c]), bands.grids[(parts * i) + c]));
      const Values potential = to_grid(p, times(k[0], to_list(p, pair)), scale * weights[j]);
      for (int64_t c = 0; c < parts; ++c)
        sums[(parts * i) + c] = plus(sums[(parts * i) + c], times(phi[(parts * j) + c], potential));
    }
  }
  Fields expected;
  Fields before = bands.values;
  for (size_t f = 0; f < sums.size(); ++f) {
    expected.push_back(
        plus(bands.form == 0 ? sums[f] : to_list(bands.of, sums[f]), before[f], keep));
    if (keep == 0) std::ranges::fill(before[f], NAN);
  }

  Operand from = bands.array(t, bands.values);
  Operand to = bands.array(t, before);
  Operand given = orbitals.array(t, orbitals.values);
  Operand kernel = t.lists(p, k, true);
  Operand given_weights = t.weights(weights);
  const auto args = ferry::detail::describe<ferry_exchange_args>([&](ferry_exchange_args &a) {
    a.count = parts * count, a.input = from.data(), a.output = to.data();
    a.input_distance = a.output_distance = bands.distance, a.band_plan = bands.plan;
    a.kernel = kernel.data(), a.keep = keep, a.components = static_cast<int32_t>(parts);
    if (has_weights) a.weights = static_cast<double *>(given_weights.data());
    a.with_itself = with_itself ? 1 : 0;
    if (with_itself) return;
    a.orbital_count = parts * orbital_count, a.orbitals = given.data();
    a.orbital_distance = orbitals.distance, a.orbital_plan = orbitals.plan;
  });
  t.write_late({&from, &to, &given, &kernel, &given_weights});
  require_success(ferry_mpi_exchange(t.plan.get(), &args, scale, t.stream));
  t.compare(to, bands.of, bands.form == 0 ? &Problem::slab_of : &Problem::list_of, expected, 1);
  CHECK((from.is_unchanged() && given.is_unchanged() && kernel.is_unchanged()));
}

constexpr std::array checks{check_both_ways, check_apply, check_density, check_convolve,
                            check_exchange};

}  // namespace

TEST_CASE("every option and operator gives its definition, on any shares", "[mpi][defaults]") {
  const std::string name = GENERATE("slabs", "bands", "auto");
  const Setting schedule = on_schedule(name.c_str());
  for (uint64_t seed = 0; seed < (name == "auto" ? 14U : 70U); ++seed) {
    Trial t(seed);
    CAPTURE(world().rank, name, seed, t.p.n, t.p.kind, t.p.flags, t.p.padded_n);
    for (const auto check : checks) check(t, std::array{1, 3, 2, 7, 0, 2, 5}[seed % 7]);
  }
}

TEST_CASE("whole bands give the same on several nodes", "[mpi][several]") {
  const Setting bands = on_schedule("bands");
  const std::array<int (*)(int), 3> placements{[](int rank) { return rank / 2; },
                                               [](int rank) { return rank % 2; },
                                               [](int rank) { return rank; }};
  for (uint64_t seed = 0; seed < 24; ++seed) {
    const Cluster cluster(placements[seed / 8]);
    Trial t(seed + 200, cluster.comm);
    CAPTURE(world().rank, seed, t.p.n, t.p.kind, t.p.flags, t.p.padded_n);
    for (const auto check : {check_apply, check_density, check_exchange})
      check(t, std::array{1, 7, 2, 5}[seed % 4]);
  }
}

TEST_CASE("a batch of several rounds gives the same", "[mpi]") {
  // Rank 0 has everything, so a round takes 3 fields, or one spinor, on any number of ranks.
  const Setting slabs = on_schedule("slabs");
  const Dims n{27, 27, 27};
  for (uint64_t seed = 0; seed < 3; ++seed) {
    Trial t(seed);
    t.p = Problem::proposed(n, whole_box(n), FERRY_PW_COMPLEX, world().rank == 0 ? 1 : 0);
    if (seed > 0) t.p = t.p.in_rows(seed);
    t.plan = t.p.plan();
    for (const auto check : {check_apply, check_density, check_convolve}) {
      watch = {};
      check(t, 4);
      CHECK(watch.transposes >= (check == check_density ? 2 : 4));
    }
  }
}

TEST_CASE("whole bands in several rounds give the same", "[mpi][several]") {
  // Rank 0 has every G vector, so a round gives no rank more than 8 MiB over the number of ranks.
  const Setting bands = on_schedule("bands");
  const Dims n{48, 48, 48};
  Trial t(1);
  t.p = Problem::proposed(n, whole_box(n), FERRY_PW_COMPLEX, world().rank == 0 ? 1 : 0).in_rows(1);
  t.p.flags = FERRY_ON_HOST;
  t.plan = t.p.plan();
  for (const auto check : {check_apply, check_density}) {
    watch = {};
    check(t, std::max(5, (2 * world().size) + 1));
    CHECK(watch.transposes >= (check == check_density ? 3 : 5));
  }
}

TEST_CASE("the operators work through a GPU-aware MPI", "[mpi]") {
  const Setting slabs = on_schedule("slabs");
  setenv("FERRY_MPI_GPU_AWARE", "on", 1);
  for (uint64_t seed = 100; seed < 109; ++seed) {
    Trial t(seed);
    for (const auto check : checks) check(t, 2);
  }
  unsetenv("FERRY_MPI_GPU_AWARE");
}
