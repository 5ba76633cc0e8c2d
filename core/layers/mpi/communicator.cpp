#include "layers/mpi/communicator.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "toolkit/refusal.hpp"

namespace ferry::mpi {
namespace {

using toolkit::fail;
using toolkit::refuse;
using Holder = std::shared_ptr<Communicator>;

// The call counts as the first.
constexpr size_t all_terms = most_terms + 1;

constexpr std::array call_names{"ferry_mpi_share",          "ferry_mpi_plan_create",
                                "ferry_mpi_forward",        "ferry_mpi_backward",
                                "ferry_mpi_pool_stats_get", "ferry_mpi_apply",
                                "ferry_mpi_add_density",    "ferry_mpi_convolve"};

int attribute_key() {
  static const int key = [] {
    const auto drop = [](MPI_Comm, int, void *holder, void *) -> int {
      delete static_cast<Holder *>(holder);
      return MPI_SUCCESS;
    };
    int made = MPI_KEYVAL_INVALID;
    check_mpi(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, drop, &made, nullptr),
              "MPI_Comm_create_keyval");
    return made;
  }();
  return key;
}

}  // namespace

void check_mpi(int code, const char *call) {
  if (code == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING + 1> text{};
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  fail(FERRY_FAILURE, "{} failed: {}", call, text.data());
}

bool is_running() {
  int initialized = 0;
  int finalized = 0;
  MPI_Initialized(&initialized);
  MPI_Finalized(&finalized);
  return initialized != 0 && finalized == 0;
}

void require_running() {
  if (!is_running()) refuse("MPI is not running. Call this between MPI_Init and MPI_Finalize.");
}

Holder Communicator::of(MPI_Comm comm) {
  require_running();
  if (comm == MPI_COMM_NULL) refuse("comm is MPI_COMM_NULL. Pass one that this rank belongs to.");
  void *known = nullptr;
  int found = 0;
  check_mpi(MPI_Comm_get_attr(comm, attribute_key(), static_cast<void *>(&known), &found),
            "MPI_Comm_get_attr");
  if (found != 0) return *static_cast<Holder *>(known);
  int is_between_groups = 0;
  check_mpi(MPI_Comm_test_inter(comm, &is_between_groups), "MPI_Comm_test_inter");
  if (is_between_groups != 0) refuse("comm is an intercommunicator. Merge it first.");
  auto holder = std::make_unique<Holder>(std::make_shared<Communicator>(comm));
  check_mpi(MPI_Comm_set_attr(comm, attribute_key(), holder.get()), "MPI_Comm_set_attr");
  return *holder.release();
}

Communicator::Communicator(MPI_Comm callers) {
  check_mpi(MPI_Comm_dup(callers, &comm_), "MPI_Comm_dup");
  MPI_Comm_set_errhandler(comm_, MPI_ERRORS_RETURN);
  MPI_Comm_rank(comm_, &rank_);
  MPI_Comm_size(comm_, &size_);
}

Communicator::~Communicator() {
  if (is_running()) MPI_Comm_free(&comm_);
}

// One maximum gives the first rank at fault, and each term's greatest and least value.
void Communicator::agree(Call call, Fault fault, std::span<const Term> terms) const {
  std::array<Term, all_terms> mine{Term{.name = "the call", .value = static_cast<int64_t>(call)}};
  std::ranges::copy(terms, mine.begin() + 1);
  std::array<int64_t, (2 * all_terms) + 1> most{};
  for (size_t t = 0; t < all_terms; ++t) {
    most[2 * t] = mine[t].matters ? mine[t].value : INT64_MIN;
    most[(2 * t) + 1] = mine[t].matters ? ~mine[t].value : INT64_MIN;
  }
  most.back() = fault.status != FERRY_SUCCESS ? size_ - rank_ : 0;
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, most.data(), most.size(), MPI_INT64_T, MPI_MAX, comm_),
            "MPI_Allreduce");
  if (most.back() != 0) {
    const int culprit = size_ - static_cast<int>(most.back());
    check_mpi(MPI_Bcast(&fault, sizeof fault, MPI_BYTE, culprit, comm_), "MPI_Bcast");
    fail(fault.status, "rank {}: {}", culprit, fault.text.data());
  }
  for (size_t t = 0; t < all_terms; ++t) {
    if (most[2 * t] > ~most[(2 * t) + 1]) refuse_difference(mine[t], t == 0);
  }
}

// The value that most ranks have is taken to be right.
void Communicator::refuse_difference(const Term &term, bool is_call) const {
  std::vector<Term> terms(size_);
  gather(term, terms.data());
  std::map<int64_t, int> votes;
  for (const Term &t : terms) votes[t.value] += t.matters ? 1 : 0;
  const auto usual = std::ranges::max_element(
      terms, {}, [&](const Term &t) { return t.matters ? votes[t.value] : 0; });
  const auto odd = std::ranges::find_if(
      terms, [&](const Term &t) { return t.matters && t.value != usual->value; });
  if (is_call) {
    refuse("rank {} called {}, but rank {} called {}. Make the same calls in the same order.",
           odd - terms.begin(), call_names.at(odd->value), usual - terms.begin(),
           call_names.at(usual->value));
  }
  refuse("rank {}: {} is {}, but {} on rank {}. Pass the same on every rank.", odd - terms.begin(),
         term.name, odd->value, usual->value, usual - terms.begin());
}

}  // namespace ferry::mpi
