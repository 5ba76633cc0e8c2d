// Choosing how an operation is done: by the backend whole, composed from its FFT, scatter and
// gather, or on the host. Each takes a checked descriptor that is not empty.
#pragma once

#include "toolkit/options.hpp"
#include "transform/plans/backend_operation.hpp"
#include "transform/plans/composition.hpp"
#include "transform/plans/descriptors.hpp"
#include "transform/trials/contest.hpp"

namespace ferry::core {

// The groups that a plan with these flags is offered to first.
const ferry_table &table_for(int64_t flags);

// Each gives the first route in the order of fallback that takes the plan.
OperationPtr make_operation(const ferry_fft_desc &desc);
OperationPtr make_operation(const ferry_map_desc &desc);
OperationPtr make_operation(const ferry_pw_desc &desc);
OperationPtr make_operation(const ferry_plane_desc &desc);
OperationPtr make_operation(const ferry_stick_desc &desc);
OperationPtr make_operation(const CheckedPartial &partial);

// One route, or null if it declines the plan.
template <class Desc>
OperationPtr make_route(Desc desc, int route) {
  const ferry_table &table = table_for(desc.flags);
  if (route < composed_route) return ask(table, desc, route);
  if (route == host_route) {
    desc.flags |= FERRY_ON_HOST;
    return make_operation(desc);
  }
  if constexpr (requires { compose(desc); }) {
    const uint64_t precision = toolkit::is_single(desc) ? FERRY_TAKES_SINGLE : FERRY_TAKES_DOUBLE;
    if (takes(table, table.fft, precision)) return compose(desc);
  }
  return nullptr;
}

}  // namespace ferry::core
