// A check of the chosen backend and device that needs no other library.
#pragma once

namespace ferry::info {

// The largest relative error in each precision.
struct Errors {
  double in_double;
  double in_single;
};

// Throws if a call fails or a result is wrong.
Errors self_test();

}  // namespace ferry::info
