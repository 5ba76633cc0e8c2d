/* Starting and stopping the library. Every ferry call is thread-safe. */
#ifndef FERRY_RUNTIME_H
#define FERRY_RUNTIME_H

#include "status.h"

/* Reads the FERRY_ variables and chooses the backend, once per process: later calls repeat the
 * first answer. Optional, since the first call that needs a backend does the same. */
FERRY_API ferry_status ferry_init(void);

/* Flushes the trace, and releases idle memory and caches. Live handles stay valid and ferry stays
 * usable. Optional. */
FERRY_API ferry_status ferry_finalize(void);

/* The backend in use, such as "host" or "cuda+openacc". The text lasts as long as the process. */
FERRY_API ferry_status ferry_backend_name(const char **name);

/* The loaded library's version, as "major.minor.patch". */
FERRY_API const char *ferry_version(void);

/* Passes on what ferry-info shows, a fact at a time: the plugin files and why each was taken or
 * rejected, the folders, the host and the settings. It works when no backend starts too, and probes
 * every plugin. The texts are for people, may change between releases, and last for one call. */
typedef void (*ferry_report_visitor)(void *context, const char *section, const char *item,
                                     const char *key, const char *value);
FERRY_API ferry_status ferry_report(ferry_report_visitor visit, void *context);

#endif
