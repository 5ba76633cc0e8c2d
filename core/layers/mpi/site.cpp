#include "layers/mpi/site.hpp"

#include "toolkit/refusal.hpp"

namespace ferry::mpi {

Site::Site(const Plan &plan, ferry_stream *stream)
    : plan_(&plan), stream_(stream), is_device_(plan.is_on_device()) {
  if (!is_device_ || stream != nullptr) return;
  int32_t chosen = 0;
  check(ferry_device_get(&chosen));
  if (chosen == plan.device()) return;
  toolkit::refuse(
      "the plan is on device {0}, but device {1} is chosen. Choose device {0} again, or pass a "
      "stream made on it.",
      plan.device(), chosen);
}

Site Site::beside(const void *array) const {
  Site site = *this;
  site.is_device_ = is_device_ && holds(array);
  return site;
}

bool Site::holds(const void *array) const {
  const ferry_memtype type = memtype_of(array);
  return type == FERRY_MEMORY_UNIFIED || (type == FERRY_MEMORY_DEVICE) == is_device_;
}

Block Site::borrow(int64_t bytes) const {
  return allocate(bytes, is_device_ ? FERRY_MEMORY_DEVICE : FERRY_MEMORY_HOST, plan_->device(),
                  stream_);
}

void Site::on_grid(const Product &product, int64_t grids) const {
  if (!plan_->has_points()) return;
  const ferry_mpi_desc &desc = plan_->desc();
  ferry_pointwise_args args{};
  std::ranges::copy(std::array{desc.n[0], desc.n[1], grids * desc.plane_count}, args.n);
  std::ranges::copy(desc.padded_n, args.padded_n);
  args.input_distance = args.output_distance = grids * plan_->slab_size();
  run(args, product);
}

void Site::on_list(const Product &product) const {
  if (!plan_->has_vectors()) return;
  ferry_pointwise_args args{};
  std::ranges::copy(std::array<int64_t, 3>{plan_->desc().count, 1, 1}, args.n);
  run(args, product);
}

void Site::run(ferry_pointwise_args args, const Product &product) const {
  const bool is_spinor =
      product.operation == FERRY_TIMES_SPINOR || product.operation == FERRY_SQUARE_SPINOR;
  args.struct_size = sizeof args;
  args.count = is_spinor ? 2 : 1;
  args.input = product.input;
  args.output = product.output;
  args.factor = product.factor;
  args.keep = product.keep;
  args.operation = product.operation;
  args.flags = (plan_->desc().flags & FERRY_SINGLE) | (is_device_ ? 0 : FERRY_ON_HOST);
  check(ferry_pointwise(&args, product.scale, stream_));
}

Resident::Resident(const Site &site, const toolkit::Operand &array) : given_(array.data) {
  if (!array.is_empty() && !site.holds(given_)) copy_ = site.borrow(array.layout.span_bytes());
}

Resident Resident::grid(const Site &site, const toolkit::Operand &array, int64_t grids) {
  Resident resident(site, array);
  if (resident.copy_)
    site.on_grid({copy_of(array), nullptr, array.data, resident.copy_.get()}, grids);
  return resident;
}

Resident Resident::list(const Site &site, const toolkit::Operand &array) {
  Resident resident(site, array);
  if (resident.copy_) site.on_list({copy_of(array), nullptr, array.data, resident.copy_.get()});
  return resident;
}

}  // namespace ferry::mpi
