// The arithmetic of ferry/pointwise.h. Threads share fixed pieces of the grid, and each piece goes
// through every field while it is in cache.
#include "host/simd/choice.hpp"
#include "host/team.hpp"
#include "host/transform.hpp"

namespace ferry::host {
namespace {

constexpr int64_t piece_points = 2048;

template <class Real>
void run_piece(int32_t operation, const toolkit::Band<Real> &band, int64_t length) {
  chosen_kernels<Real>().pointwise[operation](band, {length, 1, 0, 0, 0});
}

void run_piece(int32_t operation, const toolkit::Band<float, double> &band, int64_t length) {
  toolkit::with_operation(operation, [&](auto known) {
    for (int64_t x = 0; x < length; ++x) band.template update<known>(x);
  });
}

template <class Real, class Wide>
void run_pieces(const ferry_pointwise_args &args, double scale) {
  const toolkit::PointwiseForm form = toolkit::form_of(args.operation);
  // A plane with no padding between its rows is one long row.
  const bool is_flat = args.padded_n[0] == args.n[0];
  const int64_t length = args.n[0] * (is_flat ? args.n[1] : 1);
  const int64_t rows = is_flat ? 1 : args.n[1];
  const int64_t in_row = (length + piece_points - 1) / piece_points;
  const int64_t pieces = in_row * rows * args.n[2];
  const auto threads =
      std::min<int64_t>(team_size(args.count * length * rows * args.n[2] / 4), pieces);
  run_team(static_cast<int>(threads), [&](const Member &member) {
    const Share share = member.share(pieces);
    for (int64_t piece = share.begin; piece < share.end; ++piece) {
      const int64_t x = piece % in_row * piece_points;
      const int64_t row = piece / in_row;
      const int64_t at = x + (args.padded_n[0] * ((row % rows) + (row / rows * args.padded_n[1])));
      for (int64_t index = 0; index < args.count / form.band; ++index) {
        auto band = toolkit::band_of<Real, Wide>(args, form, scale, index);
        band.input += at * form.input_width;
        band.output += at * form.output_width;
        if (band.factor != nullptr) band.factor += at * form.factor_width;
        run_piece(args.operation, band, std::min(piece_points, length - x));
      }
    }
  });
}

}  // namespace

void run_pointwise(const ferry_pointwise_args &args, double scale) {
  if (!toolkit::is_single(args)) {
    run_pieces<double, double>(args, scale);
  } else if (toolkit::needs_doubles(args.operation, scale, args.keep)) {
    run_pieces<float, double>(args, scale);
  } else {
    run_pieces<float, float>(args, scale);
  }
}

}  // namespace ferry::host
