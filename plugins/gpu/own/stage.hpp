// Writes the program of one stage, phase by phase, and launches it.
#pragma once

#include "gpu/own/axis.hpp"
#include "gpu/own/program.hpp"

namespace ferry::gpu::own {

// The choices that change a plan's speed, and never its results.
struct Tuning {
  // Reads the settings, and the limit of the current device.
  static Tuning current();

  int32_t threads;      // in a block
  int32_t lines;        // in a tile, at most
  size_t shared_bytes;  // for a tile, unless it has only two lines
  int32_t bands;        // in one step of a batch
};

template <class Real>
class Stage : public Program<Real> {
 public:
  Stage(const Axis &axis, const Tuning &tuning) : axis_(axis), tuning_(tuning) { this->n = axis.n; }

  // All passes of one direction. Those in the middle use the tile.
  void backward(Port source, Port sink);
  void forward(Port source, Port sink);

  // Backward, times the real factor, and forward.
  void multiply_between(Port source, Port sink);

  // The latest pass also multiplies by this.
  void scale_by(double by);

  // A phase on the points of the sparse side, or on those of the dense side.
  void on_frequencies(Task task);
  void on_points(Task task);

  // `stream` is the table's object.
  void launch(int64_t bands, void *stream);

 private:
  Phase &add(Task task, const Pass &pass, int32_t items);
  Phase &latest() { return this->phases[this->phase_count - 1]; }

  const Axis &axis_;
  const Tuning &tuning_;
};

}  // namespace ferry::gpu::own
