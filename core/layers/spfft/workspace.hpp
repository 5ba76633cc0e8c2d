// What stands behind SpFFT's Grid: the limits of its transforms, their ranks, and the buffer for
// the space domain that they share.
#pragma once

#include <ferry/memory.h>

#include <array>
#include <memory>

#include "layers/spfft/ranks.hpp"
#include "layers/spfft/types.hpp"

namespace ferry::spfft {

using Dims = std::array<int, 3>;

struct FreeBlock {
  void operator()(void *block) const { ferry_free(block); }
};
using Block = std::unique_ptr<void, FreeBlock>;

Block allocate(size_t bytes, ferry_memtype type);

struct Limits {
  bool single;
  Dims n;
  int columns;  // on this rank
  int planes;   // on this rank
  SpfftProcessingUnitType units;
  int threads;  // under 1 for OpenMP's setting
  SpfftExchangeType exchange = SPFFT_EXCH_DEFAULT;
};

// Makes ferry use one device on the calling thread, while it lives.
class OnDevice {
 public:
  explicit OnDevice(int32_t device);
  ~OnDevice() { ferry_device_override(before_, nullptr); }
  OnDevice(const OnDevice &) = delete;
  OnDevice &operator=(const OnDevice &) = delete;

 private:
  int32_t before_ = FERRY_DEVICE_CHOSEN;
};

class Workspace {
 public:
  // As in SpFFT, a grid for the GPU is on the caller's current device. A program that asks for the
  // host has chosen none, so ferry's choice serves.
  Workspace(const Limits &limits, std::unique_ptr<Ranks> ranks,
            int32_t device = FERRY_DEVICE_CURRENT);

  // Another with the same limits, and with buffers and a communicator of its own.
  std::shared_ptr<Workspace> duplicate() const;

  // Here `threads` is the number in use.
  const Limits &limits() const { return limits_; }
  const Ranks &ranks() const { return *ranks_; }
  // The second is the one that SpFFT reports, which is 0 for a grid on the host.
  int32_t device_in_use() const { return device_; }
  int device() const { return (limits_.units & SPFFT_PU_GPU) != 0 ? device_ : 0; }
  size_t real_bytes() const { return limits_.single ? sizeof(float) : sizeof(double); }
  void *buffer(bool on_device) const { return (on_device ? on_device_ : on_host_).get(); }

 private:
  void check_limits() const;
  Block zeros(ferry_memtype type) const;

  Limits limits_;
  std::unique_ptr<Ranks> ranks_;
  int32_t device_ = 0;
  Block on_host_;
  Block on_device_;  // only for SPFFT_PU_GPU
};

// Limits the calling thread's OpenMP teams, and so the host backend's, while it lives.
class ThreadLimit {
 public:
  explicit ThreadLimit(int threads);
  ~ThreadLimit();
  ThreadLimit(const ThreadLimit &) = delete;
  ThreadLimit &operator=(const ThreadLimit &) = delete;

 private:
  int before_;
};

}  // namespace ferry::spfft
