#include "layers/spfft/plan.hpp"

#include <algorithm>
#include <numeric>

#include "layers/spfft/errors.hpp"

namespace ferry::spfft {

void require_all_planes(int64_t total, int z) {
  if (total == z) return;
  fail(SPFFT_MPI_PARAMETER_MISMATCH_ERROR,
       "localZLength adds up to {} over the ranks, but dimZ is {}. Give each plane to one rank.",
       total, z);
}

TransformState::TransformState(std::shared_ptr<Workspace> workspace, const Request &request,
                               const int *indices)
    : workspace_(std::move(workspace)), request_(request) {
  const Ranks &ranks = workspace_->ranks();
  const Limits &limits = workspace_->limits();
  const Dims &n = request_.n;
  const OnDevice here(workspace_->device_in_use());
  std::vector<int> columns;
  together(ranks, [&] {
    require_at_least(0, request_.planes, "localZLength");
    if (ranks.size() == 1) request_.planes = n[2];
    check_request();
    list_ = read_indices(n, is_real(), request_.count, indices);
    columns = columns_of(n, list_);
    if (const auto used = std::ranges::count(columns, 1); used > limits.columns) {
      refuse("the indices lie in {} columns, but the grid has room for {}. Make a larger grid.",
             used, limits.columns);
    }
  });
  share_out();
  require_whole_columns(ranks, n, std::move(columns));

  int32_t kind = FERRY_PW_COMPLEX;
  if (is_real()) {
    Mirrors mirrors(ranks, n, list_);
    kind = mirrors.is_plain_half() ? FERRY_PW_REAL_HALF : FERRY_PW_REAL;
    if (!mirrors.is_plain_half()) mirrors_ = std::move(mirrors);
  }
  const ferry_pw_desc list{.struct_size = sizeof list,
                           .n = {n[0], n[1], n[2]},
                           .count = request_.count,
                           .miller = reinterpret_cast<const int32_t *>(list_.data()),
                           .kind = kind,
                           .flags = limits.single ? FERRY_SINGLE : 0,
                           .padded_n = {}};
  // The fused transform is faster than the distributed one's two halves.
  engine_ = ranks.size() == 1 ? alone()->plan(list, 0, n[2])
                              : ranks.plan(list, first_plane_, request_.planes);
}

void TransformState::check_request() const {
  const Limits &limits = workspace_->limits();
  const auto &[unit, type, n, planes, count, format] = request_;
  if ((unit != SPFFT_PU_HOST && unit != SPFFT_PU_GPU) || (unit & limits.units) == 0) {
    refuse("processingUnit is {}. Give SPFFT_PU_HOST or SPFFT_PU_GPU, and one that the grid has.",
           +unit);
  }
  if (type != SPFFT_TRANS_C2C && type != SPFFT_TRANS_R2C) {
    refuse("transformType is {}. Give SPFFT_TRANS_C2C or SPFFT_TRANS_R2C.", +type);
  }
  if (format != SPFFT_INDEX_TRIPLETS) {
    refuse("indexFormat is {}. Give SPFFT_INDEX_TRIPLETS.", +format);
  }
  for (size_t axis = 0; axis < 3; ++axis) {
    if (n[axis] >= 1 && n[axis] <= limits.n[axis]) continue;
    refuse("the dimension in {} is {}. Give one from 1 to {}, which is the grid's limit.",
           "xyz"[axis], n[axis], limits.n[axis]);
  }
  if (planes > limits.planes) {
    refuse("this rank has {} planes, but the grid has room for {}. Make a larger grid.", planes,
           limits.planes);
  }
}

// The slabs follow one another in the order of the ranks.
void TransformState::share_out() {
  const Ranks &ranks = workspace_->ranks();
  require_same(ranks, request_.n[0], "dimX");
  require_same(ranks, request_.n[1], "dimY");
  require_same(ranks, request_.n[2], "dimZ");
  require_same(ranks, request_.type, "transformType");
  const std::vector<int> planes = gather(ranks, request_.planes);
  require_all_planes(std::accumulate(planes.begin(), planes.end(), int64_t{0}), request_.n[2]);
  first_plane_ = std::accumulate(planes.begin(), planes.begin() + ranks.rank(), 0);
  const std::vector<int> counts = gather(ranks, request_.count);
  total_count_ = std::accumulate(counts.begin(), counts.end(), int64_t{0});
}

std::shared_ptr<TransformState> TransformState::clone() const {
  return std::make_shared<TransformState>(workspace_->duplicate(), request_,
                                          reinterpret_cast<const int *>(list_.data()));
}

void *TransformState::buffer(SpfftProcessingUnitType location) const {
  if (location != SPFFT_PU_HOST && location != request_.unit) {
    refuse("the data's location is {}. Give SPFFT_PU_HOST, or the transform's processing unit.",
           +location);
  }
  return workspace_->buffer(location == SPFFT_PU_GPU);
}

// ferry's arrays must be apart, so the coefficients of a transform in place go through a copy.
Block TransformState::scratch_if_overlapping(const void *planes, const void *coefficients) const {
  const size_t slab_bytes = workspace_->real_bytes() * (is_real() ? 1 : 2) * slab_points();
  const auto slab = reinterpret_cast<uintptr_t>(planes);
  const auto list = reinterpret_cast<uintptr_t>(coefficients);
  if (slab - list >= list_bytes() && list - slab >= slab_bytes) return nullptr;
  ferry_memtype type = FERRY_MEMORY_HOST;
  check(ferry_memtype_of(coefficients, &type));
  return allocate(list_bytes(), type);
}

void TransformState::forward(const void *planes, void *coefficients,
                             SpfftScalingType scaling) const {
  const ThreadLimit limit(workspace_->limits().threads);
  const OnDevice here(workspace_->device_in_use());
  const double scale = scaling == SPFFT_FULL_SCALING ? 1 / static_cast<double>(points()) : 1;
  const Block copy = scratch_if_overlapping(planes, coefficients);
  engine_->forward(planes, copy ? copy.get() : coefficients, scale);
  if (copy) check(ferry_memcpy(coefficients, copy.get(), list_bytes(), nullptr));
}

void TransformState::backward(const void *coefficients, void *planes) const {
  const ThreadLimit limit(workspace_->limits().threads);
  const OnDevice here(workspace_->device_in_use());
  const Ranks &ranks = workspace_->ranks();
  Block copy;
  const auto fill_copy = [&] {
    copy = mirrors_ ? allocate(list_bytes(), FERRY_MEMORY_PINNED)
                    : scratch_if_overlapping(planes, coefficients);
    if (copy) check(ferry_memcpy(copy.get(), coefficients, list_bytes(), nullptr));
  };
  if (!mirrors_) {
    fill_copy();
    engine_->backward(copy ? copy.get() : coefficients, planes, 1);
    return;
  }
  together(ranks, fill_copy);
  if (workspace_->limits().single) {
    mirrors_->weigh(ranks, static_cast<std::complex<float> *>(copy.get()));
  } else {
    mirrors_->weigh(ranks, static_cast<std::complex<double> *>(copy.get()));
  }
  engine_->backward(copy.get(), planes, 2);
}

}  // namespace ferry::spfft
