#include "openacc/runtime.hpp"

#include <dlfcn.h>

#include "toolkit/entry.hpp"

namespace ferry::openacc {
namespace {

// The first in the loader's order, and so the one that the application's own calls reach.
template <class Function>
void bind(Function &function, const char *name) {
  function = reinterpret_cast<Function>(dlsym(RTLD_DEFAULT, name));
  if (function != nullptr) return;
  throw toolkit::Failure(FERRY_UNAVAILABLE,
                         std::string("the process has no OpenACC runtime with ") + name +
                             " (link one, as GCC does with -fopenacc)");
}

}  // namespace

Runtime::Runtime() {
  bind(acc_malloc, "acc_malloc");
  bind(acc_free, "acc_free");
  bind(acc_get_num_devices, "acc_get_num_devices");
  bind(acc_get_device_type, "acc_get_device_type");
  bind(acc_get_device_num, "acc_get_device_num");
  bind(acc_set_device_num, "acc_set_device_num");
  Dl_info info{};
  if (dladdr(reinterpret_cast<void *>(acc_malloc), &info) != 0) file = info.dli_fname;
}

// GCC's types are those of its openacc.h. Another runtime's vendor shows only in its first block.
bool Runtime::may_share_memory(DeviceType type, const std::string &api) const {
  constexpr DeviceType gcc_nvidia = 5;
  constexpr DeviceType gcc_radeon = 8;
  if (type == host_device) return api == "host";
  const bool is_gcc = file.find("libgomp") != std::string::npos;
  if (api == "cuda") return !is_gcc || type == gcc_nvidia;
  return api == "hip" && (!is_gcc || type == gcc_radeon);
}

}  // namespace ferry::openacc
