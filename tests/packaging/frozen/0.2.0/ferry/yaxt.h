/* yaxt's xt_gpu_ calls, on ferry. This header replaces yaxt's xt_gpu.h. libferry_yaxt (pkg-config
 * ferry-yaxt) replaces its xt_gpu.c and xt_cuda.c. ferry.h does not include this header. Each call
 * starts ferry if need be. On failure it prints ferry's message and aborts. */
#ifndef FERRY_YAXT_H
#define FERRY_YAXT_H

#include "status.h"

/* The kinds of memory that yaxt knows. */
enum xt_memtype {
  XT_MEMTYPE_HOST = 0,   /* host memory */
  XT_MEMTYPE_DEVICE = 1, /* device memory */
  XT_MEMTYPE_COUNT = 2   /* the number of kinds */
};

/* Starts ferry. */
FERRY_API void xt_gpu_init(void);

/* Allocates a block, and never returns null. Device memory is on the calling thread's current
 * device. On the host backend it is ordinary memory. */
FERRY_API void *xt_gpu_malloc(size_t bytes, enum xt_memtype memtype);

/* Frees a block. For device memory it waits for that device first. Null is fine. */
FERRY_API void xt_gpu_free(void *block, enum xt_memtype memtype);

/* Copies bytes, and returns with the copy complete. */
FERRY_API void xt_gpu_memcpy(void *to, const void *from, size_t bytes, enum xt_memtype to_memtype,
                             enum xt_memtype from_memtype);

/* Gives the kind of memory that a pointer points into. A GPU's unified memory is XT_MEMTYPE_DEVICE.
 * Pinned, unknown and null pointers are XT_MEMTYPE_HOST, and so is everything on the host
 * backend. */
FERRY_API enum xt_memtype xt_gpu_get_memtype(const void *pointer);

/* Starts a profiler range, and returns 0. */
FERRY_API int xt_gpu_instr_push(const char *name);

/* Ends the innermost profiler range, and returns 0. */
FERRY_API int xt_gpu_instr_pop(void);

#ifdef XT_GPU_INSTR_ENABLE
/* Starts a range whose name is the argument's own text. It is empty without XT_GPU_INSTR_ENABLE. */
#define XT_GPU_INSTR_PUSH(name) xt_gpu_instr_push(#name)
/* Ends that range. It is empty without XT_GPU_INSTR_ENABLE. */
#define XT_GPU_INSTR_POP xt_gpu_instr_pop()
#else
#define XT_GPU_INSTR_PUSH(name)
#define XT_GPU_INSTR_POP
#endif

#endif
