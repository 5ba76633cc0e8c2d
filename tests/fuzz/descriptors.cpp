// Any descriptor is refused, or is one that a backend can trust: its sizes do not overflow, and a
// plain search finds no cell out of range or named twice.
#include "transform/plans/descriptors.hpp"

#include <fuzzer/FuzzedDataProvider.h>

#include <set>
#include <span>

#include "holds.hpp"
#include "memory/location.hpp"
#include "runtime/error.hpp"

using namespace ferry::core;

// There is no backend here, so all memory is the host's.
Location ferry::core::locate(const void *) {
  return {};
}

namespace {

class Input : public FuzzedDataProvider {
 public:
  using FuzzedDataProvider::FuzzedDataProvider;

  // Mostly small, and otherwise near a power of two, where limits and overflows are.
  template <class T>
  void fill(T &value) {
    const auto pick = ConsumeIntegral<uint8_t>();
    const uint64_t base = pick < 192 ? 3 : uint64_t{1} << (pick - 192);
    value = static_cast<T>(base + ConsumeIntegralInRange(-6, 6));
  }

  template <class T>
  void fill_all(T &&values) {
    for (auto &value : values) fill(value);
  }

  // A caller vouches for a list's length, so it is true here.
  template <class T>
  std::vector<T> list(int64_t &count, size_t width) {
    count = ConsumeIntegralInRange(0, 6);
    std::vector<T> values(count * width);
    fill_all(values);
    return values;
  }

  template <class Desc>
  Desc with_grid() {
    Desc desc{};
    desc.struct_size = sizeof desc;
    desc.kind = ConsumeIntegralInRange(0, 3);
    desc.flags = ConsumeIntegralInRange(0, 4);
    fill_all(desc.n);
    if constexpr (requires { desc.padded_n; }) {
      if (ConsumeBool()) fill_all(desc.padded_n);
    }
    return desc;
  }
};

void check_batch(Input &input, const Shape &shape) {
  for (const Layout &one : {shape.space, shape.frequency}) {
    int64_t count = 0;
    int64_t distance = 0;
    input.fill(count);
    input.fill(distance);
    const Layout all = one.repeated(std::max<int64_t>(count, 0), distance);
    all.check("array");
    holds(all.span_bytes() <= size_t{1} << 48, "an array is within the limit");
    holds(static_cast<size_t>(all.elements() * all.type.bytes()) <= all.span_bytes(),
          "elements have room");
  }
}

void check_cells(std::span<const int32_t> list, std::span<const int64_t> n, int32_t kind) {
  std::set<std::vector<int64_t>> seen;
  for (size_t at = 0; at < list.size(); at += n.size()) {
    std::vector<int64_t> cell;
    std::vector<int64_t> mirror;
    for (size_t axis = 0; axis < n.size(); ++axis) {
      const int64_t index = list[at + axis];
      holds(std::abs(index) < n[axis], "an index is in range");
      cell.push_back((n[axis] + index) % n[axis]);
      mirror.push_back((n[axis] - index) % n[axis]);
    }
    holds(kind != FERRY_PW_REAL_HALF || !seen.contains(mirror), "only one of G and -G is listed");
    holds(seen.insert(cell).second, "a cell is named once");
  }
}

void try_plane_waves(Input &input) {
  auto desc = input.with_grid<ferry_pw_desc>();
  const auto miller = input.list<int32_t>(desc.count, 3);
  desc.miller = miller.data();
  const Shape shape = shape_of(checked(&desc));
  check_cells(miller, desc.n, desc.kind);
  check_batch(input, shape);
}

void try_planes(Input &input) {
  auto desc = input.with_grid<ferry_plane_desc>();
  const auto sticks = input.list<int32_t>(desc.stick_count, 2);
  desc.sticks = sticks.data();
  const Shape shape = shape_of(checked(&desc));
  check_cells(sticks, desc.n, desc.kind);
  check_batch(input, shape);
}

void try_sticks(Input &input) {
  auto desc = input.with_grid<ferry_stick_desc>();
  const auto sticks = input.list<int32_t>(desc.stick_count, 2);
  const auto miller = input.list<int32_t>(desc.count, 3);
  desc.sticks = sticks.data();
  desc.miller = miller.data();
  const Shape shape = shape_of(checked(&desc));
  check_cells(sticks, std::span(desc.n, 2), desc.kind);
  check_cells(miller, desc.n, desc.kind);
  check_batch(input, shape);
}

void try_fft(Input &input) {
  auto desc = input.with_grid<ferry_fft_desc>();
  input.fill(desc.rank);
  if (input.ConsumeBool()) input.fill_all(desc.signal_stride);
  if (input.ConsumeBool()) input.fill_all(desc.spectrum_stride);
  check_batch(input, shape_of(checked(&desc)));
}

void try_map_and_partial(Input &input) {
  ferry_map_desc map{};
  map.struct_size = sizeof map;
  map.flags = input.ConsumeIntegralInRange(0, 8);
  input.fill(map.cells);
  const auto cells = input.list<int64_t>(map.count, 2);
  map.index = cells.data();
  map.mirror = input.ConsumeBool() ? cells.data() + map.count : nullptr;
  checked(&map);
  std::set<int64_t> seen;
  for (const int64_t cell : std::span(map.index, map.count)) {
    holds(cell < 0 ? cell == -1 && map.mirror != nullptr : cell < map.cells,
          "a cell is in the box");
    holds(cell < 0 || seen.insert(cell).second, "a cell is named once");
  }

  auto desc = input.with_grid<ferry_partial_desc>();
  input.fill(desc.rank);
  input.fill(desc.lines);
  desc.map = input.ConsumeBool() ? &map : nullptr;
  check_batch(input, shape_of(checked(&desc)));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Input input(data, size);
  try {
    input.PickValueInArray({try_plane_waves, try_planes, try_sticks, try_fft, try_map_and_partial})(
        input);
  } catch (const Error &error) {
    holds(error.status() == FERRY_INVALID_ARGUMENT, "a refusal blames the argument");
  }
  return 0;
}
