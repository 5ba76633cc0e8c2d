#include <dlfcn.h>
#include <omp.h>

#include <cstring>

#include "bench/contenders.hpp"
#include "bench/sections.hpp"

namespace ferry::bench {
namespace {

// A round trip must read and write each array once. So does a copy of each.
Contender copy_floor(Problem &problem, int threads) {
  const auto spare = std::make_shared<Buffer<char>>(
      problem.batch * std::max(8 * problem.grid_doubles(), 16 * problem.count()));
  return {"copy", [=, &problem] {
            for (const auto bytes : {std::as_bytes(std::span(problem.grids)),
                                     std::as_bytes(std::span(problem.lists))}) {
              parallel_for(threads, threads, [&](size_t part) {
                const size_t begin = bytes.size() * part / threads;
                std::memcpy(spare->data() + begin, &bytes[begin],
                            (bytes.size() * (part + 1) / threads) - begin);
              });
            }
          }};
}

template <class Real>
void add_peers(Contenders &contenders, ProblemIn<Real> &problem, int threads) {
  for (const Peer<Real> &peer : peers_for(problem)) {
    add_batched(contenders, problem.batch, threads, peer.name, [&](int team) -> FieldTrip {
      return [&problem, transform = peer.make(team, false)](int64_t field) {
        transform.forward(problem.grid(field), problem.coefficients(field));
        transform.backward(problem.coefficients(field), problem.grid(field));
      };
    });
  }
}

// Another build of libferry, beside the one that is linked.
Contender other_release(const std::string &path, Problem &p) {
  void *const library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
  if (library == nullptr) throw std::runtime_error(dlerror());
  const auto theirs = [&]<class Function>(Function *, const char *name) {
    return reinterpret_cast<Function *>(dlsym(library, name));
  };
  const ferry_pw_desc desc{
      sizeof desc, {p.n[0], p.n[1], p.n[2]}, p.count(), p.list.data()->data(), p.kind, 0, {}};
  ferry_pw_plan *made = nullptr;
  if (theirs(ferry_pw_plan_create, "ferry_pw_plan_create")(&desc, &made) != FERRY_SUCCESS) {
    throw std::runtime_error(path + " made no plan");
  }
  const std::shared_ptr<ferry_pw_plan> plan(made,
                                            theirs(ferry_pw_plan_destroy, "ferry_pw_plan_destroy"));
  return {"other ferry",
          [plan, &p, forward = theirs(ferry_pw_forward_many, "ferry_pw_forward_many"),
           backward = theirs(ferry_pw_backward_many, "ferry_pw_backward_many")] {
            forward(plan.get(), p.batch, p.grid(0), p.points(), p.coefficients(0), p.count(),
                    p.scale(), nullptr);
            backward(plan.get(), p.batch, p.coefficients(0), p.count(), p.grid(0), p.points(), 1,
                     nullptr);
          }};
}

}  // namespace

std::vector<Row> time_plane_waves(const Options &options) {
  std::vector<Row> rows;
  for_each_case(options, [&](const Workload &workload, const Dims &n) {
    Problem problem(workload, n);
    for (const int threads : options.threads) {
      omp_set_num_threads(threads);
      Contenders contenders{ferry_round_trip(problem)};
      if (options.peers) add_peers(contenders, problem, threads);
      if (options.peers && problem.real() && problem.batch == 1)
        add_cp2k_recipe(contenders, problem, threads);
      if (!options.against.empty()) contenders.push_back(other_release(options.against, problem));
      for (const Contender &contender : contenders) problem.verify(contender.name, contender.run);
      contenders.push_back(copy_floor(problem, threads));
      add_row(rows, workload.name, to_string(n), threads, race(contenders, options.rounds));
    }
  });
  return rows;
}

std::vector<Row> time_single_precision(const Options &options) {
  std::vector<Row> rows;
  for_each_case(options, [&](const Workload &workload, const Dims &n) {
    if (workload.batch > 1) return;
    ProblemIn<float> problem(workload, n);
    Problem doubles(workload, n);
    for (const int threads : options.threads) {
      omp_set_num_threads(threads);
      Contenders contenders{ferry_round_trip(problem)};
      if (options.peers) add_peers(contenders, problem, threads);
      for (const Contender &contender : contenders) problem.verify(contender.name, contender.run);
      contenders.push_back({"ferry's doubles", ferry_round_trip(doubles).run});
      doubles.verify(contenders.back().name, contenders.back().run);
      add_row(rows, workload.name, to_string(n), threads, race(contenders, options.rounds));
    }
  });
  return rows;
}

}  // namespace ferry::bench
