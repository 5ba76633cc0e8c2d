#include "opencl/memory.hpp"

#include <cstring>

#include "opencl/discovery.hpp"
#include "toolkit/blocks.hpp"

namespace ferry::opencl {
namespace {

struct Allocation {
  ferry_memtype type;
  Device *device;
  void *start;
  cl_mem buffer;  // if pinned
};

toolkit::Blocks<Allocation> &blocks() {
  static auto &all = *new toolkit::Blocks<Allocation>;
  return all;
}

Allocation allocate_pinned(Device &device, size_t bytes) {
  cl_mem buffer = create("clCreateBuffer", clCreateBuffer, device.context(),
                         CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, nullptr);
  cl_int code = CL_SUCCESS;
  // A queue of its own, so that the map waits for no other work.
  cl_command_queue queue = device.create_queue();
  void *const start = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                         bytes, 0, nullptr, nullptr, &code);
  device.drop_queue(queue);
  if (code != CL_SUCCESS) clReleaseMemObject(buffer);
  check(code, "clEnqueueMapBuffer");
  return {.type = FERRY_MEMORY_PINNED, .device = &device, .start = start, .buffer = buffer};
}

Allocation allocate_shared(Device &device, size_t bytes, ferry_memtype type) {
  const bool unified = type == FERRY_MEMORY_UNIFIED;
  if (unified && !is_fine_grained(device.id())) {
    throw Failure(FERRY_UNSUPPORTED,
                  name_of(device.id()) +
                      " lacks the fine-grained shared virtual memory that unified memory needs. "
                      "Use pinned and device memory, and leave FERRY_UNIFIED off.");
  }
  const cl_svm_mem_flags flags = CL_MEM_READ_WRITE | (unified ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0);
  void *const start = clSVMAlloc(device.context(), flags, bytes, 0);
  if (start == nullptr) throw Failure(FERRY_OUT_OF_MEMORY, "clSVMAlloc gave nothing");
  return {.type = type, .device = &device, .start = start, .buffer = nullptr};
}

// OpenCL aligns to its largest type at most, which is 128 bytes.
ferry_status allocate(void *, size_t bytes, ferry_memtype type, void **block) {
  const ferry_allocation_group &host = *services().host->allocation;
  if (type == FERRY_MEMORY_HOST) return host.allocate(host.context, bytes, type, block);
  return answer([&] {
    Device &device = current_device();
    const size_t padded = bytes + toolkit::alignment_slack;
    const auto most = info<cl_ulong>(clGetDeviceInfo, device.id(), CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    if (padded > most) {
      throw Failure(FERRY_OUT_OF_MEMORY,
                    "the device limits one block to " + std::to_string(most) + " bytes");
    }
    const Allocation made = type == FERRY_MEMORY_PINNED ? allocate_pinned(device, padded)
                                                        : allocate_shared(device, padded, type);
    *block = blocks().add(made.start, bytes, made);
  });
}

ferry_status release(void *, void *block, size_t bytes, ferry_memtype type) {
  const ferry_allocation_group &host = *services().host->allocation;
  if (type == FERRY_MEMORY_HOST) return host.release(host.context, block, bytes, type);
  return answer([&] {
    const Allocation gone = blocks().remove(block, bytes);
    if (type != FERRY_MEMORY_PINNED) {
      clSVMFree(gone.device->context(), gone.start);
      return;
    }
    cl_command_queue queue = gone.device->queue(nullptr);
    check(clEnqueueUnmapMemObject(queue, gone.buffer, gone.start, 0, nullptr, nullptr),
          "clEnqueueUnmapMemObject");
    check(clReleaseMemObject(gone.buffer), "clReleaseMemObject");
    check(clFlush(queue), "clFlush");
  });
}

ferry_status locate(void *, const void *pointer, ferry_memtype *type, int32_t *device) {
  return answer([&] {
    const std::optional<Allocation> found = blocks().find(pointer);
    *type = found ? found->type : FERRY_MEMORY_HOST;
    if (found) *device = found->device->index();
  });
}

// Null for memory that is the host's.
const Device *sharer_of(const void *pointer) {
  const std::optional<Allocation> found = blocks().find(pointer);
  return found && found->type != FERRY_MEMORY_PINNED ? found->device : nullptr;
}

ferry_status copy(void *, void *to, const void *from, size_t bytes, void *stream) {
  return answer([&] {
    check_reach(to);
    check_reach(from);
    cl_command_queue queue = current_device().queue(stream);
    check(clEnqueueSVMMemcpy(queue, CL_FALSE, to, from, bytes, 0, nullptr, nullptr),
          "clEnqueueSVMMemcpy");
    check(clFlush(queue), "clFlush");
  });
}

// OpenCL fills only shared memory, so the host's is filled once the queue gets there.
ferry_status fill(void *, void *to, int32_t value, size_t bytes, void *stream) {
  return answer([&] {
    check_reach(to);
    cl_command_queue queue = current_device().queue(stream);
    if (sharer_of(to) == nullptr) {
      check(clFinish(queue), "clFinish");
      std::memset(to, value, bytes);
      return;
    }
    const auto pattern = static_cast<unsigned char>(value);
    check(clEnqueueSVMMemFill(queue, to, &pattern, 1, bytes, 0, nullptr, nullptr),
          "clEnqueueSVMMemFill");
    check(clFlush(queue), "clFlush");
  });
}

}  // namespace

void check_reach(const void *pointer) {
  const Device *const owner = sharer_of(pointer);
  if (owner == nullptr || owner == &current_device()) return;
  throw Failure(FERRY_INVALID_ARGUMENT,
                "the unified memory is on device " + std::to_string(owner->index()) +
                    ", but the work is on device " + std::to_string(current_device().index()) +
                    ". Make both on one device.");
}

uint64_t bytes_held(const Device &device) {
  return blocks().bytes_where([&](const Allocation &allocation) {
    return allocation.device == &device && allocation.type != FERRY_MEMORY_PINNED;
  });
}

constinit const ferry_allocation_group allocation_group{.struct_size = sizeof allocation_group,
                                                        .context = nullptr,
                                                        .allocate = allocate,
                                                        .release = release};

constinit const ferry_memory_group memory_group{.struct_size = sizeof memory_group,
                                                .context = nullptr,
                                                .locate = locate,
                                                .copy = copy,
                                                .fill = fill};

}  // namespace ferry::opencl
