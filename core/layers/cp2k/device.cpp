// The offload_* calls on devices and ranges.
#include "layers/cp2k/device.hpp"

#include <ferry/cp2k.h>

#include <atomic>

#include "toolkit/drop_in.hpp"

namespace ferry::cp2k {
namespace {

constexpr int none = -1;
std::atomic<int> chosen{none};

bool is_host() {
  const char *api = nullptr;
  check(ferry_device_api(&api));
  return std::string_view(api) == "host";
}

}  // namespace

int32_t apply_chosen_device() {
  if (is_host()) return 0;
  int32_t device = chosen;
  check(device == none ? ferry_device_get(&device) : ferry_device_set(device));
  return device;
}

int32_t activate_chosen_device() {
  const int32_t device = apply_chosen_device();
  if (!is_host()) check(ferry_device_activate());
  return device;
}

}  // namespace ferry::cp2k

using namespace ferry::cp2k;
using namespace ferry::drop_in;
using ferry::check;

void offload_init() {
  or_abort(__func__, [] { check(ferry_init()); });
}

// CP2K hands a positive count to other libraries, which would then look for a GPU.
int offload_get_device_count() {
  return or_abort(__func__, [] {
    int32_t count = 0;
    if (!is_host()) check(ferry_device_count(&count));
    return count;
  });
}

void offload_set_chosen_device(int device) {
  chosen = device;
}

int offload_get_chosen_device() {
  return chosen;
}

void offload_activate_chosen_device() {
  or_abort(__func__, activate_chosen_device);
}

void offload_device_synchronize() {
  or_abort(__func__, [] {
    apply_chosen_device();
    check(ferry_device_synchronize());
  });
}

void offload_mem_info(size_t *free_bytes, size_t *total_bytes) {
  or_abort(__func__, [&] {
    ferry_device_info info{};
    info.struct_size = sizeof info;
    apply_chosen_device();
    if (!is_host()) check(ferry_device_describe(&info));
    require(free_bytes, "free") = info.free_bytes;
    require(total_bytes, "total") = info.total_bytes;
  });
}

void offload_timeset(const char *name) {
  ferry_range_push(name);
}

void offload_timestop() {
  ferry_range_pop();
}
