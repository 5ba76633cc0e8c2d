// How threads share a density, so that its sums are the same on any number of them.
//
// An *item* is a band, or a group of bands. A few items at a time are loaded, which takes them
// through the sticks: one on each thread, or else each on all the threads. The threads then share
// the planes, so each point has one owner, who adds the items in order.
#pragma once

#include "host/team.hpp"

namespace ferry::host {

struct DensityLoop {
  int64_t items;
  int64_t together;  // items that are loaded at a time
  int64_t planes;
  FieldNeeds needs;  // with the shared scratch of one item

  // Calls load(member, item, its scratch, own) and add(planes, items, the first's scratch, own).
  template <class Real, class Load, class Add>
  void run(const Load &load, const Add &add) const {
    const FieldNeeds all{needs.points, together * needs.shared, needs.stages};
    for_each_field<Real>(1, all, [&](const Member &member, int64_t, Real *shared, Real *own) {
      for (int64_t first = 0; first < items; first += together) {
        const int64_t count = std::min(together, items - first);
        const bool by_item = count >= member.size;
        const Share mine = by_item ? member.share(count) : Share{0, count};
        if (first > 0) member.barrier();
        for (int64_t i = mine.begin; i < mine.end; ++i)
          load(by_item ? Member{} : member, first + i, shared + (i * needs.shared), own);
        member.barrier();
        const Share share = member.share(planes);
        if (!share.is_empty()) add(share, Share{first, first + count}, shared, own);
      }
    });
  }
};

}  // namespace ferry::host
