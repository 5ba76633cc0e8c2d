// The part of the vendor layer that CUDA and HIP spell alike but for a prefix. One source file of
// each plugin includes its vendor's names.hpp, and then this.
#pragma once

#include <fmt/format.h>

#include <tuple>

#include "gpu/blocks.hpp"
#include "gpu/capture.hpp"

// Calls cudaName or hipName, and throws if it fails.
#define FERRY_CALL(name, ...) check(FERRY_NATIVE(name)(__VA_ARGS__), FERRY_NATIVE_PREFIX #name)

// NOLINTBEGIN(misc-definitions-in-headers): a plugin includes it once
namespace ferry::gpu::vendor {

using NativeError = FERRY_NATIVE(Error_t);
using NativeEvent = FERRY_NATIVE(Event_t);
using NativeStream = FERRY_NATIVE(Stream_t);
using CaptureMode = FERRY_NATIVE(StreamCaptureMode);

inline void check(NativeError error, const char *call) {
  if (error == FERRY_NATIVE(Success)) return;
  forget_error();
  throw Failure(error == out_of_memory ? FERRY_OUT_OF_MEMORY : FERRY_FAILURE,
                fmt::format("{} failed: {} ({})", call, FERRY_NATIVE(GetErrorString)(error),
                            FERRY_NATIVE(GetErrorName)(error)));
}

// Every use of a stream comes through here.
inline NativeStream native(Stream stream) {
  check_not_capturing(stream);
  return static_cast<NativeStream>(stream);
}

// Queues a kernel that the device has been prepared for.
inline void launch_kernel(const void *function, const Blocks &blocks, void **arguments,
                          Stream stream) {
  FERRY_CALL(LaunchKernel, function, dim3(blocks.count), dim3(blocks.threads), arguments,
             blocks.shared_bytes, native(stream));
}

inline void describe_memory(ferry_device_info &info) {
  size_t free = 0;
  size_t total = 0;
  FERRY_CALL(MemGetInfo, &free, &total);
  info.free_bytes = free;
  info.total_bytes = total;
}

void *allocate(size_t bytes, ferry_memtype type) {
  void *block = nullptr;
  if (type == FERRY_MEMORY_PINNED)
    check(allocate_pinned(&block, bytes), "allocating pinned memory");
  if (type == FERRY_MEMORY_DEVICE) FERRY_CALL(Malloc, &block, bytes);
  if (type == FERRY_MEMORY_UNIFIED)
    FERRY_CALL(MallocManaged, &block, bytes, FERRY_NATIVE(MemAttachGlobal));
  return block;
}

void release(void *block, ferry_memtype type) {
  type == FERRY_MEMORY_PINNED ? check(free_pinned(block), "freeing pinned memory")
                              : FERRY_CALL(Free, block);
}

inline int attribute(decltype(wave_attribute) which) {
  int device = 0;
  int value = 0;
  FERRY_CALL(GetDevice, &device);
  FERRY_CALL(DeviceGetAttribute, &value, which, device);
  return value;
}

int32_t threads_in_wave() {
  return attribute(wave_attribute);
}

size_t most_shared_bytes() {
  return attribute(shared_bytes_attribute);
}

// A number that no other block of this process has had, or 0 if the address is in no block. It is
// `if_unknown` where the device has failed and cannot tell. The vendor's file defines it.
uint64_t number_of_block(void *block, uint64_t if_unknown);

Witness place_witness() {
  Witness witness;
  if (FERRY_NATIVE(Malloc)(&witness.block, 1) == FERRY_NATIVE(Success))
    return {witness.block, number_of_block(witness.block, 0)};
  forget_error();
  return {};
}

// Work that a reset has ended counts as complete, so a fault must never pass for one.
bool is_still_there(const Witness &witness) {
  return number_of_block(witness.block, witness.number) == witness.number;
}

int32_t device_count() {
  int count = 0;
  FERRY_CALL(GetDeviceCount, &count);
  return count;
}

void select_device(int32_t device) {
  FERRY_CALL(SetDevice, device);
}

void synchronize_device() {
  FERRY_CALL(DeviceSynchronize, );
}

void copy(void *to, const void *from, size_t bytes, Stream stream) {
  FERRY_CALL(MemcpyAsync, to, from, bytes, FERRY_NATIVE(MemcpyDefault), native(stream));
}

void fill(void *to, int32_t value, size_t bytes, Stream stream) {
  FERRY_CALL(MemsetAsync, to, value, bytes, native(stream));
}

Stream create_stream() {
  NativeStream stream = nullptr;
  FERRY_CALL(StreamCreateWithFlags, &stream, FERRY_NATIVE(StreamNonBlocking));
  return stream;
}

void destroy_stream(Stream stream) {
  FERRY_CALL(StreamDestroy, native(stream));
}

void synchronize_stream(Stream stream) {
  FERRY_CALL(StreamSynchronize, native(stream));
}

void wait_for_event(Stream stream, Event event) {
  FERRY_CALL(StreamWaitEvent, native(stream), static_cast<NativeEvent>(event), 0);
}

// Any other error comes again from the call that uses the stream.
bool is_capturing(Stream stream) {
  auto status = FERRY_NATIVE(StreamCaptureStatusNone);
  const NativeError error =
      FERRY_NATIVE(StreamIsCapturing)(static_cast<NativeStream>(stream), &status);
  if (error == FERRY_NATIVE(Success)) return status != FERRY_NATIVE(StreamCaptureStatusNone);
  forget_error();
  return error == FERRY_NATIVE(ErrorStreamCaptureImplicit);
}

int relax_capture_mode() {
  CaptureMode mode = FERRY_NATIVE(StreamCaptureModeRelaxed);
  std::ignore = FERRY_NATIVE(ThreadExchangeStreamCaptureMode)(&mode);
  return mode;
}

void restore_capture_mode(int mode) {
  auto callers = static_cast<CaptureMode>(mode);
  std::ignore = FERRY_NATIVE(ThreadExchangeStreamCaptureMode)(&callers);
}

Event create_event() {
  NativeEvent event = nullptr;
  FERRY_CALL(EventCreateWithFlags, &event, FERRY_NATIVE(EventDisableTiming));
  return event;
}

void destroy_event(Event event) {
  FERRY_CALL(EventDestroy, static_cast<NativeEvent>(event));
}

void record_event(Event event, Stream stream) {
  FERRY_CALL(EventRecord, static_cast<NativeEvent>(event), native(stream));
}

void synchronize_event(Event event) {
  FERRY_CALL(EventSynchronize, static_cast<NativeEvent>(event));
}

bool is_complete(Event event) {
  const NativeError error = FERRY_NATIVE(EventQuery)(static_cast<NativeEvent>(event));
  error == FERRY_NATIVE(ErrorNotReady) ? forget_error()
                                       : check(error, FERRY_NATIVE_PREFIX "EventQuery");
  return error == FERRY_NATIVE(Success);
}

}  // namespace ferry::gpu::vendor
// NOLINTEND(misc-definitions-in-headers)
