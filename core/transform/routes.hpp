// Choosing how an operation is done: by the backend whole, composed from its FFT, scatter and
// gather, or on the host. Each takes a checked descriptor that is not empty.
#pragma once

#include "toolkit/options.hpp"
#include "transform/descriptors.hpp"
#include "vtable/table.hpp"

namespace ferry::core {

// The groups that a plan with these flags is offered to first.
const ferry_table &table_for(int64_t flags);

// Whether there is an FFT from which to compose this plan.
template <class Desc>
bool has_fft_for(const Desc &desc) {
  const ferry_table &table = table_for(desc.flags);
  return takes(table, table.fft,
               toolkit::demands_of(desc) & (FERRY_TAKES_DOUBLE | FERRY_TAKES_SINGLE));
}

OperationPtr make_operation(const ferry_fft_desc &desc);
OperationPtr make_operation(const ferry_map_desc &desc);
OperationPtr make_operation(const ferry_pw_desc &desc);
OperationPtr make_operation(const ferry_plane_desc &desc);
OperationPtr make_operation(const ferry_stick_desc &desc);
OperationPtr make_operation(const CheckedPartial &partial);

}  // namespace ferry::core
