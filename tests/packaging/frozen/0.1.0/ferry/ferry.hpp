// Owning types, spans and exceptions over the C API. Header-only, C++20. The C headers define what
// each call does; `get()` gives the C handle. The files in cpp/ are parts of this one.
#ifndef FERRY_FERRY_HPP
#define FERRY_FERRY_HPP

#include "cpp/plans.hpp"
#include "cpp/resources.hpp"
#include "ferry.h"

#endif
