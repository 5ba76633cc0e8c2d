// Makes host allocations fail. A program that links famine.cpp has its operator new replaced.
#pragma once

#include <cstdint>

namespace ferry::test {

// While one lasts, this thread's allocation number `first` fails, counted from 0. With
// `is_lasting`, all later ones do too.
class Famine {
 public:
  Famine(int64_t first, bool is_lasting);
  ~Famine();
  Famine(const Famine &) = delete;
  Famine &operator=(const Famine &) = delete;

  // Whether an allocation has failed under the latest famine.
  static bool has_struck();
};

}  // namespace ferry::test
