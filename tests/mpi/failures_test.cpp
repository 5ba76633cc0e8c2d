// In each test the last rank is at fault. Every rank must get the error, and go on to work.
#include <fmt/format.h>

#include <cmath>

#include "mpi/watch.hpp"
#include "mpi/world.hpp"

using namespace ferry::test;

namespace {

constexpr Dims grid{8, 9, 10};

Problem sound_problem(int32_t kind = FERRY_PW_COMPLEX) {
  const GList list = sphere(grid, 0.4, 0);
  return Problem::proposed(grid, kind == FERRY_PW_REAL_HALF ? positive_half(list) : list, kind);
}

template <class Spoil>
ferry_status create_spoilt(Problem p, const Spoil &spoil) {
  if (is_culprit()) spoil(p);
  const ferry_mpi_desc desc = p.desc();
  ferry_mpi_plan *plan = nullptr;
  const ferry_status status = ferry_mpi_plan_create(&desc, MPI_COMM_WORLD, &plan);
  CHECK(plan == nullptr);
  return status;
}

ferry_status share(Problem &p, double weight) {
  const ferry_pw_desc desc = p.whole_desc();
  return ferry_mpi_share(&desc, weight, MPI_COMM_WORLD, &p.first_plane, &p.plane_count,
                         p.owners.data());
}

// A plan with its arrays, which must still work when the test is over.
struct Job {
  Job() = default;
  Job(const Job &) = delete;
  Job &operator=(const Job &) = delete;

  ferry_status forward(int64_t count = 1) {
    return ferry_mpi_forward_many(plan.get(), count, slab.data(), p.slab_points(), list.data(),
                                  std::ssize(p.mine), 1, nullptr);
  }
  void check_still_works() const { check_transforms(p, plan.get(), 1); }

  Setting slabs = on_schedule("slabs");
  Problem p = sound_problem();
  OwnedPlan plan = p.plan();
  Values slab = Values(2 * p.slab_points());
  Values list = Values(2 * p.mine.size());
};

}  // namespace

TEST_CASE("a bad share is refused on every rank", "[mpi]") {
  const Problem p = sound_problem();
  require_refused(
      create_spoilt(p, [](Problem &q) { --q.plane_count; }),
      {"no rank has plane 9", world().size < 6 ? culprit() : "rank 4", "ends at plane 8"});
  require_refused(create_spoilt(p, [](Problem &q) { ++q.plane_count; }),
                  {culprit(), "Give planes from 0 to 9"});
  require_refused(create_spoilt(p, [](Problem &q) { q.mine[0][1] = INT32_MIN; }),
                  {culprit(), "-2147483648"});
  require_refused(create_spoilt(p, [](Problem &q) { q.mine.push_back(q.mine[0]); }),
                  {culprit(), "name the same cell"});
  require_refused(create_spoilt(p, [](Problem &) { setenv("FERRY_MPI_GPU_AWARE", "maybe", 1); }),
                  {culprit(), "FERRY_MPI_GPU_AWARE=\"maybe\""});
  unsetenv("FERRY_MPI_GPU_AWARE");
  require_refused(create_spoilt(p, [](Problem &q) { q.flags = 64; }), {culprit(), "flags is 64"});
  require_refused(create_spoilt(p, [](Problem &q) { q.padded_n = {8, 7}; }),
                  {culprit(), "padded_n[1] is 7"});
  const ferry_mpi_desc desc = p.desc();
  ferry_mpi_plan *plan = nullptr;
  require_refused(ferry_mpi_plan_create(is_culprit() ? nullptr : &desc, MPI_COMM_WORLD, &plan),
                  {culprit(), "desc is null"});
  require_refused(ferry_mpi_plan_create(&desc, MPI_COMM_WORLD, is_culprit() ? nullptr : &plan),
                  {culprit(), "is null"});
  require_refused(ferry_mpi_plan_create(&desc, MPI_COMM_NULL, &plan), {"MPI_COMM_NULL"});
}

TEST_CASE("ranks that contradict each other are named", "[mpi][several]") {
  const Problem p = sound_problem();
  require_refused(create_spoilt(p, [](Problem &q) { q.n[1] = 12; }),
                  {culprit() + ": n[1] is 12, but 9 on rank 0"});
  require_refused(create_spoilt(p, [](Problem &q) { q.kind = FERRY_PW_REAL; }),
                  {culprit() + ": kind is 0"});
  require_refused(create_spoilt(p, [](Problem &q) { q.flags = FERRY_SINGLE; }),
                  {culprit() + ": the flag FERRY_SINGLE is 1, but 0"});
  require_refused(create_spoilt(p, [](Problem &q) { --q.first_plane, ++q.plane_count; }),
                  {culprit() + " claims plane", fmt::format("rank {} has too", world().size - 2)});
  require_refused(
      create_spoilt(p, [](Problem &q) { ++q.first_plane, --q.plane_count; }),
      {"no rank has plane", world().size < 6 ? culprit() + " starts at" : "rank 4 ends at"});
  for (const int32_t kind : {FERRY_PW_COMPLEX, FERRY_PW_REAL, FERRY_PW_REAL_HALF}) {
    const Problem q = sound_problem(kind);
    size_t g = 0;
    while (q.owners[g] != 0 || q.whole[g][0] == 0) ++g;
    const int32_t sign = kind == FERRY_PW_COMPLEX ? 1 : -1;
    const Miller taken{sign * q.whole[g][0], sign * q.whole[g][1], 5};
    require_refused(create_spoilt(q, [&](Problem &r) { r.mine.push_back(taken); }),
                    {culprit() + ": it claims the stick", "which rank 0 has too"});
  }
}

TEST_CASE("blocks of rows that do not tile the grid are refused", "[mpi][several]") {
  Problem p = sound_problem();
  const auto [rank, size] = world();
  p.first_plane = 0, p.plane_count = grid[2], p.first_row = rank,
  p.row_count = is_culprit() ? grid[1] - rank : 1;
  const std::string before = fmt::format("rank {}", size - 2);
  require_refused(
      create_spoilt(p, [](Problem &q) { --q.first_row, ++q.row_count; }),
      {fmt::format("{} claims row {} of plane 0, which {} has too", culprit(), size - 2, before)});
  require_refused(
      create_spoilt(p, [](Problem &q) { ++q.first_row, --q.row_count; }),
      {fmt::format("no rank has row {} of plane 0", size - 1), before, culprit() + " starts at"});
  require_refused(create_spoilt(p, [](Problem &q) { --q.plane_count; }),
                  {fmt::format("no rank has row {} of plane 9", size - 1), before});
  require_refused(create_spoilt(p, [](Problem &q) { ++q.row_count; }),
                  {culprit(), "Give rows from 0 to 8"});
  require_refused(create_spoilt(p, [](Problem &q) { q.row_count = 0; }),
                  {culprit(), "a rank with none gives no planes"});
  require_refused(create_spoilt(p, [](Problem &q) { q.padded_n = {0, 1}; }),
                  {culprit(), "padded_n[1] is 1"});
  check_transforms(p, p.plan().get(), 1);
}

TEST_CASE("an array may start in a grid's trailing padding", "[mpi]") {
  Problem p = sound_problem();
  p.padded_n = {grid[0], grid[1] + 20};
  Values memory(p.slab_size() + p.mine.size());
  const OwnedPlan plan = p.plan();
  require_success(ferry_mpi_forward(plan.get(), memory.data(),
                                    memory.data() + p.slab_size() - (20 * grid[0]), 1, nullptr));
}

TEST_CASE("calls that do not match are refused", "[mpi][several]") {
  Job job;
  require_refused(job.forward(is_culprit() ? 2 : 1), {culprit() + ": count is 2, but 1"});
  require_refused(job.forward(is_culprit() ? 0 : 1), {culprit() + ": count is 0, but 1"});
  require_refused(is_culprit() ? ferry_mpi_backward(job.plan.get(), job.list.data(),
                                                    job.slab.data(), 1, nullptr)
                               : job.forward(),
                  {culprit() + " called ferry_mpi_backward, but rank 0 called ferry_mpi_forward"});
  Job other;
  require_refused((is_culprit() ? other : job).forward(), {culprit() + ": the plan's number"});
  job.check_still_works();
}

TEST_CASE("bad arguments on one rank change nothing on any", "[mpi]") {
  Job job;
  std::ranges::fill(job.list, 7);
  const auto forward = [&](int64_t count, const void *slab, int64_t distance) {
    if (!is_culprit()) return job.forward(2);
    return ferry_mpi_forward_many(job.plan.get(), count, slab, distance, job.list.data(),
                                  std::ssize(job.p.mine), 1, nullptr);
  };
  const int64_t packed = job.p.slab_points();
  require_refused(forward(-1, job.slab.data(), packed), {culprit(), "count is -1"});
  require_refused(forward(2, nullptr, packed), {culprit(), "planes is null"});
  require_refused(forward(2, job.slab.data(), 3), {culprit(), "planes: a stride or distance of 3"});
  require_refused(forward(INT64_MAX, job.slab.data(), packed), {culprit(), "count"});
  require_refused(forward(2, job.list.data(), packed), {culprit(), "overlap"});
  CHECK(std::ranges::count(job.list, Complex(7)) == std::ssize(job.list));
  job.check_still_works();
}

TEST_CASE("a rank that fails to allocate or to run fails them all", "[mpi]") {
  for (const char *call : {"ferry_stick_plan_create", "ferry_plane_plan_create"}) {
    require_refused(create_spoilt(sound_problem(), [&](Problem &) { watch.failing = call; }),
                    {culprit(), call}, FERRY_OUT_OF_MEMORY);
  }
  Job job;
  for (const std::string call :
       {"ferry_malloc_on", "ferry_plane_forward", "MPI_Alltoallv", "ferry_stick_forward"}) {
    if (is_culprit()) watch.failing = call;
    require_refused(job.forward(2), {culprit(), call},
                    call == "ferry_malloc_on" ? FERRY_OUT_OF_MEMORY : FERRY_FAILURE);
  }
  job.check_still_works();
}

TEST_CASE("a full device fails every rank", "[mpi][last-on-sim]") {
  Job job;
  std::vector<ferry::Buffer<char>> hoard;
  for (size_t bytes = size_t{1} << 32; is_culprit() && bytes > 0;) {
    try {
      hoard.emplace_back(bytes, FERRY_MEMORY_DEVICE);
    } catch (const ferry::Error &) {
      bytes /= 2;
    }
  }
  require_refused(job.forward(), {culprit()}, FERRY_OUT_OF_MEMORY);
  hoard.clear();
  job.check_still_works();
}

TEST_CASE("bad weights are refused", "[mpi]") {
  Problem p = sound_problem();
  require_refused(share(p, is_culprit() ? -1 : 1), {culprit(), "weight is -1"});
  require_refused(share(p, is_culprit() ? std::nan("") : 1), {culprit(), "weight is nan"});
  require_refused(share(p, 0), {"every weight is 0"});
}

TEST_CASE("lists that differ between ranks are refused", "[mpi][several]") {
  Problem p = sound_problem();
  if (is_culprit()) std::swap(p.whole[1], p.whole[2]);
  require_refused(share(p, 1), {culprit(), "checksum of miller"});
}

TEST_CASE("a call before MPI_Init is refused", "[.uninitialised]") {
  ferry_pool_stats most{};
  require_refused(ferry_mpi_pool_stats_get_f(FERRY_MEMORY_HOST, 0, &most, nullptr), {"MPI_Init"});
}
