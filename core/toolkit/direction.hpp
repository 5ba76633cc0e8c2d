#pragma once

#include <cstdint>

namespace ferry::toolkit {

// Forward is exp(-i), and gather; backward is exp(+i), and scatter.
enum class Direction : uint8_t { forward, backward };

}  // namespace ferry::toolkit
