// Takes device memory from acc_malloc, and leaves everything else to the layer beneath.
#include "openacc/runtime.hpp"
#include "toolkit/blocks.hpp"
#include "toolkit/entry.hpp"

namespace ferry::openacc {
namespace {

using toolkit::Failure;

// None of these is ever destroyed, so that blocks can be freed late in exit.
const ferry_services *services = nullptr;
const Runtime *runtime = nullptr;
const ferry_table *beneath = nullptr;
toolkit::Blocks<void *> *allocations = nullptr;
DeviceType device_type = host_device;

void check(ferry_status status) {
  if (status != FERRY_SUCCESS) throw Failure(status);
}

// Makes ferry's current device OpenACC's for this thread, then restores the caller's.
class OnCurrentDevice {
 public:
  OnCurrentDevice()
      : callers_type_(runtime->acc_get_device_type()),
        callers_device_(runtime->acc_get_device_num(callers_type_)) {
    check(beneath->devices->current(beneath->devices->context, &device_));
    const int count = runtime->acc_get_num_devices(device_type);
    if (device_ < 0 || device_ >= count) {
      throw Failure(FERRY_UNAVAILABLE, "OpenACC has " + std::to_string(count) +
                                           " devices, so it cannot allocate on device " +
                                           std::to_string(device_) + ". Choose a lower one.");
    }
    // Even if nothing changes: GCC's acc_free aborts on a thread that has not used OpenACC yet.
    runtime->acc_set_device_num(device_, device_type);
  }

  ~OnCurrentDevice() {
    if (callers_type_ == device_type && callers_device_ == device_) return;
    runtime->acc_set_device_num(callers_device_, callers_type_);
    // That moved the vendor's current device too.
    beneath->devices->select(beneath->devices->context, device_);
  }

  OnCurrentDevice(const OnCurrentDevice &) = delete;
  OnCurrentDevice &operator=(const OnCurrentDevice &) = delete;

  [[nodiscard]] bool holds(const void *block) const {
    ferry_memtype type = FERRY_MEMORY_HOST;
    int32_t device = -1;
    return beneath->memory->locate(beneath->memory->context, block, &type, &device) ==
               FERRY_SUCCESS &&
           type != FERRY_MEMORY_HOST && (type != FERRY_MEMORY_DEVICE || device == device_);
  }

 private:
  DeviceType callers_type_;
  int callers_device_;
  int32_t device_ = 0;
};

// Activation makes no context, so it cannot try a block. Each is checked here instead.
ferry_status allocate(void *, size_t bytes, ferry_memtype type, void **block) {
  const ferry_allocation_group &other = *beneath->allocation;
  if (type != FERRY_MEMORY_DEVICE) return other.allocate(other.context, bytes, type, block);
  return toolkit::answer(*services, [&] {
    const OnCurrentDevice scope;
    void *const allocation = runtime->acc_malloc(bytes + toolkit::alignment_slack);
    if (allocation == nullptr) throw Failure(FERRY_OUT_OF_MEMORY, "acc_malloc gave nothing");
    if (device_type != host_device && !scope.holds(allocation)) {
      runtime->acc_free(allocation);
      throw Failure(FERRY_UNAVAILABLE,
                    std::string("acc_malloc gave memory that is not on the chosen ") +
                        beneath->streams->api + " device. Let both see the same devices.");
    }
    *block = allocations->add(allocation, bytes, allocation);
  });
}

ferry_status release(void *, void *block, size_t bytes, ferry_memtype type) {
  const ferry_allocation_group &other = *beneath->allocation;
  if (type != FERRY_MEMORY_DEVICE) return other.release(other.context, block, bytes, type);
  return toolkit::answer(*services, [&] {
    const OnCurrentDevice scope;
    runtime->acc_free(allocations->remove(block, bytes));
  });
}

ferry_status probe(const ferry_services *core, int32_t *priority) {
  services = core;
  *priority = 0;
  return toolkit::answer(*services, [] {
    runtime = new Runtime;
    allocations = new toolkit::Blocks<void *>;
    services->note(("the OpenACC runtime is " + runtime->file).c_str());
  });
}

void check_stack(const std::string &api) {
  // Asked for the type of a device that it lacks, GCC's runtime ends the process.
  if (runtime->acc_get_num_devices(default_device) < 1) {
    throw Failure(FERRY_UNAVAILABLE, runtime->file + " has no device (check ACC_DEVICE_TYPE)");
  }
  device_type = runtime->acc_get_device_type();
  if (runtime->may_share_memory(device_type, api)) return;
  const bool on_host = device_type == host_device;
  throw Failure(FERRY_UNAVAILABLE,
                runtime->file + " allocates on " + (on_host ? "the host" : "a GPU") +
                    ", whose memory is not device memory to " + api + " (" +
                    (on_host ? "use openacc alone, or set ACC_DEVICE_TYPE to the GPU's"
                             : "use cuda+openacc or hip+openacc, whichever that GPU is") +
                    ")");
}

ferry_status activate(const ferry_services *, const ferry_table *below, const ferry_table **table) {
  static constexpr ferry_allocation_group allocation{.struct_size = sizeof allocation,
                                                     .context = nullptr,
                                                     .allocate = allocate,
                                                     .release = release};
  static ferry_table own{};
  own.struct_size = sizeof own;
  own.allocation = &allocation;
  beneath = below;
  *table = &own;
  return toolkit::answer(*services, [] { check_stack(beneath->streams->api); });
}

}  // namespace
}  // namespace ferry::openacc

const ferry_plugin *ferry_plugin_entry() {
  static const ferry_plugin plugin{.struct_size = sizeof plugin,
                                   .abi_major = FERRY_PLUGIN_ABI_MAJOR,
                                   .runtime_library = nullptr,
                                   .probe = ferry::openacc::probe,
                                   .activate = ferry::openacc::activate};
  return &plugin;
}
