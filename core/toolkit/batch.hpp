// The limit on the fields in one call.
#pragma once

#include "toolkit/refusal.hpp"

namespace ferry::toolkit {

inline void check_batch(int64_t count) {
  if (count < 0 || count > int64_t{1} << 40)
    refuse("count is {}. Give a number from 0 to 2^40.", count);
}

}  // namespace ferry::toolkit
