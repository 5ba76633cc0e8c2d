// What stands behind SpFFT's Transform, in either precision.
#pragma once

#include <optional>

#include "layers/spfft/mirrors.hpp"

namespace ferry::spfft {

struct Request {
  SpfftProcessingUnitType unit;
  SpfftTransformType type;
  Dims n;
  int planes;  // on this rank; a lone rank has them all, whatever it asks for
  int count;   // triplets on this rank
  SpfftIndexFormatType format;
};

// `total` is the sum of the ranks' planes.
void require_all_planes(int64_t total, int z);

class TransformState {
 public:
  // Collective, as are clone, forward and backward.
  TransformState(std::shared_ptr<Workspace> workspace, const Request &request, const int *indices);

  // Another on a workspace of its own.
  std::shared_ptr<TransformState> clone() const;

  const Workspace &workspace() const { return *workspace_; }
  const Request &request() const { return request_; }
  int first_plane() const { return first_plane_; }
  int slab_points() const { return request_.n[0] * request_.n[1] * request_.planes; }
  int64_t points() const { return int64_t{request_.n[0]} * request_.n[1] * request_.n[2]; }
  int64_t total_count() const { return total_count_; }
  void *buffer(SpfftProcessingUnitType location) const;

  // The arrays are host or device memory, and may overlap.
  void forward(const void *planes, void *coefficients, SpfftScalingType scaling) const;
  void backward(const void *coefficients, void *planes) const;

  // It is only recorded. A call that returns with its result complete satisfies both modes.
  SpfftExecType mode = SPFFT_EXEC_SYNCHRONOUS;

 private:
  bool is_real() const { return request_.type == SPFFT_TRANS_R2C; }
  size_t list_bytes() const { return 2 * workspace_->real_bytes() * request_.count; }
  void check_request() const;
  void share_out();
  Block scratch_if_overlapping(const void *planes, const void *coefficients) const;

  std::shared_ptr<Workspace> workspace_;
  Request request_;
  int first_plane_ = 0;
  int64_t total_count_ = 0;
  std::vector<Triplet> list_;
  std::optional<Mirrors> mirrors_;  // only where the coefficients need weighing
  std::unique_ptr<Engine> engine_;
};

}  // namespace ferry::spfft
