#include "transform/descriptors.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "memory/location.hpp"
#include "runtime/error.hpp"
#include "toolkit/abi.hpp"
#include "toolkit/miller.hpp"
#include "transform/index_checks.hpp"

namespace ferry::core {
namespace {

constexpr int64_t longest_axis = int64_t{1} << 27;
constexpr int64_t most_points = int64_t{1} << 40;

// Returns the number of points.
int64_t check_grid(std::span<const int64_t> n) {
  for (size_t axis = 0; axis < n.size(); ++axis) {
    if (n[axis] < 0 || n[axis] > longest_axis) {
      refuse("n[{}] is {}. Give a length from 0 to {}.", axis, n[axis], longest_axis);
    }
  }
  if (std::ranges::count(n, 0) != 0) return 0;
  int64_t points = 1;
  for (const int64_t length : n) {
    if (length > most_points / points) {
      refuse("n is {}, past the limit of 2^40 points. Use a smaller grid.", fmt::join(n, " x "));
    }
    points *= length;
  }
  return points;
}

void check_flags(int64_t flags, int64_t known) {
  if ((flags & ~known) != 0) {
    refuse("flags is {}, which this ferry does not know. Set it to 0, or use a newer ferry.",
           flags);
  }
}

void check_pw_kind(int32_t kind) {
  if (kind < FERRY_PW_REAL || kind > FERRY_PW_COMPLEX) {
    refuse("kind is {}. Use FERRY_PW_REAL, FERRY_PW_REAL_HALF or FERRY_PW_COMPLEX.", kind);
  }
}

// Sets n = 1 past the rank, and returns the number of points.
int64_t check_fft_axes(int32_t kind, int64_t rank, std::span<int64_t, 3> n) {
  if (kind != FERRY_FFT_COMPLEX && kind != FERRY_FFT_REAL) {
    refuse("kind is {}. Use FERRY_FFT_COMPLEX or FERRY_FFT_REAL.", kind);
  }
  if (rank < 1 || rank > 3) refuse("rank is {}. Use 1, 2 or 3.", rank);
  std::ranges::fill(n.subspan(rank), 1);
  return check_grid(n);
}

void check_host_array(const void *array, const char *name) {
  if (array == nullptr) refuse("{} is null. Pass the list, or a count of 0.", name);
  if (!locate(array).host_reaches()) {
    refuse("{} is {}, which is device memory. Pass it in host memory.", name, array);
  }
}

// The count is bounded before the list is read, so a wild one is refused at once.
void check_list(const void *list, const char *name, int64_t count, const char *count_name,
                int64_t most) {
  if (count < 0 || count > most) {
    refuse("{} is {}. Give a number from 0 to {}, as no cell may be named twice.", count_name,
           count, most);
  }
  if (count > 0) check_host_array(list, name);
}

int64_t element_bytes(int32_t pw_kind) {
  return pw_kind == FERRY_PW_COMPLEX ? complex_bytes : real_bytes;
}

int64_t spectrum_length(const ferry_fft_desc &desc, size_t axis) {
  const bool halved = desc.kind == FERRY_FFT_REAL && axis == 0 && desc.n[0] != 0;
  return halved ? (desc.n[0] / 2) + 1 : desc.n[axis];
}

void complete_strides(std::span<int64_t, 3> strides, int64_t rank, int64_t first_length,
                      int64_t second_length, const char *name) {
  const auto used = strides.first(rank);
  if (std::ranges::count(used, 0) == rank) {
    strides[0] = 1;
    strides[1] = first_length;
    strides[2] = first_length * second_length;
  } else if (const auto bad = std::ranges::find_if(used, [](int64_t s) { return s < 1; });
             bad != used.end()) {
    refuse("{}[{}] is {}. Make every stride positive, or all of them 0 for a packed array.", name,
           bad - used.begin(), *bad);
  }
  std::ranges::fill(strides.subspan(rank), 0);
}

}  // namespace

ferry_fft_desc checked(const ferry_fft_desc *given) {
  ferry_fft_desc desc = toolkit::read_descriptor(given);
  check_flags(desc.flags, 0);
  check_fft_axes(desc.kind, desc.rank, desc.n);
  complete_strides(desc.signal_stride, desc.rank, desc.n[0], desc.n[1], "signal_stride");
  complete_strides(desc.spectrum_stride, desc.rank, spectrum_length(desc, 0), desc.n[1],
                   "spectrum_stride");
  const Shape shape = shape_of(desc);
  shape.space.check("signal_stride");
  shape.frequency.check("spectrum_stride");
  return desc;
}

ferry_map_desc checked(const ferry_map_desc *given) {
  const ferry_map_desc desc = toolkit::read_descriptor(given);
  check_flags(desc.flags, FERRY_MAP_AVERAGE);
  if (desc.cells < 0 || desc.cells > most_points) {
    refuse("cells is {}. Give a number from 0 to 2^40.", desc.cells);
  }
  const bool averages = (desc.flags & FERRY_MAP_AVERAGE) != 0;
  check_list(desc.index, "index", desc.count, "count", averages ? 2 * desc.cells : desc.cells);
  if (desc.count > 0 && (averages || desc.mirror != nullptr)) {
    check_host_array(desc.mirror, "mirror");
  }
  check_map_cells(desc);
  return desc;
}

ferry_pw_desc checked(const ferry_pw_desc *given) {
  const ferry_pw_desc desc = toolkit::read_descriptor(given);
  check_flags(desc.flags, 0);
  check_pw_kind(desc.kind);
  check_list(desc.miller, "miller", desc.count, "count", check_grid(desc.n));
  check_miller(toolkit::MillerList(desc), desc.kind);
  return desc;
}

ferry_plane_desc checked(const ferry_plane_desc *given) {
  const ferry_plane_desc desc = toolkit::read_descriptor(given);
  check_flags(desc.flags, 0);
  check_pw_kind(desc.kind);
  check_list(desc.sticks, "sticks", desc.stick_count, "stick_count", check_grid(desc.n));
  check_miller(toolkit::MillerList(desc), desc.kind);
  return desc;
}

ferry_stick_desc checked(const ferry_stick_desc *given) {
  const ferry_stick_desc desc = toolkit::read_descriptor(given);
  check_flags(desc.flags, 0);
  check_pw_kind(desc.kind);
  check_list(desc.miller, "miller", desc.count, "count", check_grid(desc.n));
  check_list(desc.sticks, "sticks", desc.stick_count, "stick_count", desc.n[0] * desc.n[1]);
  check_miller(toolkit::MillerList::sticks_of(desc), desc.kind);
  check_miller(toolkit::MillerList(desc), desc.kind);
  check_on_sticks(desc);
  return desc;
}

CheckedPartial checked(const ferry_partial_desc *given) {
  ferry_partial_desc desc = toolkit::read_descriptor(given);
  check_flags(desc.flags, 0);
  const int64_t points = check_fft_axes(desc.kind, desc.rank, desc.n);
  const int64_t most_lines = most_points / std::max<int64_t>(points, 1);
  if (desc.lines < 0 || desc.lines > most_lines) {
    refuse("lines is {}. Give a number from 0 to {}.", desc.lines, most_lines);
  }
  if (desc.map == nullptr) return {.desc = desc, .map = {}};
  const int64_t cells = toolkit::read_descriptor(desc.map).cells;
  if (cells != desc.lines * points) {
    refuse("map->cells is {}. Set it to the size of the spectrum, {}.", cells, desc.lines * points);
  }
  return {.desc = desc, .map = checked(desc.map)};
}

Shape shape_of(const ferry_fft_desc &desc) {
  Shape shape;
  if (desc.kind == FERRY_FFT_REAL) shape.space.element_bytes = real_bytes;
  for (size_t axis = 0; axis < 3; ++axis) {
    shape.space.axes[axis] = {.extent = desc.n[axis], .stride = desc.signal_stride[axis]};
    shape.frequency.axes[axis] = {.extent = spectrum_length(desc, axis),
                                  .stride = desc.spectrum_stride[axis]};
  }
  return shape;
}

Shape shape_of(const ferry_map_desc &desc) {
  return {.space = Layout::packed(complex_bytes, desc.cells),
          .frequency = Layout::packed(complex_bytes, desc.count)};
}

Shape shape_of(const ferry_pw_desc &desc) {
  return {.space = Layout::packed(element_bytes(desc.kind), desc.n[0] * desc.n[1] * desc.n[2]),
          .frequency = Layout::packed(complex_bytes, desc.count)};
}

Shape shape_of(const ferry_plane_desc &desc) {
  return {.space = Layout::packed(element_bytes(desc.kind), desc.n[0] * desc.n[1]),
          .frequency = Layout::packed(complex_bytes, desc.stick_count)};
}

Shape shape_of(const CheckedPartial &partial) {
  const ferry_partial_desc &desc = partial.desc;
  const int64_t points = desc.n[0] * desc.n[1] * desc.n[2] * desc.lines;
  return {.space = Layout::packed(desc.kind == FERRY_FFT_REAL ? real_bytes : complex_bytes, points),
          .frequency = Layout::packed(complex_bytes, partial.map ? partial.map->count : points)};
}

Shape shape_of(const ferry_stick_desc &desc) {
  return {.space = Layout::packed(complex_bytes, desc.n[2] * desc.stick_count),
          .frequency = Layout::packed(complex_bytes, desc.count)};
}

}  // namespace ferry::core
