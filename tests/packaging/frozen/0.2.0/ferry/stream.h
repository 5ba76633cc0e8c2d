/* Streams and events. A stream is a queue of work that a device runs in order. An event marks a
 * place in a stream.
 *
 * A call that is given a stream may return before its work is done. Its arrays must stay alive and
 * untouched until then.
 *
 * A call that is given a null stream returns with its result complete. It starts after earlier work
 * on the vendor's legacy default stream, and does not wait for other streams.
 *
 * An array in pageable memory also makes a call return complete, so on the host backend every call
 * does.
 *
 * A call on a stream that is being captured into a graph returns FERRY_UNSUPPORTED, and leaves the
 * capture intact. */
#ifndef FERRY_STREAM_H
#define FERRY_STREAM_H

#include "status.h"

/* A queue of work on one device. */
typedef struct ferry_stream ferry_stream;

/* A place in a stream, which the host or another stream can wait for. */
typedef struct ferry_event ferry_event;

/* Makes a stream on the chosen device. */
FERRY_API ferry_status ferry_stream_create(ferry_stream **stream);

/* Wraps a vendor's stream on the chosen device. That stream stays the caller's, and must outlive
 * the wrapper. `api` must be what ferry_device_api gives. A null handle means the vendor's default
 * stream. */
FERRY_API ferry_status ferry_stream_wrap(const char *api, void *handle, ferry_stream **stream);

/* Gives the vendor's handle, for the caller's own kernels. It lasts as long as the stream. `api`
 * must be what ferry_device_api gives. */
FERRY_API ferry_status ferry_stream_handle(ferry_stream *stream, const char *api, void **handle);

/* Waits until the stream's work is complete. */
FERRY_API ferry_status ferry_stream_synchronize(ferry_stream *stream);

/* Makes later work on the stream start after the work that the event last recorded. */
FERRY_API ferry_status ferry_stream_wait(ferry_stream *stream, ferry_event *event);

/* Waits for the stream's work, and destroys the stream. Null is fine. */
FERRY_API void ferry_stream_destroy(ferry_stream *stream);

/* Makes an event on the chosen device. An event that was never recorded is complete. */
FERRY_API ferry_status ferry_event_create(ferry_event **event);

/* Places the event after the work that is now queued on the stream. */
FERRY_API ferry_status ferry_event_record(ferry_event *event, ferry_stream *stream);

/* Sets `*complete` to 1 if the recorded work is done, and otherwise to 0. It does not wait. */
FERRY_API ferry_status ferry_event_query(ferry_event *event, int32_t *complete);

/* Waits until the recorded work is complete. */
FERRY_API ferry_status ferry_event_synchronize(ferry_event *event);

/* Destroys the event. Null is fine. */
FERRY_API void ferry_event_destroy(ferry_event *event);

#endif
