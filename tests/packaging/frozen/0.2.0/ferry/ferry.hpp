// The C++20 API of ferry. It adds owning types, checked arrays and exceptions to the C API, and is
// header-only. The C headers define what each call does, and `get()` gives an object's C handle.
#ifndef FERRY_FERRY_HPP
#define FERRY_FERRY_HPP

#include "cpp/plane_waves.hpp"
#include "cpp/plans.hpp"
#include "cpp/resources.hpp"
#include "ferry.h"

#endif
