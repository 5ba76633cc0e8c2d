/* yaxt's xt_gpu_* calls, on ferry: this header replaces yaxt's xt_gpu.h, and libferry_yaxt
 * (pkg-config ferry-yaxt) its xt_gpu.c and xt_cuda.c. ferry.h does not include it. Each call starts
 * ferry if need be. On failure it prints ferry's message and aborts. */
#ifndef FERRY_YAXT_H
#define FERRY_YAXT_H

#include "status.h"

enum xt_memtype { XT_MEMTYPE_HOST = 0, XT_MEMTYPE_DEVICE = 1, XT_MEMTYPE_COUNT = 2 };

FERRY_API void xt_gpu_init(void);

/* Never null. Device memory is on the calling thread's current device, and on the host backend it
 * is ordinary memory. */
FERRY_API void *xt_gpu_malloc(size_t bytes, enum xt_memtype memtype);

/* Freeing device memory waits for its device first. Null is fine. */
FERRY_API void xt_gpu_free(void *block, enum xt_memtype memtype);

/* Returns with the copy complete. */
FERRY_API void xt_gpu_memcpy(void *to, const void *from, size_t bytes, enum xt_memtype to_memtype,
                             enum xt_memtype from_memtype);

/* Any pointer, interior ones included. A GPU's unified memory is XT_MEMTYPE_DEVICE. Pinned, unknown
 * and null pointers are XT_MEMTYPE_HOST, and so is everything on the host backend. */
FERRY_API enum xt_memtype xt_gpu_get_memtype(const void *pointer);

/* Profiler ranges. Both return 0. */
FERRY_API int xt_gpu_instr_push(const char *name);
FERRY_API int xt_gpu_instr_pop(void);

#ifdef XT_GPU_INSTR_ENABLE
#define XT_GPU_INSTR_PUSH(name) xt_gpu_instr_push(#name)
#define XT_GPU_INSTR_POP xt_gpu_instr_pop()
#else
#define XT_GPU_INSTR_PUSH(name)
#define XT_GPU_INSTR_POP
#endif

#endif
