// Writes the program of one stage, phase by phase, and launches it.
#pragma once

#include "gpu/own/axis.hpp"
#include "gpu/own/program.hpp"

namespace ferry::gpu::own {

template <class Real>
class Stage : public StageProgram<Real> {
 public:
  explicit Stage(const Axis &axis) : axis_(axis) { this->n = axis.n; }

  // All passes of one direction. Those in the middle use the tile.
  void backward(Port source, Port sink);
  void forward(Port source, Port sink);

  // Backward, times the real factor, and forward.
  void multiply_between(Port source, Port sink);

  // The latest pass also multiplies by this.
  void scale_by(double by);

  // A phase on the points of the sparse side, or on those of the dense side.
  void on_frequencies(PhaseKind kind);
  void on_points(PhaseKind kind);

  // `stream` is the table's object.
  void launch(int64_t bands, void *stream);

 private:
  Phase &add(PhaseKind kind, const RadixPass &pass, int32_t items);
  Phase &latest() { return this->phases[this->phase_count - 1]; }

  const Axis &axis_;
};

}  // namespace ferry::gpu::own
