#include "transform/composition.hpp"

#include <algorithm>

#include "toolkit/box_map.hpp"
#include "transform/chain.hpp"
#include "transform/descriptors.hpp"
#include "transform/routes.hpp"

namespace ferry::core {
namespace {

using toolkit::MillerList;

OperationPtr compose_grid(const MillerList &list, int32_t kind, const Shape &shape) {
  ferry_fft_desc fft{};
  fft.struct_size = sizeof fft;
  fft.rank = list.rank();
  std::ranges::copy(list.n(), fft.n);
  fft.kind = kind == FERRY_PW_COMPLEX ? FERRY_FFT_COMPLEX : FERRY_FFT_REAL;
  const toolkit::BoxMap map = toolkit::box_map(list, kind);
  return chain(shape, make_operation(checked(&fft)), map.cells, make_operation(map.descriptor()));
}

}  // namespace

OperationPtr compose(const ferry_pw_desc &desc) {
  return compose_grid(MillerList(desc), desc.kind, shape_of(desc));
}

OperationPtr compose(const ferry_plane_desc &desc) {
  return compose_grid(MillerList(desc), desc.kind, shape_of(desc));
}

OperationPtr compose(const ferry_stick_desc &desc) {
  const toolkit::BoxMap map = toolkit::stick_map(desc);
  const std::array<int64_t, 3> n{desc.n[2], 1, 1};
  return chain(shape_of(desc), interleaved_ffts(1, n.data(), FERRY_FFT_COMPLEX, desc.stick_count),
               map.cells, make_operation(map.descriptor()),
               toolkit::stick_scatter_factor(desc.kind));
}

}  // namespace ferry::core
