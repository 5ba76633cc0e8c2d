#include "layers/mpi/wire/communicator.hpp"

#include <algorithm>
#include <cstring>

#include "layers/mpi/wire/checksum.hpp"

namespace ferry::mpi {
namespace {

using toolkit::refuse;
using Holder = std::shared_ptr<Communicator>;

// The call counts as the first.
constexpr size_t all_terms = most_terms + 1;

int attribute_key() {
  static const int key = [] {
    const auto drop = [](MPI_Comm, int, void *holder, void *) -> int {
      const std::unique_ptr<Holder> own(static_cast<Holder *>(holder));
      (*own)->nodes.close();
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

  MPI_Comm own = MPI_COMM_NULL;
  check_mpi(MPI_Comm_dup(comm, &own), "MPI_Comm_dup");
  MPI_Comm_set_errhandler(own, MPI_ERRORS_RETURN);
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(own, &rank);
  MPI_Comm_size(own, &size);
  std::unique_ptr<Holder> holder;
  Fault().attempt(
      [&] { holder = std::make_unique<Holder>(std::make_shared<Communicator>(rank, size)); });
  int starved = holder ? size : rank;
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, &starved, 1, MPI_INT, MPI_MIN, own), "MPI_Allreduce");
  if (!holder || starved < size) {
    MPI_Comm_free(&own);
    throw AgreedFailure(FERRY_OUT_OF_MEMORY,
                        "rank {}: out of host memory. Free some, or use more nodes.", starved);
  }
  (*holder)->comm_ = own;
  (*holder)->nodes.find(own);
  check_mpi(MPI_Comm_set_attr(comm, attribute_key(), holder.get()), "MPI_Comm_set_attr");
  return *holder.release();
}

Communicator::Communicator(int rank, int size)
    : transfers{Transfer(size), Transfer(size), Transfer(size), Transfer(size)},
      nodes(size),
      rank_(rank),
      size_(size),
      opinions_(size) {}

Communicator::~Communicator() {
  if (comm_ != MPI_COMM_NULL && is_running()) MPI_Comm_free(&comm_);
}

// One maximum gives the first rank at fault, each term's greatest and least value, and the votes.
void Communicator::agree(const char *call, Fault fault, std::span<const Term> terms, Votes &votes) {
  std::array<Term, all_terms> mine{Term{call, checksum(std::span(call, std::strlen(call)))}};
  std::ranges::copy(terms, mine.begin() + 1);
  struct {
    std::array<int64_t, all_terms> greatest;
    std::array<int64_t, all_terms> least_inverted;
    Votes votes;
    int64_t blame;
  } most{};
  for (size_t t = 0; t < all_terms; ++t) {
    most.greatest[t] = mine[t].matters ? mine[t].value : INT64_MIN;
    most.least_inverted[t] = mine[t].matters ? ~mine[t].value : INT64_MIN;
  }
  most.votes = votes;
  if (fault.status != FERRY_SUCCESS)
    most.blame = (fault.origin == Fault::echo ? size_ : int64_t{2} * size_) - rank_;
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, &most, sizeof most / sizeof(int64_t), MPI_INT64_T, MPI_MAX,
                          comm_),
            "MPI_Allreduce");
  votes = most.votes;
  if (most.blame != 0) {
    const auto culprit = static_cast<int>(((int64_t{2} * size_) - most.blame) % size_);
    check_mpi(MPI_Bcast(&fault, sizeof fault, MPI_BYTE, culprit, comm_), "MPI_Bcast");
    if (fault.origin == Fault::every_rank)
      throw AgreedFailure(fault.status, "{}", fault.text.data());
    throw AgreedFailure(fault.status, "rank {}: {}", culprit, fault.text.data());
  }
  for (size_t t = 0; t < all_terms; ++t) {
    if (most.greatest[t] > ~most.least_inverted[t]) refuse_difference(mine[t], t == 0);
  }
}

// The value that most ranks have is taken to be right.
void Communicator::refuse_difference(const Term &term, bool is_call) {
  gather(std::array<int64_t, 2>{term.value, term.matters ? 1 : 0}, opinions_.data());
  const auto usual = std::ranges::max_element(opinions_, {}, [&](const auto &opinion) {
    return opinion[1] * std::ranges::count(opinions_, opinion);
  });
  const auto odd = std::ranges::find_if(
      opinions_, [&](const auto &opinion) { return opinion[1] != 0 && opinion != *usual; });
  const auto odd_rank = static_cast<int>(odd - opinions_.begin());
  const auto usual_rank = static_cast<int>(usual - opinions_.begin());
  const auto name_on = [&](int rank) {
    std::array<char, 64> name{};
    toolkit::format_into(name, fmt::runtime(term.name), term.subject);
    check_mpi(MPI_Bcast(name.data(), name.size(), MPI_CHAR, rank, comm_), "MPI_Bcast");
    return name;
  };
  const std::array names{name_on(odd_rank), name_on(usual_rank)};
  if (is_call) {
    throw AgreedFailure(
        FERRY_INVALID_ARGUMENT,
        "rank {} called {}, but rank {} called {}. Make the same calls in the same order.",
        odd_rank, names[0].data(), usual_rank, names[1].data());
  }
  // A rank that has left an argument out may not know its name.
  const char *const name =
      std::ranges::max(names[0].data(), names[1].data(), {}, &std::char_traits<char>::length);
  const auto failure = [&](auto own, auto others) {
    return AgreedFailure(FERRY_INVALID_ARGUMENT,
                         "rank {}: {} is {}, but {} on rank {}. Pass the same on every rank.",
                         odd_rank, name, own, others, usual_rank);
  };
  throw term.is_real
      ? failure(std::bit_cast<double>(odd->front()), std::bit_cast<double>(usual->front()))
      : failure(odd->front(), usual->front());
}

}  // namespace ferry::mpi
