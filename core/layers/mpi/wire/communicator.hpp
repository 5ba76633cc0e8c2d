// ferry's private duplicate of a caller's communicator, and the agreement that makes failure
// collective. Every collective call starts with an agreement, and they all have one form, so ranks
// that make different calls find out too. No step between two agreements may take memory unless it
// records its failure, or the other ranks would wait for ever.
#pragma once

#include <bit>
#include <initializer_list>
#include <memory>
#include <span>

#include "layers/mpi/wire/nodes.hpp"
#include "layers/mpi/wire/transfer.hpp"
#include "toolkit/lru.hpp"

namespace ferry::mpi {

// A value that must be the same on every rank to which it matters.
struct Term {
  static Term real(const char *name, double value) {
    return {.name = name, .value = std::bit_cast<int64_t>(value + 0.0), .is_real = true};
  }

  const char *name = "";
  int64_t value = 0;
  bool matters = true;
  const char *subject = "";  // for the {} in the name
  bool is_real = false;      // the value is the bits of a double
};

// The most terms in one agreement.
inline constexpr size_t most_terms = 15;

// Every rank learns the greatest of each. None is below 0.
struct Votes {
  int64_t plan_differs = 0;
  int64_t greatest_plan = 0;  // of the plans' numbers
  int64_t least_plan = 0;     // counted down from INT64_MAX
  // For each reason to ask for slabs, the first rank that has it, counted down from their number.
  std::array<int64_t, 5> against_bands{};
  int64_t for_bands = 0;
  int64_t greatest_bound = 0;  // of FERRY_MPI_BAND_MEMORY
  int64_t least_bound = 0;     // counted down from INT64_MAX
  int64_t window_bytes = 0;
  std::array<int64_t, 3> lacks_tables{};  // of each of the call's plans
  int64_t has_written = 0;
};

// How long the ranks take for a band of one kind of call.
struct Pace {
  int64_t key = 0;
  int64_t calls = 0;
  std::vector<double> seconds{};  // for each rank, or 0 if that is unknown
};

class Communicator {
 public:
  // Collective the first time. The duplicate lasts as long as `comm`, or the last plan on it.
  static std::shared_ptr<Communicator> of(MPI_Comm comm);

  Communicator(int rank, int size);
  ~Communicator();
  Communicator(const Communicator &) = delete;
  Communicator &operator=(const Communicator &) = delete;

  [[nodiscard]] MPI_Comm get() const { return comm_; }
  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  int64_t next_plan_number() { return ++plans_made_; }

  // Throws one error on every rank if any has a fault, or if they differ in the call's name or a
  // term. The votes are counted first.
  void agree(const char *call, Fault fault, std::span<const Term> terms, Votes &votes);
  void agree(const char *call, const Fault &fault, std::initializer_list<Term> terms = {}) {
    Votes none;
    agree(call, fault, std::span(terms), none);
  }

  // Runs local work that may throw, then agrees.
  template <class Body>
  void together(const Body &body, Fault::Origin origin = Fault::this_rank) {
    Fault fault;
    fault.attempt(body);
    if (fault.status == FERRY_INVALID_ARGUMENT) fault.origin = origin;
    agree("", fault);
  }

  // Each rank's value, into room for size() of them.
  template <class T>
  void gather(const T &mine, T *all) const {
    check_mpi(MPI_Allgather(&mine, sizeof(T), MPI_BYTE, all, sizeof(T), MPI_BYTE, comm_),
              "MPI_Allgather");
  }

  // Calls on one communicator come one at a time, so they share these.
  std::array<Transfer, 4> transfers;  // two for each slot
  Nodes nodes;
  toolkit::Lru<int64_t, Pace> paces;
  std::map<std::string_view, std::string> logged_choices;  // by the call's name

 private:
  [[noreturn]] void refuse_difference(const Term &term, bool is_call);

  MPI_Comm comm_ = MPI_COMM_NULL;
  int rank_;
  int size_;
  int64_t plans_made_ = 0;
  std::vector<std::array<int64_t, 2>>
      opinions_;  // each rank's value of a term, and whether it matters
};

}  // namespace ferry::mpi
