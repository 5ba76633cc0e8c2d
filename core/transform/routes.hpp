// Choosing how an operation is done: by the backend whole, composed from its FFT, scatter and
// gather, or on the host. Each takes a checked descriptor that is not empty.
#pragma once

#include "transform/descriptors.hpp"
#include "vtable/table.hpp"

namespace ferry::core {

// The groups that a plan with these flags is offered to first.
const ferry_table &table_for(int64_t flags);

OperationPtr make_operation(const ferry_fft_desc &desc);
OperationPtr make_operation(const ferry_map_desc &desc);
OperationPtr make_operation(const ferry_pw_desc &desc);
OperationPtr make_operation(const ferry_plane_desc &desc);
OperationPtr make_operation(const ferry_stick_desc &desc);
OperationPtr make_operation(const CheckedPartial &partial);

}  // namespace ferry::core
