// The entry points of ferry/mpi.h.
#include <cmath>
#include <numeric>

#include "layers/mpi/bands/memory.hpp"
#include "layers/mpi/plan/share.hpp"
#include "layers/mpi/run.hpp"
#include "layers/mpi/wire/checksum.hpp"
#include "toolkit/operators.hpp"

using namespace ferry::mpi;
using ferry::toolkit::refuse;
using ferry::toolkit::require;
using ferry::toolkit::Role;

// A handle has its plan's address, by which DistributedPlan::named knows it.
struct ferry_mpi_plan : DistributedPlan {
  using DistributedPlan::DistributedPlan;
  ~ferry_mpi_plan() { forget_tables(this); }
};

namespace {

template <class Body>
ferry_status guarded(const char *call, const Body &body) noexcept {
  const ferry::Range range(call);
  Fault fault;
  fault.attempt(body);
  if (fault.status == FERRY_SUCCESS) return FERRY_SUCCESS;
  std::array<char, sizeof fault + 64> text{};
  std::snprintf(text.data(), text.size(), "%s: %s", call, fault.text.data());
  return ferry_set_last_error(fault.status, text.data());
}

// Outside MPI's lifetime the handle cannot be converted, and the call is refused for that.
MPI_Comm from_fortran(int32_t comm) {
  return is_running() ? MPI_Comm_f2c(comm) : MPI_COMM_NULL;
}

template <class Args, ferry_status (*serial)(ferry_pw_plan *, const Args *, double, ferry_stream *)>
ferry_status run_serial(const Request &r, std::span<ferry_pw_plan *const> plans,
                        const ferry::toolkit::Part *part, ferry_stream *stream) {
  Args args =
      part != nullptr ? r.arguments_for<Args>(*part) : *static_cast<const Args *>(r.arguments);
  for (size_t i = 1; i < r.plans.size(); ++i) Request::set(&args, r.plans[i].at, plans[i]);
  return serial(plans[0], &args, r.scale, stream);
}

template <auto serial, class Args>
ferry_status run_operator(const char *name, ferry_mpi_plan *plan, const Args *given, double scale,
                          ferry_stream *stream) {
  Args args{};
  const auto read = [&] {
    args = ferry::toolkit::read_arguments(given);
    ferry::toolkit::ShortList<const DistributedPlan *, 3> plans{plan};
    const auto shape_of = [&](ferry_pw_plan *other, const char *argument) -> auto & {
      plans.push_back(&plan->named(other, argument));
      return plans[plans.size() - 1]->shape();
    };
    const auto description = ferry::toolkit::describe(args, plan->shape(), shape_of);
    return Request{description, plans, run_serial<Args, serial>, scale, stream};
  };
  return guarded(name, [&] {
    require_running();
    run_call(name, require(plan, "the plan"), stream, std::cref(read));
  });
}

ferry_status run_serial_transform(const Request &r, std::span<ferry_pw_plan *const> plans,
                                  const ferry::toolkit::Part * /*none*/, ferry_stream *stream) {
  const Operand &from = r.operands[0];
  const Operand &to = r.operands[1];
  return (r.steps[0].kind == Step::forward ? ferry_pw_forward_many : ferry_pw_backward_many)(
      plans[0], r.count, from.data, from.layout.distance(), to.data, to.layout.distance(), r.scale,
      stream);
}

// A transform is an operator of one step. A batch of one field matches a call that takes one.
ferry_status transform(const char *name, Step::Kind way, ferry_mpi_plan *plan, int64_t count,
                       const void *input, int64_t input_distance, void *output,
                       int64_t output_distance, double scale, ferry_stream *stream) {
  const auto read = [&] {
    Request r{{.count = count}, {plan}, run_serial_transform, scale, stream};
    r.plans.push_back({"the plan", nullptr, &plan->shape(), 0});
    r.steps.push_back({.kind = way, .is_scaled = true});
    const auto add = [&](bool is_grid, const void *data, int64_t distance, Role role) {
      const Layout &field = is_grid ? plan->shape().space : plan->shape().frequency;
      r.add(Operand::per_field(is_grid ? "planes" : "coefficients", data,
                               field.repeated(count, distance), role),
            {is_grid ? Space::grid : Space::list}, nullptr);
    };
    add(way == Step::forward, input, input_distance, Role::read);
    add(way != Step::forward, output, output_distance, Role::written);
    return r;
  };
  return guarded(name, [&] {
    require_running();
    run_call(way == Step::forward ? "ferry_mpi_forward" : "ferry_mpi_backward",
             require(plan, "the plan"), stream, std::cref(read));
  });
}

// Makes *plan, or for an update keeps it if it fits on every rank. Messages count planes from
// `origin`.
ferry_status make(bool updates, const ferry_mpi_desc *given, MPI_Comm comm, ferry_mpi_plan **plan,
                  int64_t origin) {
  const char *const call = updates ? "ferry_mpi_plan_update" : "ferry_mpi_plan_create";
  return guarded(call, [&] {
    ferry_mpi_plan *const old = plan != nullptr ? std::exchange(*plan, nullptr) : nullptr;
    std::unique_ptr<ferry_mpi_plan> fitting(updates ? old : nullptr);
    const auto ranks = Communicator::of(comm);
    ferry_mpi_desc desc{};
    Votes votes;
    Fault fault;
    fault.attempt([&] {
      require(plan, "the pointer to the plan");
      desc = ferry::toolkit::read_descriptor(given);
      const bool fits = fitting && &fitting->comm() == ranks.get() && fitting->is_made_from(desc);
      votes = fits ? Votes{.greatest_plan = fitting->number(),
                           .least_plan = INT64_MAX - fitting->number()}
                   : Votes{.plan_differs = 1};
    });
    const std::array terms{Term{"n[0]", desc.n[0]}, Term{"n[1]", desc.n[1]},
                           Term{"n[2]", desc.n[2]}, Term{"kind", desc.kind},
                           Term{"the flag FERRY_SINGLE", desc.flags & FERRY_SINGLE}};
    ranks->agree(call, fault, terms, votes);
    if (votes.plan_differs != 0 || votes.greatest_plan != INT64_MAX - votes.least_plan) {
      fitting.reset();
      ranks->together([&] { fitting = std::make_unique<ferry_mpi_plan>(ranks); });
      fitting->create(desc, origin);
    }
    require(plan, "the pointer to the plan") = fitting.release();
  });
}

using Figures = std::array<uint64_t, 4>;

ferry_pool_stats reduce(const Communicator &ranks, const ferry_pool_stats &mine, MPI_Op operation) {
  Figures all{mine.held, mine.in_use, mine.peak, mine.allocations};
  check_mpi(
      MPI_Allreduce(MPI_IN_PLACE, all.data(), all.size(), MPI_UINT64_T, operation, ranks.get()),
      "MPI_Allreduce");
  return {sizeof(ferry_pool_stats), all[0], all[1], all[2], all[3]};
}

}  // namespace

ferry_status ferry_mpi_share(const ferry_pw_desc *whole, double weight, MPI_Comm comm,
                             int64_t *first_plane, int64_t *plane_count, int32_t *owners) {
  return guarded(__func__, [&] {
    const auto ranks = Communicator::of(comm);
    ferry_pw_desc list{};
    int64_t sum = 0;
    std::vector<double> weights;
    Fault fault;
    fault.attempt([&] {
      list = ferry::toolkit::read_descriptor(whole);
      check_list(list);
      if (!std::isfinite(weight) || weight < 0) refuse("weight is {}. Give 0 or more.", weight);
      require(first_plane, "first_plane");
      require(plane_count, "plane_count");
      if (list.count > 0) require(owners, "owners");
      sum = checksum(std::span(list.miller, 3 * list.count));
      weights.resize(ranks->size());
    });
    ranks->agree("ferry_mpi_share", fault,
                 {{"n[0]", list.n[0]},
                  {"n[1]", list.n[1]},
                  {"n[2]", list.n[2]},
                  {"kind", list.kind},
                  {"count", list.count},
                  {"the checksum of miller", sum}});
    ranks->gather(weight, weights.data());
    if (std::ranges::max(weights) == 0)
      throw AgreedFailure(FERRY_INVALID_ARGUMENT,
                          "every weight is 0. Give some rank a greater one.");
    ranks->together([&] {
      const std::vector<int64_t> planes = share_evenly(list.n[2], weights, ranks->nodes.turns());
      share_vectors(list, weights, owners);
      *first_plane = std::accumulate(planes.begin(), planes.begin() + ranks->rank(), int64_t{0});
      *plane_count = planes[ranks->rank()];
    });
  });
}

ferry_status ferry_mpi_plan_create(const ferry_mpi_desc *desc, MPI_Comm comm,
                                   ferry_mpi_plan **plan) {
  return make(false, desc, comm, plan, 0);
}

ferry_status ferry_mpi_plan_update(const ferry_mpi_desc *desc, MPI_Comm comm,
                                   ferry_mpi_plan **plan) {
  return make(true, desc, comm, plan, 0);
}

void ferry_mpi_plan_destroy(ferry_mpi_plan *plan) {
  delete plan;
}

ferry_status ferry_mpi_forward(ferry_mpi_plan *plan, const void *planes, void *coefficients,
                               double scale, ferry_stream *stream) {
  return transform(__func__, Step::forward, plan, 1, planes, 0, coefficients, 0, scale, stream);
}

ferry_status ferry_mpi_backward(ferry_mpi_plan *plan, const void *coefficients, void *planes,
                                double scale, ferry_stream *stream) {
  return transform(__func__, Step::backward, plan, 1, coefficients, 0, planes, 0, scale, stream);
}

ferry_status ferry_mpi_forward_many(ferry_mpi_plan *plan, int64_t count, const void *planes,
                                    int64_t plane_distance, void *coefficients,
                                    int64_t coefficient_distance, double scale,
                                    ferry_stream *stream) {
  return transform(__func__, Step::forward, plan, count, planes, plane_distance, coefficients,
                   coefficient_distance, scale, stream);
}

ferry_status ferry_mpi_backward_many(ferry_mpi_plan *plan, int64_t count, const void *coefficients,
                                     int64_t coefficient_distance, void *planes,
                                     int64_t plane_distance, double scale, ferry_stream *stream) {
  return transform(__func__, Step::backward, plan, count, coefficients, coefficient_distance,
                   planes, plane_distance, scale, stream);
}

ferry_status ferry_mpi_apply(ferry_mpi_plan *plan, const ferry_apply_args *args, double scale,
                             ferry_stream *stream) {
  return run_operator<ferry_pw_apply>(__func__, plan, args, scale, stream);
}

ferry_status ferry_mpi_add_density(ferry_mpi_plan *plan, const ferry_density_args *args,
                                   double scale, ferry_stream *stream) {
  return run_operator<ferry_pw_add_density>(__func__, plan, args, scale, stream);
}

ferry_status ferry_mpi_convolve(ferry_mpi_plan *plan, const ferry_convolve_args *args, double scale,
                                ferry_stream *stream) {
  return run_operator<ferry_pw_convolve>(__func__, plan, args, scale, stream);
}

ferry_status ferry_mpi_exchange(ferry_mpi_plan *plan, const ferry_exchange_args *args, double scale,
                                ferry_stream *stream) {
  return run_operator<ferry_pw_exchange>(__func__, plan, args, scale, stream);
}

ferry_status ferry_mpi_pool_stats_get(ferry_memtype type, MPI_Comm comm, ferry_pool_stats *most,
                                      ferry_pool_stats *total) {
  return guarded(__func__, [&] {
    const auto ranks = Communicator::of(comm);
    ferry_pool_stats mine{};
    mine.struct_size = sizeof mine;
    Fault fault;
    fault.attempt([&] {
      if (most != nullptr) ferry::toolkit::check_struct_size(*most, "most");
      if (total != nullptr) ferry::toolkit::check_struct_size(*total, "total");
      ferry::check(ferry_pool_stats_get(type, &mine));
    });
    ranks->agree("ferry_mpi_pool_stats_get", fault, {{"type", type}});
    const ferry_pool_stats maxima = reduce(*ranks, mine, MPI_MAX);
    const ferry_pool_stats sums = reduce(*ranks, mine, MPI_SUM);
    if (most != nullptr) ferry::toolkit::write_output(maxima, most, "most");
    if (total != nullptr) ferry::toolkit::write_output(sums, total, "total");
  });
}

ferry_status ferry_mpi_share_f(const ferry_pw_desc *whole, double weight, int32_t comm,
                               int64_t *first_plane, int64_t *plane_count, int32_t *owners) {
  return ferry_mpi_share(whole, weight, from_fortran(comm), first_plane, plane_count, owners);
}

ferry_status ferry_mpi_plan_create_f(const ferry_mpi_desc *desc, int32_t comm,
                                     ferry_mpi_plan **plan) {
  return make(false, desc, from_fortran(comm), plan, 1);
}

ferry_status ferry_mpi_plan_update_f(const ferry_mpi_desc *desc, int32_t comm,
                                     ferry_mpi_plan **plan) {
  return make(true, desc, from_fortran(comm), plan, 1);
}

ferry_status ferry_mpi_pool_stats_get_f(ferry_memtype type, int32_t comm, ferry_pool_stats *most,
                                        ferry_pool_stats *total) {
  return ferry_mpi_pool_stats_get(type, from_fortran(comm), most, total);
}

// A fault is reported before a difference in the call, so which call this claims to be is no
// matter.
ferry_status ferry_mpi_withdraw(ferry_mpi_plan *plan, MPI_Comm comm) {
  Fault refusal;
  refusal.record(FERRY_INVALID_ARGUMENT, ferry_last_error());
  return guarded("ferry_mpi", [&] {
    require_running();
    (plan != nullptr ? plan->comm() : *Communicator::of(comm)).agree("", refusal);
  });
}

ferry_status ferry_mpi_withdraw_f(ferry_mpi_plan *plan, int32_t comm) {
  return ferry_mpi_withdraw(plan, plan != nullptr ? MPI_COMM_NULL : from_fortran(comm));
}
