// ferry's private duplicate of a caller's communicator, and the agreement that makes failure
// collective. Every collective call starts with an agreement, and they all have one form, so ranks
// that make different calls find out too.
#pragma once

#include <mpi.h>

#include <initializer_list>
#include <memory>
#include <span>

#include "layers/mpi/fault.hpp"

namespace ferry::mpi {

enum class Call : uint8_t {
  share,
  create,
  forward,
  backward,
  statistics,
  apply,
  add_density,
  convolve
};

// A value that must be the same on every rank to which it matters.
struct Term {
  const char *name = "";
  int64_t value = 0;
  bool matters = true;
};

// The most terms in one agreement.
inline constexpr size_t most_terms = 6;

void check_mpi(int code, const char *call);

// Between MPI_Init and MPI_Finalize.
bool is_running();
void require_running();

class Communicator {
 public:
  // Collective the first time. The duplicate lasts as long as `comm`, or the last plan on it.
  static std::shared_ptr<Communicator> of(MPI_Comm comm);

  explicit Communicator(MPI_Comm callers);
  ~Communicator();
  Communicator(const Communicator &) = delete;
  Communicator &operator=(const Communicator &) = delete;

  [[nodiscard]] MPI_Comm get() const { return comm_; }
  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  int64_t next_plan_number() { return ++plans_made_; }

  // Throws one error on every rank if any has a fault, or if they differ in the call or a term.
  void agree(Call call, Fault fault, std::span<const Term> terms) const;
  void agree(Call call, const Fault &fault, std::initializer_list<Term> terms = {}) const {
    agree(call, fault, std::span(terms));
  }

  // Runs local work that may throw, then agrees.
  template <class Body>
  void together(Call call, const Body &body) const {
    Fault fault;
    fault.attempt(body);
    agree(call, fault);
  }

  // Each rank's value, into room for size() of them.
  template <class T>
  void gather(const T &mine, T *all) const {
    check_mpi(MPI_Allgather(&mine, sizeof(T), MPI_BYTE, all, sizeof(T), MPI_BYTE, comm_),
              "MPI_Allgather");
  }

 private:
  [[noreturn]] void refuse_difference(const Term &term, bool is_call) const;

  MPI_Comm comm_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 0;
  int64_t plans_made_ = 0;
};

}  // namespace ferry::mpi
