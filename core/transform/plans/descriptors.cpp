#include "transform/plans/descriptors.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "memory/location.hpp"
#include "runtime/error.hpp"
#include "toolkit/miller.hpp"
#include "toolkit/options.hpp"
#include "toolkit/pointwise.hpp"
#include "toolkit/struct_size.hpp"
#include "transform/plans/index_checks.hpp"

namespace ferry::core {
namespace {

constexpr int64_t longest_axis = int64_t{1} << 27;
constexpr int64_t most_points = int64_t{1} << 40;

// Returns the number of points.
int64_t check_grid(std::span<const int64_t> n, int64_t longest = longest_axis) {
  for (size_t axis = 0; axis < n.size(); ++axis) {
    if (n[axis] < 0 || n[axis] > longest) {
      refuse("n[{}] is {}. Give a length from 0 to {}.", axis, n[axis], longest);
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

void check_flags(int64_t flags, int64_t known = FERRY_SINGLE | FERRY_ON_HOST,
                 const char *names = "FERRY_SINGLE and FERRY_ON_HOST") {
  if ((flags & ~known) != 0) {
    refuse("flags is {}, which this ferry does not know. Combine only {}.", flags, names);
  }
}

// Takes a descriptor whose grid has been checked, and fills its padded_n in.
template <class Desc>
void check_padding(Desc &desc) {
  const std::array<int64_t, 2> allocated = toolkit::allocated_extents(desc);
  for (size_t axis = 0; axis < allocated.size(); ++axis) {
    if (allocated[axis] < desc.n[axis]) {
      refuse("padded_n[{0}] is {1}, below n[{0}]. Give at least {2}, or 0 for no padding.", axis,
             allocated[axis], desc.n[axis]);
    }
    desc.padded_n[axis] = allocated[axis];
  }
  int64_t points = 0;
  const int64_t planes = std::size(desc.n) == 3 ? desc.n[std::size(desc.n) - 1] : 1;
  if (__builtin_mul_overflow(allocated[0], allocated[1], &points) ||
      __builtin_mul_overflow(points, planes, &points) || points > 4 * most_points) {
    refuse("padded_n is {}, past the limit of 2^42 points. Check both numbers.",
           fmt::join(allocated, " x "));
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

template <class Desc>
ElementType type_of(const Desc &desc, bool is_complex = true) {
  return {.is_single = toolkit::is_single(desc), .is_complex = is_complex};
}

template <class Desc>
Shape grid_shape(const Desc &desc, int64_t planes, int64_t count) {
  return {.space = Layout::grid(type_of(desc, desc.kind == FERRY_PW_COMPLEX),
                                {desc.n[0], desc.n[1], planes}, toolkit::allocated_extents(desc)),
          .frequency = Layout::packed(type_of(desc), count),
          .space_distance = desc.padded_n[0] * desc.padded_n[1] * planes};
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
  check_flags(desc.flags, FERRY_SINGLE | FERRY_ON_HOST | FERRY_FFT_IDLE_LAST,
              "FERRY_SINGLE, FERRY_ON_HOST and FERRY_FFT_IDLE_LAST");
  check_fft_axes(desc.kind, desc.rank, desc.n);
  if (desc.rank == 1 && (desc.flags & FERRY_FFT_IDLE_LAST) != 0) {
    refuse(
        "rank is 1, and FERRY_FFT_IDLE_LAST leaves no axis to transform. Count the idle axis in "
        "the rank.");
  }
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
  check_flags(desc.flags, FERRY_SINGLE | FERRY_ON_HOST | FERRY_MAP_AVERAGE,
              "FERRY_SINGLE, FERRY_ON_HOST and FERRY_MAP_AVERAGE");
  if (desc.cells < 0 || desc.cells > most_points) {
    refuse("cells is {}. Give a number from 0 to 2^40.", desc.cells);
  }
  const bool averages = (desc.flags & FERRY_MAP_AVERAGE) != 0;
  check_list(desc.index, "index", desc.count, "count", averages ? 2 * desc.cells : desc.cells);
  if (desc.count > 0 && averages && desc.mirror == nullptr) {
    refuse("mirror is null, but flags has FERRY_MAP_AVERAGE. Pass the list, or drop the flag.");
  }
  if (desc.count > 0 && desc.mirror != nullptr) check_host_array(desc.mirror, "mirror");
  check_map_cells(desc);
  return desc;
}

ferry_pw_desc checked(const ferry_pw_desc *given) {
  ferry_pw_desc desc = toolkit::read_descriptor(given);
  check_flags(desc.flags);
  check_pw_kind(desc.kind);
  check_list(desc.miller, "miller", desc.count, "count", check_grid(desc.n));
  check_padding(desc);
  check_miller(toolkit::MillerList(desc), desc.kind);
  return desc;
}

ferry_plane_desc checked(const ferry_plane_desc *given) {
  ferry_plane_desc desc = toolkit::read_descriptor(given);
  check_flags(desc.flags);
  check_pw_kind(desc.kind);
  check_list(desc.sticks, "sticks", desc.stick_count, "stick_count", check_grid(desc.n));
  check_padding(desc);
  check_miller(toolkit::MillerList(desc), desc.kind);
  return desc;
}

ferry_stick_desc checked(const ferry_stick_desc *given) {
  const ferry_stick_desc desc = toolkit::read_descriptor(given);
  check_flags(desc.flags);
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
  check_flags(desc.flags);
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
  ferry_map_desc map = checked(desc.map);
  if (toolkit::is_single(map) && !toolkit::is_single(desc)) {
    refuse("map->flags has FERRY_SINGLE, but flags is {}. Give it to both.", desc.flags);
  }
  map.flags |= desc.flags;
  return {.desc = desc, .map = map};
}

ferry_pointwise_args checked(const ferry_pointwise_args *given) {
  ferry_pointwise_args args = toolkit::read_descriptor(given, "args");
  check_flags(args.flags);
  if (args.operation < FERRY_TIMES_REAL || args.operation > FERRY_SQUARE_SPINOR) {
    refuse("operation is {}. Use a FERRY_TIMES_ or FERRY_SQUARE_ constant.", args.operation);
  }
  check_grid(args.n, most_points);
  check_padding(args);
  const toolkit::PointwiseForm form = toolkit::form_of(args.operation);
  if (args.count % form.band != 0) {
    refuse("count is {}. Give an even one, as a spinor is two fields.", args.count);
  }
  if (form.factor_width == 0 && args.count == 0) refuse("count is 0. A square needs a field.");
  if (form.factor_width == 0 && args.factor != nullptr) {
    refuse("factor is {}, but a square has none. Set it to null.", args.factor);
  }
  return args;
}

Shape shape_of(const ferry_fft_desc &desc) {
  Layout signal{.type = type_of(desc, desc.kind == FERRY_FFT_COMPLEX), .axes = {}};
  Layout spectrum{.type = type_of(desc), .axes = {}};
  for (size_t axis = 0; axis < 3; ++axis) {
    signal.axes[axis] = {.extent = desc.n[axis], .stride = desc.signal_stride[axis]};
    spectrum.axes[axis] = {.extent = spectrum_length(desc, axis),
                           .stride = desc.spectrum_stride[axis]};
  }
  return {.space = signal, .frequency = spectrum};
}

Shape shape_of(const ferry_map_desc &desc) {
  return {.space = Layout::packed(type_of(desc), desc.cells),
          .frequency = Layout::packed(type_of(desc), desc.count)};
}

Shape shape_of(const ferry_pw_desc &desc) {
  return grid_shape(desc, desc.n[2], desc.count);
}

Shape shape_of(const ferry_plane_desc &desc) {
  return grid_shape(desc, 1, desc.stick_count);
}

Shape shape_of(const CheckedPartial &partial) {
  const ferry_partial_desc &desc = partial.desc;
  const int64_t points = desc.n[0] * desc.n[1] * desc.n[2] * desc.lines;
  return {.space = Layout::packed(type_of(desc, desc.kind == FERRY_FFT_COMPLEX), points),
          .frequency = Layout::packed(type_of(desc), partial.map ? partial.map->count : points)};
}

Shape shape_of(const ferry_stick_desc &desc) {
  return {.space = Layout::packed(type_of(desc), desc.n[2] * desc.stick_count),
          .frequency = Layout::packed(type_of(desc), desc.count)};
}

}  // namespace ferry::core
