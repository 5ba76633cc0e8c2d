#include "transform/routes.hpp"

#include "runtime/error.hpp"
#include "runtime/log.hpp"
#include "runtime/runtime.hpp"
#include "toolkit/options.hpp"
#include "transform/backend_operation.hpp"
#include "transform/composition.hpp"

namespace ferry::core {
namespace {

template <class Desc>
OperationPtr ask_host(const Desc &desc, const char *what) {
  OperationPtr operation = ask(runtime().host, desc);
  if (operation) log(FERRY_LOG_INFO, "staging {} through the host", what);
  return operation;
}

template <class Desc>
OperationPtr make_primitive(const Desc &desc, const char *what) {
  OperationPtr operation = ask(table_for(desc.flags), desc);
  if constexpr (requires { compose(desc); }) {
    if (!operation && has_fft_for(desc)) operation = compose(desc);
  }
  if (!operation) operation = ask_host(desc, what);
  if (!operation) fail(FERRY_UNSUPPORTED, "neither the backend nor the host can do {}", what);
  return operation;
}

template <class Desc>
OperationPtr make_plane_wave(const Desc &desc, const char *what) {
  OperationPtr operation = ask(table_for(desc.flags), desc);
  // With no FFT of the backend's own to compose, the host's fused transform is the faster route.
  if (!operation && !has_fft_for(desc)) operation = ask_host(desc, what);
  if (operation) return operation;
  log(FERRY_LOG_INFO, "composing {} from FFT, scatter and gather", what);
  return compose(desc);
}

}  // namespace

const ferry_table &table_for(int64_t flags) {
  return (flags & FERRY_ON_HOST) != 0 ? runtime().host : runtime().table;
}

OperationPtr make_operation(const ferry_fft_desc &desc) {
  return make_primitive(desc, "an FFT");
}

OperationPtr make_operation(const ferry_map_desc &desc) {
  return make_primitive(desc, "scatter and gather");
}

OperationPtr make_operation(const ferry_pw_desc &desc) {
  return make_plane_wave(desc, "a plane-wave transform");
}

OperationPtr make_operation(const ferry_plane_desc &desc) {
  return make_plane_wave(desc, "a plane transform");
}

OperationPtr make_operation(const ferry_stick_desc &desc) {
  return make_plane_wave(desc, "a stick transform");
}

}  // namespace ferry::core
