// Threads. A call opens at most one OpenMP region, and shares work out by position alone, so its
// result does not depend on the number of threads.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>

#include "host/backend.hpp"
#include "host/context.hpp"

namespace ferry::host {

struct Share {
  int64_t begin;
  int64_t end;

  [[nodiscard]] bool is_empty() const { return begin == end; }
};

// OpenMP's own barrier would also wait for the threads of the region that have no work.
class Barrier {
 public:
  void wait(int64_t threads, bool is_leader);

  // If this is set, the leader adds to it the processor time that it spends waiting.
  std::chrono::nanoseconds *leaders_wait = nullptr;

 private:
  void pass(int64_t threads);

  alignas(64) std::atomic<int64_t> arrived_{0};
  alignas(64) std::atomic<uint32_t> round_{0};
};

// A thread's place in its team. A team of one never enters OpenMP, so it is safe inside the
// caller's own region.
struct Member {
  int64_t rank = 0;
  int64_t size = 1;
  Barrier *gate = nullptr;

  // With fewer items than threads, the lowest ranks get one each.
  [[nodiscard]] Share share(int64_t count) const {
    const int64_t workers = std::min(size, count);
    if (rank >= workers) return {.begin = count, .end = count};
    return {.begin = count * rank / workers, .end = count * (rank + 1) / workers};
  }

  void barrier() const {
    if (size > 1) gate->wait(size, rank == 0);
  }
};

void configure_teams(const Threads &threads);

// The threads worth using for work on this many points, which may change from call to call. It is
// one inside a parallel region, and in a child of fork, where libgomp would hang. With no setting
// from the user, it is also one unless the cores are this process's to use.
int team_size(int64_t points);

// `body` must not throw. It runs in the caller's floating-point modes on every thread.
void run_team(int threads, const std::function<void(const Member &)> &body);

// A step of the work on one field, which threads share in whole items.
struct Stage {
  int64_t items = 0;
  size_t work = 0;  // reals of scratch for each thread that gets an item
};
using Stages = std::array<Stage, 3>;

// Each thread's own scratch, in whole pages. A thread has room only for the stages that it joins.
template <class Real>
class Desks {
 public:
  static size_t in_pages(size_t reals) {
    constexpr size_t page = 4096 / sizeof(Real);
    return (reals + page - 1) / page * page;
  }

  explicit Desks(Stages stages) : stages_(stages) {
    std::ranges::sort(stages_, std::greater{}, &Stage::work);
  }

  // Where a thread's scratch starts. The number of threads gives the size of them all.
  [[nodiscard]] size_t offset(int64_t rank) const {
    size_t reals = 0;
    int64_t seated = 0;
    for (const Stage &stage : stages_) {
      const int64_t more = std::max<int64_t>(std::min(stage.items, rank) - seated, 0);
      reals += more * in_pages(stage.work);
      seated += more;
    }
    return reals;
  }

 private:
  Stages stages_;
};

struct FieldNeeds {
  int64_t points;
  size_t shared;  // reals of scratch for one field, whoever works on it
  Stages stages;
};

// Runs body(member, field, shared, own) on each field. While fields are small and there are enough
// to go round, each thread takes whole ones and no barrier is needed; the team shares the rest.
template <class Real, class Body>
void for_each_field(int64_t count, FieldNeeds needs, const Body &body) {
  constexpr size_t largest_solo = (size_t{16} << 20) / sizeof(Real);
  const int64_t most_solos = needs.shared <= largest_solo ? count : 1;
  const int64_t most_items = std::ranges::max(needs.stages, {}, &Stage::items).items;
  const int threads = static_cast<int>(
      std::min<int64_t>(team_size(count * needs.points), std::max(most_solos, most_items)));
  const bool solo = most_solos >= threads;
  for (Stage &stage : needs.stages) stage.items = solo ? threads : stage.items;
  const Desks<Real> desks(needs.stages);
  const size_t shared = Desks<Real>::in_pages(needs.shared);
  const size_t all_shared = shared * (solo ? threads : 1);
  const Scratch<Real> scratch(all_shared + desks.offset(threads));
  const auto work = [&](const Member &member) {
    Real *const mine = scratch.data() + all_shared + desks.offset(member.rank);
    const int64_t solo_fields = solo ? count - (most_items > 1 ? count % member.size : 0) : 0;
    const Share fields = member.share(solo_fields);
    for (int64_t field = fields.begin; field < fields.end; ++field) {
      body(Member{}, field, scratch.data() + (member.rank * shared), mine);
    }
    for (int64_t field = solo_fields; field < count; ++field) {
      if (field > 0) member.barrier();
      body(member, field, scratch.data(), mine);
    }
  };
  run_team(threads, std::cref(work));
}

}  // namespace ferry::host
