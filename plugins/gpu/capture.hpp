// A caller may be capturing one of its streams into a graph. ferry cannot join a capture, since the
// pool would hand out a graph's scratch again before the graph had run. So it refuses that stream,
// and keeps its other work from ending the capture.
#pragma once

#include "gpu/context.hpp"

namespace ferry::gpu {

// A vendor layer calls this before it uses a stream.
inline void check_not_capturing(vendor::Stream stream) {
  if (!vendor::is_capturing(stream)) return;
  throw Failure(FERRY_UNSUPPORTED,
                "the stream is being captured into a graph, or waits for one that is, and ferry's "
                "work cannot be captured. End the capture first, or use another stream.");
}

// By default the vendors end every capture when a thread allocates memory, queries an event or
// waits. This exempts the thread for as long as it lasts.
class BesideCapture {
 public:
  BesideCapture() : callers_mode_(vendor::relax_capture_mode()) {}
  ~BesideCapture() { vendor::restore_capture_mode(callers_mode_); }
  BesideCapture(const BesideCapture &) = delete;
  BesideCapture &operator=(const BesideCapture &) = delete;

 private:
  int callers_mode_;
};

}  // namespace ferry::gpu
