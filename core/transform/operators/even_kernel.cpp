#include "transform/operators/even_kernel.hpp"

#include <complex>

#include "toolkit/options.hpp"

namespace ferry::core {
namespace {

// A plan keeps no copy of its list, but its transforms know it: conjugating a grid moves the
// coefficient of each G to -G. So each G sends its own number there, in digits that are small
// enough to come through a float's rounding. A G that receives 0 has no opposite.
template <class Real>
std::vector<int64_t> find_opposites(const Shape &shape, const Operation &operation,
                                    const ferry_stream &stream) {
  constexpr int64_t base = 1024;
  const int64_t count = shape.frequency.elements();
  std::vector<std::complex<Real>> digits(count);
  std::vector<std::complex<Real>> values(shape.space.span());
  const Operand list = Operand::per_field("list", digits.data(), shape.frequency, Role::written);
  const Operand grid = Operand::per_field("grid", values.data(), shape.space, Role::written);
  const Call call{.operands = {}, .stream = stream};
  std::vector<int64_t> opposites(count, -1);
  for (int64_t unit = 1; unit <= count; unit *= base * base) {
    for (int64_t g = 0; g < count; ++g) {
      const int64_t low = (g + 1) / unit % base;
      const int64_t high = (g + 1) / unit / base % base;
      digits[g] = {static_cast<Real>(low), static_cast<Real>(high)};
    }
    operation.run(Direction::backward, call.step(list, grid));
    for (std::complex<Real> &value : values) value = std::conj(value);
    operation.run(Direction::forward,
                  call.step(grid, list, 1 / static_cast<double>(shape.space.elements())));
    for (int64_t g = 0; g < count; ++g)
      opposites[g] +=
          unit * (std::lround(digits[g].real()) - (base * std::lround(digits[g].imag())));
  }
  return std::ranges::min(opposites) >= 0 ? opposites : std::vector<int64_t>{};
}

}  // namespace

bool is_even(ferry_pw_plan &plan, const Operation &on_host, const Operand &kernel,
             const ferry_stream &stream) {
  return toolkit::with_precision(plan.desc, [&]<class Real>(Real) {
    const std::vector<int64_t> *opposites = plan.opposites;
    if (opposites == nullptr) {
      auto found = std::make_unique<const std::vector<int64_t>>(
          find_opposites<Real>(plan.shape(), on_host, stream));
      if (plan.opposites.compare_exchange_strong(opposites, found.get()))
        opposites = found.release();
    }
    synchronize(stream);
    const auto *const values = reinterpret_cast<const Real *>(kernel.data);
    for (size_t g = 0; g < opposites->size(); ++g) {
      if (values[g] != values[(*opposites)[g]]) return false;
    }
    return !opposites->empty();
  });
}

}  // namespace ferry::core
