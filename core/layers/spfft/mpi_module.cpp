// libferry_spfft_mpi: the interfaces of ranks.hpp on MPI and libferry_mpi.
#include <ferry/mpi.h>

#include <string_view>

#include "layers/spfft/errors.hpp"
#include "layers/spfft/ranks.hpp"

namespace ferry::spfft {
namespace {

#ifdef OPEN_MPI
constexpr bool built_for_open_mpi = true;
#else
constexpr bool built_for_open_mpi = false;
#endif

#ifdef MPI_ABI_VERSION
constexpr bool built_for_standard_abi = MPI_ABI_VERSION > 0;
#else
constexpr bool built_for_standard_abi = false;
#endif

// Only these casts are valid for both a pointer and an int.
// NOLINTBEGIN(performance-no-int-to-ptr, modernize-avoid-c-style-cast)
MPI_Comm narrow(Comm comm) {
  return (MPI_Comm)comm;
}
Comm widen(MPI_Comm comm) {
  return (Comm)comm;
}
// NOLINTEND(performance-no-int-to-ptr, modernize-avoid-c-style-cast)

void check_mpi(int code, const char *call) {
  if (code != MPI_SUCCESS) fail(SPFFT_MPI_ERROR, "{} failed with MPI's error {}.", call, code);
}

bool is_running() {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  return started != 0 && ended == 0;
}

void require_running() {
  if (is_running()) return;
  fail(SPFFT_MPI_ERROR,
       "MPI is not running. Call this between MPI_Init and MPI_Finalize, and build ferry against "
       "this program's MPI.");
}

class SharedEngine : public Engine {
 public:
  SharedEngine(const ferry_mpi_desc &share, MPI_Comm comm) {
    check(ferry_mpi_plan_create(&share, comm, &plan_));
  }
  ~SharedEngine() override { ferry_mpi_plan_destroy(plan_); }
  SharedEngine(const SharedEngine &) = delete;
  SharedEngine &operator=(const SharedEngine &) = delete;

  void forward(const void *planes, void *coefficients, double scale) const override {
    check(ferry_mpi_forward(plan_, planes, coefficients, scale, nullptr));
  }
  void backward(const void *coefficients, void *planes, double scale) const override {
    check(ferry_mpi_backward(plan_, coefficients, planes, scale, nullptr));
  }

 private:
  ferry_mpi_plan *plan_ = nullptr;
};

class MpiRanks : public Ranks {
 public:
  explicit MpiRanks(MPI_Comm callers) {
    require_running();
    if (callers == MPI_COMM_NULL) refuse("comm is MPI_COMM_NULL. Pass one that has this rank.");
    check_mpi(MPI_Comm_dup(callers, &comm_), "MPI_Comm_dup");
    MPI_Comm_rank(comm_, &rank_);
    MPI_Comm_size(comm_, &size_);
  }
  ~MpiRanks() override {
    if (is_running()) MPI_Comm_free(&comm_);
  }
  MpiRanks(const MpiRanks &) = delete;
  MpiRanks &operator=(const MpiRanks &) = delete;

  int rank() const override { return rank_; }
  int size() const override { return size_; }
  Comm comm() const override { return widen(comm_); }
  std::unique_ptr<Ranks> duplicate() const override { return std::make_unique<MpiRanks>(comm_); }

  void sum(std::span<int> values) const override {
    if (size_ == 1) return;
    require_running();
    check_mpi(MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_INT,
                            MPI_SUM, comm_),
              "MPI_Allreduce");
  }

  std::unique_ptr<Engine> plan(const ferry_pw_desc &list, int first_plane,
                               int planes) const override {
    const ferry_mpi_desc share{.struct_size = sizeof share,
                               .n = {list.n[0], list.n[1], list.n[2]},
                               .first_plane = first_plane,
                               .plane_count = planes,
                               .count = list.count,
                               .miller = list.miller,
                               .kind = list.kind,
                               .flags = list.flags,
                               .padded_n = {},
                               .first_row = 0,
                               .row_count = 0};
    return std::make_unique<SharedEngine>(share, comm_);
  }

 private:
  MPI_Comm comm_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 1;
};

class Module : public Mpi {
 public:
  // The program's MPI answers this module's calls, and would take another MPI's handles for its
  // own.
  Module() {
    std::array<char, 8192> version{};  // MPICH's limit, which is the greater
    int length = 0;
    MPI_Get_library_version(version.data(), &length);
    const std::string_view text(version.data());
    if (built_for_standard_abi || text.starts_with("Open MPI") == built_for_open_mpi) return;
    fail(SPFFT_MPI_SUPPORT_ERROR,
         "this program runs on \"{}\", but ferry was built for {}. Build ferry against this "
         "program's MPI, with -Dmpi_package.",
         text.substr(0, text.find_first_of(",\n")), built_for_open_mpi ? "Open MPI" : "another");
  }

  std::unique_ptr<Ranks> join(Comm comm) const override {
    return std::make_unique<MpiRanks>(narrow(comm));
  }
  Comm from_standard_abi(void *comm) const override {
    if (built_for_standard_abi) return reinterpret_cast<Comm>(comm);
    fail(SPFFT_MPI_SUPPORT_ERROR,
         "this program uses the standard ABI of MPI 5, but ferry was built for another. Build "
         "ferry against this program's MPI, with -Dmpi_package.");
  }
  Comm self() const override { return widen(MPI_COMM_SELF); }
  Comm from_fortran(int comm) const override {
    require_running();
    return widen(MPI_Comm_f2c(comm));
  }
  int to_fortran(Comm comm) const override {
    require_running();
    return MPI_Comm_c2f(narrow(comm));
  }
  void store(Comm comm, void *to) const override { *static_cast<MPI_Comm *>(to) = narrow(comm); }
};

}  // namespace
}  // namespace ferry::spfft

// It is never destroyed, since static destructors may still use it.
const ferry::spfft::Mpi *ferry_spfft_mpi() {
  static const auto *const module = new ferry::spfft::Module;
  return module;
}
