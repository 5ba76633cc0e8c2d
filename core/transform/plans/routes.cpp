#include "transform/plans/routes.hpp"

#include "runtime/log.hpp"
#include "runtime/runtime.hpp"

namespace ferry::core {
namespace {

template <class Desc>
OperationPtr first_route(const Desc &desc, const char *what) {
  const ferry_table &table = table_for(desc.flags);
  OperationPtr operation;
  in_order_of_fallback(routes_of(table, group_for<Desc>(table)), false, [&](int route) {
    if (route == host_route && (desc.flags & FERRY_ON_HOST) != 0)
      fail(FERRY_UNSUPPORTED, "neither the backend nor the host can do {}", what);
    operation = make_route(desc, route);
    if (!operation) return Outcome::declined;
    if (route == composed_route) log(FERRY_LOG_INFO, "composing {} from simpler steps", what);
    if (route == host_route) log(FERRY_LOG_INFO, "staging {} through the host", what);
    return Outcome::serves;
  });
  return operation;
}

}  // namespace

const ferry_table &table_for(int64_t flags) {
  return (flags & FERRY_ON_HOST) != 0 ? runtime().host : runtime().table;
}

OperationPtr make_operation(const ferry_fft_desc &desc) {
  return first_route(desc, "an FFT");
}

OperationPtr make_operation(const ferry_map_desc &desc) {
  return first_route(desc, "scatter and gather");
}

OperationPtr make_operation(const ferry_pw_desc &desc) {
  return first_route(desc, "a plane-wave transform");
}

OperationPtr make_operation(const ferry_plane_desc &desc) {
  return first_route(desc, "a plane transform");
}

OperationPtr make_operation(const ferry_stick_desc &desc) {
  return first_route(desc, "a stick transform");
}

}  // namespace ferry::core
