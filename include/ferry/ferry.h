/* The C API of ferry: plane-wave transforms and operators, FFTs, device memory and streams, on a
 * backend that is chosen at run time. The manual's page of concepts defines the terms that these
 * headers use.
 *
 * Every struct that you pass begins with `struct_size`. Zero the struct, set that member to the
 * struct's sizeof, and then set the members that you need. Your source then compiles with
 * later releases too, whose new members default to zero. */
#ifndef FERRY_FERRY_H
#define FERRY_FERRY_H

#include "device.h"
#include "fft.h"
#include "map.h"
#include "memory.h"
#include "mirror.h"
#include "operators.h"
#include "options.h"
#include "partial.h"
#include "pointwise.h"
#include "pool.h"
#include "pw.h"
#include "pw_halves.h"
#include "range.h"
#include "runtime.h"
#include "status.h"
#include "stream.h"

#endif
