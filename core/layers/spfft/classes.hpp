// SpFFT's C++ interface. Programs bring their own declarations of it, and with them the inline
// copies, moves and destructors, so each class must be exactly one shared_ptr.
//
// SpFFT has a separate class for each precision. The files that include this one are therefore
// compiled twice, the second time with FERRY_SPFFT_SINGLE.
#pragma once

#include "layers/spfft/plan.hpp"

#ifdef FERRY_SPFFT_SINGLE
#define Grid GridFloat
#define Transform TransformFloat
#endif

// The type of MPI_Comm is part of a constructor's symbol. Those of Open MPI, MPICH and MPI 5's
// standard ABI are all defined, or a program on another MPI would get its object from the real
// SpFFT, and pass it to us.
struct ompi_communicator_t;
struct MPI_ABI_Comm;

#pragma GCC visibility push(default)
namespace spfft {

#ifdef FERRY_SPFFT_SINGLE
using Real = float;
#else
using Real = double;
#endif
using Unit = SpfftProcessingUnitType;
using ferry::spfft::Comm;

class Transform {
 public:
  Transform(int threads, Unit unit, SpfftTransformType type, int x, int y, int z, int count,
            SpfftIndexFormatType format, const int *indices);
  Transform(int threads, ompi_communicator_t *comm, SpfftExchangeType exchange, Unit unit,
            SpfftTransformType type, int x, int y, int z, int planes, int count,
            SpfftIndexFormatType format, const int *indices);
  Transform(int threads, MPI_ABI_Comm *comm, SpfftExchangeType exchange, Unit unit,
            SpfftTransformType type, int x, int y, int z, int planes, int count,
            SpfftIndexFormatType format, const int *indices);
  Transform(int threads, int comm, SpfftExchangeType exchange, Unit unit, SpfftTransformType type,
            int x, int y, int z, int planes, int count, SpfftIndexFormatType format,
            const int *indices);
  Transform clone() const;

  SpfftTransformType type() const;
  int dim_x() const;
  int dim_y() const;
  int dim_z() const;
  int local_z_length() const;
  int local_z_offset() const;
  int local_slice_size() const;
  long long global_size() const;
  int num_local_elements() const;
  long long num_global_elements() const;
  Unit processing_unit() const;
  int device_id() const;
  int num_threads() const;
  Comm communicator() const;
  SpfftExecType execution_mode() const;
  void set_execution_mode(SpfftExecType mode);

  Real *space_domain_data(Unit location);
  void forward(Unit location, Real *output, SpfftScalingType scaling);
  void forward(const Real *input, Real *output, SpfftScalingType scaling);
  void backward(const Real *input, Unit location);
  void backward(const Real *input, Real *output);

  // The rest is not SpFFT's.
  [[gnu::visibility("hidden")]] explicit Transform(
      std::shared_ptr<ferry::spfft::TransformState> plan);
  [[gnu::visibility("hidden")]] Transform(int threads, std::unique_ptr<ferry::spfft::Ranks> ranks,
                                          SpfftExchangeType exchange,
                                          const ferry::spfft::Request &request, const int *indices);
  [[gnu::visibility("hidden")]] ferry::spfft::TransformState &plan() const;

 private:
  std::shared_ptr<ferry::spfft::TransformState> plan_;
};

class Grid {
 public:
  Grid(int x, int y, int z, int columns, Unit units, int threads);
  Grid(int x, int y, int z, int columns, int planes, Unit units, int threads,
       ompi_communicator_t *comm, SpfftExchangeType exchange);
  Grid(int x, int y, int z, int columns, int planes, Unit units, int threads, int comm,
       SpfftExchangeType exchange);
  Grid(int x, int y, int z, int columns, int planes, Unit units, int threads, MPI_ABI_Comm *comm,
       SpfftExchangeType exchange);
  Grid(const Grid &other);
  Grid &operator=(const Grid &other);

  Transform create_transform(Unit unit, SpfftTransformType type, int x, int y, int z, int planes,
                             int count, SpfftIndexFormatType format, const int *indices) const;

  int max_dim_x() const;
  int max_dim_y() const;
  int max_dim_z() const;
  int max_num_local_z_columns() const;
  int max_local_z_length() const;
  Unit processing_unit() const;
  int device_id() const;
  int num_threads() const;
  Comm communicator() const;

  // The rest is not SpFFT's.
  [[gnu::visibility("hidden")]] Grid(const ferry::spfft::Dims &n, int columns, int planes,
                                     Unit units, int threads,
                                     std::unique_ptr<ferry::spfft::Ranks> ranks,
                                     SpfftExchangeType exchange);

 private:
  [[gnu::visibility("hidden")]] const ferry::spfft::Workspace &workspace() const;

  std::shared_ptr<ferry::spfft::Workspace> workspace_;
};

void multi_transform_forward(int count, Transform *transforms, const Unit *locations,
                             Real *const *outputs, const SpfftScalingType *scalings);
void multi_transform_forward(int count, Transform *transforms, const Real *const *inputs,
                             Real *const *outputs, const SpfftScalingType *scalings);
void multi_transform_backward(int count, Transform *transforms, const Real *const *inputs,
                              const Unit *locations);
void multi_transform_backward(int count, Transform *transforms, const Real *const *inputs,
                              Real *const *outputs);

}  // namespace spfft
#pragma GCC visibility pop
