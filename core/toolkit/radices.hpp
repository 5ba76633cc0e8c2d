// The ways to split the length of a transform into passes.
#pragma once

#include <cstddef>
#include <vector>

namespace ferry::toolkit {

// Calls visit(radices) for each way to write n as a product of radices from 2 to `largest`, in
// falling order. There is none if n has a larger prime factor.
template <class Visit>
void for_each_factoring(size_t n, size_t largest, const Visit &visit,
                        std::vector<size_t> taken = {}) {
  if (n == 1) {
    visit(taken);
    return;
  }
  taken.emplace_back();
  for (size_t radix = largest; radix > 1; --radix) {
    taken.back() = radix;
    if (n % radix == 0) for_each_factoring(n / radix, radix, visit, taken);
  }
}

}  // namespace ferry::toolkit
