/* Streams and events.
 *
 * A call given a stream may return before its work is done; its arrays must stay alive and
 * untouched until then. A call given a null stream starts after earlier work on the vendor's legacy
 * default stream and returns with its result complete. Pageable memory also makes a call
 * synchronous, so on the host backend every call is. */
#ifndef FERRY_STREAM_H
#define FERRY_STREAM_H

#include "status.h"

typedef struct ferry_stream ferry_stream;
typedef struct ferry_event ferry_event;

FERRY_API ferry_status ferry_stream_create(ferry_stream **stream);

/* Wraps a vendor's stream on the chosen device. It stays the caller's, and must outlive the
 * wrapper. `api` must be what ferry_device_api gives. A null handle is the vendor's default
 * stream. */
FERRY_API ferry_status ferry_stream_wrap(const char *api, void *handle, ferry_stream **stream);

/* The vendor's handle, for the caller's own kernels. It lasts as long as the stream. */
FERRY_API ferry_status ferry_stream_handle(ferry_stream *stream, const char *api, void **handle);

FERRY_API ferry_status ferry_stream_synchronize(ferry_stream *stream);

/* Later work on the stream starts after the work that the event last recorded. */
FERRY_API ferry_status ferry_stream_wait(ferry_stream *stream, ferry_event *event);

/* Waits for the stream's work first. Null is fine. */
FERRY_API void ferry_stream_destroy(ferry_stream *stream);

/* An event that was never recorded is complete. */
FERRY_API ferry_status ferry_event_create(ferry_event **event);
FERRY_API ferry_status ferry_event_record(ferry_event *event, ferry_stream *stream);
FERRY_API ferry_status ferry_event_query(ferry_event *event, int32_t *complete);
FERRY_API ferry_status ferry_event_synchronize(ferry_event *event);
FERRY_API void ferry_event_destroy(ferry_event *event);

#endif
