#include "gpu/own/stage.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "gpu/blocks.hpp"
#include "gpu/context.hpp"

namespace ferry::gpu::own {

template <class Real>
Phase &Stage<Real>::add(PhaseKind kind, const RadixPass &pass, int32_t items) {
  return this->phases[this->phase_count++] = {.kind = kind, .pass = pass, .items = Divisor(items)};
}

template <class Real>
void Stage<Real>::backward(Port source, Port sink) {
  for (const RadixPass &pass : axis_.passes) {
    Phase &phase = add(PhaseKind::butterflies, pass, pass.butterflies.value);
    phase.source = std::exchange(source, Port::tile);
    phase.goes_backward = true;
  }
  latest().sink = sink;
}

template <class Real>
void Stage<Real>::forward(Port source, Port sink) {
  for (const auto &pass : std::views::reverse(axis_.passes)) {
    Phase &phase = add(PhaseKind::butterflies, pass, pass.butterflies.value);
    phase.source = std::exchange(source, Port::tile);
    phase.goes_forward = true;
  }
  latest().sink = sink;
}

// Forward's first phase takes the place of backward's last, and does the work of both.
template <class Real>
void Stage<Real>::multiply_between(Port source, Port sink) {
  backward(source, Port::tile);
  Phase &meeting = this->phases[--this->phase_count];
  forward(meeting.source, sink);
  meeting.goes_backward = meeting.multiplies = true;
}

template <class Real>
void Stage<Real>::scale_by(double by) {
  this->scale = static_cast<Real>(by);
  latest().scales = by != 1;
}

template <class Real>
void Stage<Real>::on_frequencies(PhaseKind kind) {
  const bool takes_mirrors_too = kind == PhaseKind::pair || kind == PhaseKind::unpair;
  add(kind, axis_.passes.front(), takes_mirrors_too ? (axis_.n / 2) + 1 : axis_.n);
}

template <class Real>
void Stage<Real>::on_points(PhaseKind kind) {
  add(kind, axis_.passes.back(), axis_.n);
}

template <class Real>
void Stage<Real>::launch(int64_t bands, void *stream) {
  StageProgram<Real> &program = *this;
  const size_t line_bytes = sizeof(Real) * ((2 * axis_.pitch) + (program.sums_per_line * axis_.n));
  const auto [threads, lines] = axis_.geometries.at(program.sums_per_line);
  program.tile = Divisor(lines);
  program.pitch = axis_.pitch;
  program.sums_start = 2 * lines * axis_.pitch;

  program.line_count = program.row_count;
  if (program.rows == Rows::paired) program.line_count = (program.row_count + 1) / 2;
  if (program.rows == Rows::spinors) program.line_count = 2 * program.row_count;
  program.bands_per_block = program.sums_per_line > 0 ? bands : 1;
  program.blocks_per_tile = bands / program.bands_per_block;
  const int32_t tiles = (program.line_count + lines - 1) / lines;
  const vendor::Blocks blocks{tiles * program.blocks_per_tile, threads, lines * line_bytes};
  axis_.is_lean
      ? vendor::launch_blocks(ProgramFor<Real, largest_lean_radix>{program}, blocks,
                              handle_of(stream))
      : vendor::launch_blocks(ProgramFor<Real, largest_radix>{program}, blocks, handle_of(stream));
}

template class Stage<double>;
template class Stage<float>;

}  // namespace ferry::gpu::own
