#include "layers/cp2k/transform.hpp"

#include <algorithm>
#include <climits>
#include <vector>

#include "toolkit/drop_in.hpp"

namespace ferry::cp2k {
namespace {

using drop_in::refuse;

int64_t cells_in(const Shape &shape) {
  int64_t cells = shape.lines;
  for (const int64_t length : shape.n) {
    if (length > INT_MAX / cells) {
      refuse("the box is {} x {} x {} x {} cells, more than a map of int can name. Check npts.",
             shape.n[0], shape.n[1], shape.n[2], shape.lines);
    }
    cells *= length;
  }
  return cells;
}

Miller miller_of(int cell, const Shape &shape) {
  const auto nx = static_cast<int>(shape.n[0]);
  const auto ny = static_cast<int>(shape.n[1]);
  return {cell % nx, cell / nx % ny, cell / nx / ny};
}

bool are_mirrors(int a, int b, const Shape &shape) {
  const Miller first = miller_of(a, shape);
  const Miller second = miller_of(b, shape);
  for (int64_t axis = 0; axis < 3; ++axis) {
    if ((int64_t{first[axis]} + second[axis]) % shape.n[axis] != 0) return false;
  }
  return true;
}

void check_map(const Shape &shape, std::span<const int> map) {
  const int64_t cells = cells_in(shape);
  const size_t count = map.size() / shape.maps;
  std::vector<bool> named(cells);
  for (size_t at = 0; at < map.size(); ++at) {
    const int cell = map[at];
    if (cell < 0 || cell >= cells) {
      refuse("map[{}] is {}, outside the box. Cells are numbered from 0 to {}.", at, cell,
             cells - 1);
    }
    // A box of rays does not say where its mirrors are.
    const bool is_own_mirror = at >= count && map[at - count] == cell &&
                               (shape.rank < 3 || are_mirrors(cell, cell, shape));
    if (named[cell] && !is_own_mirror) {
      refuse("map[{}] and map[{}] both name cell {}. Only its own mirror may repeat a cell.",
             std::ranges::find(map, cell) - map.begin(), at, cell);
    }
    named[cell] = true;
  }
}

std::variant<PwPlan, PartialPlan> make_plan(const Shape &shape, std::span<const int> map) {
  const std::vector<int64_t> n(shape.n.begin(), shape.n.begin() + shape.rank);
  if (shape.maps == 0) return PartialPlan(shape.lines, n, shape.kind);
  check_map(shape, map);
  const std::span first = map.first(map.size() / shape.maps);
  const std::span second = map.subspan(first.size());

  // The fused transform implies the cell of -G. A map that names another is followed to the letter.
  const auto mirrors = [&](int a, int b) { return are_mirrors(a, b, shape); };
  if (shape.rank == 3 && (second.empty() || std::ranges::equal(first, second, mirrors))) {
    std::vector<Miller> miller;
    miller.reserve(first.size());
    for (const int cell : first) miller.push_back(miller_of(cell, shape));
    return PwPlan(shape.n, miller, second.empty() ? FERRY_PW_REAL : FERRY_PW_REAL_HALF);
  }

  std::vector<int64_t> index(first.begin(), first.end());
  const std::vector<int64_t> mirror(second.begin(), second.end());
  for (size_t g = 0; g < mirror.size(); ++g) {
    if (index[g] == mirror[g]) index[g] = -1;  // the second wins
  }
  const ferry_map_desc desc = describe_map(cells_in(shape), index, mirror);
  return PartialPlan(shape.lines, n, shape.kind, &desc);
}

}  // namespace

Transform::Transform(const Shape &shape, std::span<const int> map) : plan_(make_plan(shape, map)) {}

void Transform::run(toolkit::Direction direction, const double *input, double *output,
                    double scale) const {
  const bool forward = direction == toolkit::Direction::forward;
  if (const PwPlan *whole = std::get_if<PwPlan>(&plan_)) {
    check((forward ? ferry_pw_forward : ferry_pw_backward)(whole->get(), input, output, scale,
                                                           nullptr));
  } else {
    check((forward ? ferry_partial_forward : ferry_partial_backward)(
        std::get<PartialPlan>(plan_).get(), input, output, scale, nullptr));
  }
}

}  // namespace ferry::cp2k
