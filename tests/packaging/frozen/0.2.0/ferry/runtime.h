/* Starting and stopping the library. Every ferry call is thread-safe. */
#ifndef FERRY_RUNTIME_H
#define FERRY_RUNTIME_H

#include "status.h"

/* Reads the FERRY_ variables and chooses the backend. This happens once in a process, and later
 * calls repeat the first answer. You need not call it, since the first call that needs a backend
 * does. */
FERRY_API ferry_status ferry_init(void);

/* Flushes the trace, and releases idle memory and caches. Live handles stay valid, and ferry stays
 * usable. You need not call it. */
FERRY_API ferry_status ferry_finalize(void);

/* Gives the backend in use, such as "host" or "cuda+openacc". The text lasts as long as the
 * process. */
FERRY_API ferry_status ferry_backend_name(const char **name);

/* Gives the loaded library's version, as "major.minor.patch". */
FERRY_API const char *ferry_version(void);

/* Receives one fact from ferry_report. The texts last for this one call. They are meant for people,
 * and may change between releases. */
typedef void (*ferry_report_visitor)(void *context, const char *section, const char *item,
                                     const char *key, const char *value);

/* Gives `visit` each fact that ferry-info shows: the plugin files, why each was taken or rejected,
 * the folders, the host and the settings. It probes every plugin, and works even if no backend
 * starts. */
FERRY_API ferry_status ferry_report(ferry_report_visitor visit, void *context);

#endif
