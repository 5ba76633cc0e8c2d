#include "transform/composition.hpp"

#include <algorithm>

#include "toolkit/box_map.hpp"
#include "toolkit/options.hpp"
#include "transform/chain.hpp"
#include "transform/descriptors.hpp"
#include "transform/routes.hpp"

namespace ferry::core {
namespace {

// Padding is no more than strides to an FFT.
template <class Desc>
OperationPtr compose_grid(const Desc &desc) {
  const toolkit::MillerList list(desc);
  ferry_fft_desc given{};
  given.struct_size = sizeof given;
  given.rank = list.rank();
  std::ranges::copy(list.n(), given.n);
  std::ranges::copy(std::array{int64_t{1}, desc.padded_n[0], desc.padded_n[0] * desc.padded_n[1]},
                    given.signal_stride);
  given.kind = desc.kind == FERRY_PW_COMPLEX ? FERRY_FFT_COMPLEX : FERRY_FFT_REAL;
  given.flags = desc.flags;
  const ferry_fft_desc fft = checked(&given);
  const toolkit::BoxMap map = toolkit::box_map(list, desc.kind);
  return chain(make_operation(fft), shape_of(fft).frequency,
               make_operation(map.descriptor(desc.flags)));
}

}  // namespace

OperationPtr compose(const ferry_pw_desc &desc) {
  return compose_grid(desc);
}

OperationPtr compose(const ferry_plane_desc &desc) {
  return compose_grid(desc);
}

OperationPtr compose(const ferry_stick_desc &desc) {
  const toolkit::BoxMap map = toolkit::stick_map(desc);
  const std::array<int64_t, 3> n{desc.n[2], 1, 1};
  return chain(interleaved_ffts(1, n.data(), FERRY_FFT_COMPLEX, desc.flags, desc.stick_count),
               shape_of(desc).space, make_operation(map.descriptor(desc.flags)),
               toolkit::stick_scatter_factor(desc.kind));
}

}  // namespace ferry::core
