// An index map that is uploaded once, in the forms that the gather and scatter kernels read.
#pragma once

#include "gpu/device_tables.hpp"
#include "gpu/kernels.hpp"
#include "gpu/vendor.hpp"

namespace ferry::gpu {

template <class Real>
class DeviceMap {
 public:
  // Declines with FERRY_UNSUPPORTED what its 32-bit tables cannot index.
  DeviceMap(DeviceTables &tables, const ferry_map_desc &desc);

  // With several planes, a field is that many boxes and its list is [entry][plane]. The boxes of
  // all fields must then be consecutive.
  void gather(const Real *box, Real *list, int64_t fields, const Distances &distances, double scale,
              void *stream, int64_t planes = 1) const;
  void scatter(const Real *list, Real *box, int64_t fields, const Distances &distances,
               double scale, void *stream, int64_t planes = 1) const;

 private:
  template <class Kernel>
  void launch(Kernel kernel, int64_t fields, int64_t planes, void *stream) const;

  int64_t cells_;
  int64_t entries_;
  int64_t target_count_ = 0;
  Real weight_;
  DeviceTables::Table<uint32_t> sources_;
  DeviceTables::Table<Target> targets_;
};

}  // namespace ferry::gpu
