#include "mpi/world.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <random>

#include "support/array.hpp"

namespace ferry::test {
namespace {

Problem with_own_list(Problem p) {
  for (size_t g = 0; g < p.whole.size(); ++g) {
    if (p.owners[g] == world().rank) p.mine.push_back(p.whole[g]);
  }
  return p;
}

Values serial_result(const Problem &p, bool forward, const Values &input, double scale) {
  const PwPlan plan(p.n, p.whole, p.kind);
  const Positions on_grid = consecutive(points(p.n));
  const Positions on_list = consecutive(std::ssize(p.whole));
  Array from(forward ? on_grid : on_list, forward && p.real(), FERRY_MEMORY_HOST, input);
  Array to(forward ? on_list : on_grid, !forward && p.real(), FERRY_MEMORY_HOST);
  require_success((forward ? ferry_pw_forward : ferry_pw_backward)(plan.get(), from.data(),
                                                                   to.data(), scale, nullptr));
  return to.read();
}

void append(Values &values, const Values &more) {
  values.insert(values.end(), more.begin(), more.end());
}

struct Case {
  Values input;
  Values serial;
  Values defined;
  double full_rms = 0;
};

Case make_case(const Problem &p, bool forward, double scale, uint64_t seed, int64_t count) {
  const auto input_part = forward ? &Problem::slab_of : &Problem::list_of;
  const auto output_part = forward ? &Problem::list_of : &Problem::slab_of;
  Case c;
  for (int64_t field = 0; field < count; ++field) {
    const Values x = white_noise(forward ? points(p.n) : p.whole.size(), (100 * seed) + field,
                                 forward && p.real());
    const Expected expected = forward ? expected_coefficients(x, p.n, p.whole, scale)
                                      : expected_grid(x, p.n, p.whole, p.kind, scale);
    append(c.input, (p.*input_part)(x));
    append(c.serial, (p.*output_part)(serial_result(p, forward, x, scale)));
    append(c.defined, (p.*output_part)(expected.values));
    c.full_rms += expected.full_rms / static_cast<double>(count);
  }
  return c;
}

}  // namespace

const World &world() {
  static const World job = [] {
    World found{};
    int threading = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threading);
    std::atexit([] {
      int is_over = 0;
      MPI_Finalized(&is_over);
      if (is_over == 0) MPI_Finalize();
    });
    MPI_Comm_rank(MPI_COMM_WORLD, &found.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &found.size);
    return found;
  }();
  return job;
}

Problem Problem::proposed(const Dims &n, GList whole, int32_t kind, double weight) {
  world();
  Problem p{.n = n, .whole = std::move(whole), .kind = kind};
  p.owners.resize(p.whole.size());
  const ferry_pw_desc desc = p.whole_desc();
  require_success(ferry_mpi_share(&desc, weight, MPI_COMM_WORLD, &p.first_plane, &p.plane_count,
                                  p.owners.data()));
  return with_own_list(std::move(p));
}

Problem Problem::scattered(const Dims &n, GList whole, int32_t kind, uint64_t seed) {
  std::mt19937_64 random(seed);
  Problem p{.n = n, .whole = std::move(whole), .kind = kind};
  std::vector<int32_t> ranks(world().size);
  std::iota(ranks.begin(), ranks.end(), 0);
  std::ranges::shuffle(ranks, random);
  int64_t next = 0;
  for (const int32_t rank : ranks) {
    const int64_t left = n[2] - next;
    const auto count = rank == ranks.back() ? left : static_cast<int64_t>(random() % (left + 1));
    if (rank == world().rank) std::tie(p.first_plane, p.plane_count) = std::pair(next, count);
    next += count;
  }
  std::ranges::shuffle(ranks, random);
  ranks.resize(1 + (random() % ranks.size()));
  std::vector<int32_t> owner_at(n[0] * n[1]);
  for (int32_t &owner : owner_at) owner = ranks[random() % ranks.size()];
  for (const Miller &g : p.whole) {
    const int64_t stick = cell_of({g[0], g[1], 0}, n);
    const int64_t mirror = cell_of({g[0], g[1], 0}, n, -1);
    p.owners.push_back(owner_at[kind == FERRY_PW_REAL_HALF ? std::min(stick, mirror) : stick]);
  }
  return with_own_list(std::move(p));
}

// Each rank in turn cuts some block in two, or goes without.
Problem Problem::in_rows(uint64_t seed) const {
  std::mt19937_64 random(seed);
  using Block = std::array<int64_t, 4>;  // the first plane and row, and the counts of both
  std::vector<Block> blocks{{0, 0, n[2], n[1]}};
  while (std::ssize(blocks) < world().size) {
    Block &old = blocks[random() % blocks.size()];
    const size_t axis = random() % 3 == 0 ? 0 : 1;
    Block cut{};
    if (old[2 + axis] > 1 && random() % 5 != 0) {
      cut = old;
      old[2 + axis] = 1 + static_cast<int64_t>(random() % (old[2 + axis] - 1));
      cut[axis] += old[2 + axis];
      cut[2 + axis] -= old[2 + axis];
    }
    blocks.push_back(cut);
  }
  std::ranges::shuffle(blocks, random);
  Problem p = *this;
  std::tie(p.first_plane, p.first_row, p.plane_count, p.row_count) =
      std::tuple_cat(blocks[world().rank]);
  return p;
}

ferry_pw_desc Problem::whole_desc() const {
  return {.struct_size = sizeof(ferry_pw_desc),
          .n = {n[0], n[1], n[2]},
          .count = std::ssize(whole),
          .miller = detail::flatten<3>(whole),
          .kind = kind,
          .flags = 0,
          .padded_n = {}};
}

ferry_mpi_desc Problem::desc() const {
  return {.struct_size = sizeof(ferry_mpi_desc),
          .n = {n[0], n[1], n[2]},
          .first_plane = first_plane,
          .plane_count = plane_count,
          .count = std::ssize(mine),
          .miller = detail::flatten<3>(mine),
          .kind = kind,
          .flags = flags,
          .padded_n = {padded_n[0], padded_n[1]},
          .first_row = first_row,
          .row_count = row_count};
}

OwnedPlan Problem::plan(MPI_Comm comm) const {
  const ferry_mpi_desc share = desc();
  ferry_mpi_plan *made = nullptr;
  require_success(ferry_mpi_plan_create(&share, comm, &made));
  return OwnedPlan(made);
}

Values Problem::slab_of(const Values &grid) const {
  Values block;
  for (int64_t z = first_plane; z < first_plane + plane_count; ++z)
    std::copy_n(grid.begin() + (n[0] * (first_row + (n[1] * z))), n[0] * rows(),
                std::back_inserter(block));
  return block;
}

Values Problem::list_of(const Values &coefficients) const {
  Values own;
  for (size_t g = 0; g < whole.size(); ++g) {
    if (owners[g] == world().rank) own.push_back(coefficients[g]);
  }
  return own;
}

double rms_difference(const Values &got, const Values &expected) {
  const auto count = static_cast<double>(got.size());
  const double own = got.empty() ? 0 : rms_error(got, expected);
  std::array<double, 2> sums{own * own * count, count};
  PMPI_Allreduce(MPI_IN_PLACE, sums.data(), 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return std::sqrt(sums[0] / std::max(sums[1], 1.0));
}

void check_transforms(const Problem &p, ferry_mpi_plan *plan, uint64_t seed, int64_t count) {
  CAPTURE(world().rank, p.n, p.kind, p.whole.size(), seed, count);
  const uint64_t own_seed = seed + world().rank;
  const double scale = 0.3 + static_cast<double>(seed % 3);
  const int64_t slab_distance = p.slab_points() + static_cast<int64_t>(own_seed % 2);
  const int64_t list_distance = std::ssize(p.mine) + static_cast<int64_t>(own_seed % 3);
  const Positions in_slabs = consecutive(p.slab_points(), count, slab_distance);
  const Positions in_lists = consecutive(std::ssize(p.mine), count, list_distance);
  const Stream own_stream;
  ferry_stream *const stream = own_seed % 5 < 2 ? own_stream.get() : nullptr;

  for (const bool forward : {true, false}) {
    CAPTURE(forward);
    const Case c = make_case(p, forward, scale, seed, count);
    Array from(forward ? in_slabs : in_lists, forward && p.real(), some_memtype(own_seed), c.input);
    Array to(forward ? in_lists : in_slabs, !forward && p.real(), some_memtype(own_seed / 4));
    if (count == 1) {
      require_success((forward ? ferry_mpi_forward : ferry_mpi_backward)(plan, from.data(),
                                                                         to.data(), scale, stream));
    } else {
      require_success((forward ? ferry_mpi_forward_many : ferry_mpi_backward_many)(
          plan, count, from.data(), forward ? slab_distance : list_distance, to.data(),
          forward ? list_distance : slab_distance, scale, stream));
    }
    from.require_unchanged();
    const Values got = to.read();
    CHECK(rms_difference(got, c.serial) <= tolerance * c.full_rms);
    CHECK(rms_difference(got, c.defined) <= tolerance * c.full_rms);
  }
}

}  // namespace ferry::test
