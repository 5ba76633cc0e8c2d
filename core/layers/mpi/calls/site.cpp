#include "layers/mpi/calls/site.hpp"

#include <climits>
#include <cstring>

namespace ferry::mpi {
namespace {

template <class Real>
void add_row(const std::byte *from, std::byte *to, size_t bytes, double keep) {
  const auto *const terms = reinterpret_cast<const Real *>(from);
  auto *const sums = reinterpret_cast<Real *>(to);
  for (size_t at = 0; at < bytes / sizeof(Real); ++at)
    sums[at] = static_cast<Real>((keep * sums[at]) + terms[at]);
}

void add_rows(const Operand &from, const Operand &to, double keep) {
  const toolkit::Runs runs(from.layout, to.layout);
  const auto add = from.layout.type.is_single ? add_row<float> : add_row<double>;
  const auto visit = [&](size_t source, size_t sink) {
    keep == 0 ? void(std::memcpy(to.data + sink, from.data + source, runs.bytes()))
              : add(from.data + source, to.data + sink, runs.bytes(), keep);
  };
  runs.for_each(std::cref(visit));
}

}  // namespace

// No block may be too long for MPI's counts either.
void Budget::spend(int64_t bytes) {
  spent += bytes / 4 > INT_MAX ? bound + 1 : bytes;
  if (spent > bound) throw toolkit::NoHostMemory();
}

Site::Site(const DistributedPlan &plan, const Request &request, Budget *budget)
    : plan_(&plan),
      stream_(request.stream),
      budget_(budget),
      is_device_(plan.is_on_device() && request.needs_device()) {
  if (!is_device_ || stream_ != nullptr || request.is_transform()) return;
  int32_t chosen = 0;
  check(ferry_device_get(&chosen));
  if (chosen == plan.device()) return;
  toolkit::refuse(
      "the plan is on device {0}, but device {1} is chosen. Choose device {0} again, or pass a "
      "stream made on it.",
      plan.device(), chosen);
}

Site Site::host() const {
  Site site = *this;
  site.is_device_ = false;
  return site;
}

bool Site::holds(const Operand &array) const {
  return is_device_ ? array.location.device_reaches() : array.location.host_reaches();
}

Held Site::borrow(const Layout &layout) const {
  const auto bytes = static_cast<int64_t>(layout.span_bytes());
  if (budget_ != nullptr) budget_->spend(bytes);
  const ferry_memtype type = is_device_ ? FERRY_MEMORY_DEVICE : FERRY_MEMORY_HOST;
  Held held{allocate(bytes, type, plan_->device(), stream_),
            {.layout = layout, .location = {type}}};
  held.array.data = held.block.get();
  return held;
}

Held Site::resident(const Operand &list) const {
  if (list.is_empty() || holds(list)) return {{}, list};
  Held copy = borrow(list.layout);
  add(list, copy.array, 0);
  return copy;
}

// A device's array of another padding goes through a host copy with its own.
void Site::add(const Operand &from, const Operand &to, double keep) const {
  if (from.is_empty()) return;
  const auto &[a, b] = std::tie(from.layout.axes, to.layout.axes);
  const bool is_alike = a[1].stride == b[1].stride && a[2].stride == b[2].stride;
  if (from.location.host_reaches() && to.location.host_reaches() && (keep == 0 || !is_alike)) {
    add_rows(from, to, keep);
  } else if (is_alike) {
    const int32_t plain = from.layout.type.is_complex ? FERRY_TIMES_MIXED : FERRY_TIMES_REAL;
    beside(to).run({plain, nullptr, from, to, keep});
  } else {
    Site unbounded = host();
    unbounded.budget_ = nullptr;
    const Held copy = unbounded.borrow((from.location.host_reaches() ? to : from).layout);
    add(from, copy.array, 0);
    add(copy.array, to, keep);
  }
}

void Site::run(const Product &product) const {
  if (product.input.is_empty()) return;
  const auto &axes = product.input.layout.axes;
  const bool is_list = axes[1].stride == 0;
  const ferry_pointwise_args args{
      .struct_size = sizeof args,
      .n = {axes[0].extent, axes[1].extent, axes[2].extent},
      .padded_n = {is_list ? 0 : axes[1].stride, is_list ? 0 : axes[2].stride / axes[1].stride},
      .count = axes[Layout::batch].extent,
      .input = product.input.data,
      .input_distance = product.input.layout.distance(),
      .output = product.output.data,
      .output_distance = product.output.layout.distance(),
      .factor = product.factor,
      .keep = product.keep,
      .operation = product.operation,
      .flags = (plan_->desc().flags & FERRY_SINGLE) | (is_device_ ? 0 : FERRY_ON_HOST)};
  check(ferry_pointwise(&args, product.scale, stream_));
}

}  // namespace ferry::mpi
