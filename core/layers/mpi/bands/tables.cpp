#include "layers/mpi/bands/tables.hpp"

namespace ferry::mpi {
namespace {

// An exchange adds tables of its own to the plan of the pairs.
int64_t table_bytes(const DistributedPlan &plan, bool has_pairs) {
  const auto &n = plan.desc().n;
  return ((has_pairs ? 48 : 32) * plan.all_vectors()) + (16 * n[0] * n[1]) +
         (256 * (n[0] + n[1] + n[2])) + 4096;
}

}  // namespace

int64_t Tables::bytes_of(const Request &r) {
  int64_t bytes = 0;
  for (const auto &plan : r.distributed) {
    if (&plan == std::ranges::find(r.distributed, plan))
      bytes += table_bytes(*plan, r.has_pairs() && plan == &r.plan());
  }
  return bytes;
}

void Tables::reserve(const Request &r, Budget &budget) {
  budget.spend(bytes_of(r));
  for (size_t i = 0; i < r.distributed.size(); ++i) {
    rooms_[i] = mpi::reserve(r.distributed[i],
                             table_bytes(*r.distributed[i], i == 0 && r.has_pairs()), budget.bound);
    if (!rooms_[i]) budget.spend(budget.bound + 1);
  }
}

// A lone rank works on the caller's own grids.
void Tables::make(size_t plan, const Request &request, const Operand &miller) {
  if (!lacks(plan)) return;
  const DistributedPlan &of = *request.distributed[plan];
  const ferry_mpi_desc &desc = of.desc();
  rooms_[plan]->tables =
      PwPlan(std::to_array(desc.n),
             std::span(reinterpret_cast<const Miller *>(miller.data), of.all_vectors()), desc.kind,
             desc.flags, of.comm().size() == 1 ? std::to_array(desc.padded_n) : Padding{});
}

std::array<ferry_pw_plan *, 3> Tables::plans() const {
  std::array<ferry_pw_plan *, 3> plans{};
  for (size_t i = 0; i < plans.size() && rooms_[i]; ++i) plans[i] = rooms_[i]->tables.get();
  return plans;
}

}  // namespace ferry::mpi
