/* ferry: device memory, streams, FFTs and plane-wave transforms on a backend chosen at run time. */
#ifndef FERRY_FERRY_H
#define FERRY_FERRY_H

#include "device.h"
#include "fft.h"
#include "map.h"
#include "memory.h"
#include "mirror.h"
#include "partial.h"
#include "pool.h"
#include "pw.h"
#include "pw_halves.h"
#include "range.h"
#include "runtime.h"
#include "status.h"
#include "stream.h"

#endif
