#include "gpu/device_map.hpp"

#include <algorithm>
#include <vector>

#include "gpu/context.hpp"
#include "toolkit/variables.hpp"

namespace ferry::gpu {
namespace {

// In the order of the box, so that neighbouring threads write neighbouring cells.
std::vector<Target> find_targets(const ferry_map_desc &desc) {
  std::vector<Target> all;
  for (int32_t g = 0; g < desc.count; ++g) {
    if (desc.index[g] >= 0) all.push_back({static_cast<int32_t>(desc.index[g]), g, -1});
    if (desc.mirror != nullptr && desc.mirror[g] >= 0)
      all.push_back({static_cast<int32_t>(desc.mirror[g]), -1, g});
  }
  std::ranges::sort(all, {}, &Target::cell);
  std::vector<Target> merged;
  for (const Target &target : all) {
    if (merged.empty() || merged.back().cell != target.cell) merged.push_back(target);
    merged.back().direct = std::max(merged.back().direct, target.direct);
    merged.back().conjugate = std::max(merged.back().conjugate, target.conjugate);
  }
  return merged;
}

}  // namespace

template <class Real>
DeviceMap<Real>::DeviceMap(DeviceTables &tables, const ferry_map_desc &desc)
    : cells_(desc.cells),
      entries_(desc.count),
      weight_((desc.flags & FERRY_MAP_AVERAGE) != 0 ? 0.5 : 1) {
  if (std::max(cells_, entries_) > toolkit::most_indexed_cells())
    throw Failure(FERRY_UNSUPPORTED, "a map on the device holds under 2^31 cells");
  std::vector<uint32_t> sources(entries_);
  for (int64_t g = 0; g < entries_; ++g) {
    sources[g] = desc.index[g] >= 0 ? 2 * desc.index[g] : (2 * desc.mirror[g]) + 1;
  }
  sources_ = tables.add(sources);
  const std::vector<Target> targets = find_targets(desc);
  target_count_ = std::ssize(targets);
  targets_ = tables.add(targets);
}

template <class Real>
template <class Kernel>
void DeviceMap<Real>::launch(Kernel kernel, int64_t fields, int64_t planes, void *stream) const {
  if (planes == 1) {
    vendor::launch(kernel, fields * kernel.count, handle_of(stream));
    return;
  }
  constexpr int64_t tile = Turned<Kernel>::tile;
  const int64_t tiles = (planes + tile - 1) / tile;
  kernel.distances.box = 2 * cells_;
  vendor::launch(Turned<Kernel>{kernel, planes, tiles}, fields * tiles * kernel.count * tile,
                 handle_of(stream));
}

template <class Real>
void DeviceMap<Real>::gather(const Real *box, Real *list, int64_t fields,
                             const Distances &distances, double scale, void *stream,
                             int64_t planes) const {
  launch(Gather<Real>{sources_.get(), box, list, entries_, distances, static_cast<Real>(scale)},
         fields, planes, stream);
}

template <class Real>
void DeviceMap<Real>::scatter(const Real *list, Real *box, int64_t fields,
                              const Distances &distances, double scale, void *stream,
                              int64_t planes) const {
  const int64_t reals = 2 * cells_ * planes;
  const int64_t together = distances.box == reals ? fields : 1;
  for (int64_t field = 0; target_count_ < cells_ && field < fields; field += together) {
    vendor::fill(box + (field * distances.box), 0, together * reals * sizeof(Real),
                 handle_of(stream));
  }
  launch(Scatter<Real>{targets_.get(), list, box, target_count_, distances,
                       static_cast<Real>(scale), weight_},
         fields, planes, stream);
}

template class DeviceMap<double>;
template class DeviceMap<float>;

}  // namespace ferry::gpu
