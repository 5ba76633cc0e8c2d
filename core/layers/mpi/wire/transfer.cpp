#include "layers/mpi/wire/transfer.hpp"

#include <algorithm>
#include <climits>
#include <cstring>

namespace ferry::mpi {
namespace {

constexpr uint64_t double_mark = 0x7FF4FE44'7FA4FE44;
constexpr uint32_t float_mark = 0x7FA4FE44;

const void *mark_of(toolkit::ElementType type) {
  return type.is_single ? static_cast<const void *>(&float_mark) : &double_mark;
}

MPI_Datatype datatype_of(toolkit::ElementType type) {
  if (type.is_complex) return type.is_single ? MPI_C_FLOAT_COMPLEX : MPI_C_DOUBLE_COMPLEX;
  return type.is_single ? MPI_FLOAT : MPI_DOUBLE;
}

// Unlike the rank's own work, MPI is called after a failure too.
void note(Fault &fault, int code, const char *call) {
  fault.attempt([&] { check_mpi(code, call); });
}

}  // namespace

void check_countable(int64_t values) {
  if (values > INT_MAX)
    toolkit::refuse("this rank's share has {} values, and MPI counts to 2^31. Use more ranks.",
                    values);
}

Transfer::Transfer(int ranks) {
  for (Messages *side : {&sent, &received}) side->counts = side->offsets = std::vector<int>(ranks);
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): `finish` waits for the requests
void Transfer::start(MPI_Comm comm, bool overlaps, Fault &fault) {
  const Range range("ferry_mpi transpose");
  some_rank_has_failed_ = fault.status != FERRY_SUCCESS ? 1 : 0;
  if (has_status_apart) {
    note(fault,
         MPI_Iallreduce(MPI_IN_PLACE, &some_rank_has_failed_, 1, MPI_INT, MPI_MAX, comm,
                        &requests_[1]),
         "MPI_Iallreduce");
  } else if (some_rank_has_failed_ != 0) {
    for (size_t peer = 0; peer < sent.counts.size(); ++peer) {
      if (sent.counts[peer] > 0)
        std::memcpy(sent.data + (sent.offsets[peer] * type.bytes()), mark_of(type),
                    type.real_bytes());
    }
  }
  // Open MPI takes equal addresses, null ones too, as a call in place. Its 4.1.4 then loses count
  // of an empty one, and matches the wrong messages from there on.
  for (Messages *side : {&sent, &received}) {
    if (std::ranges::max(side->counts) == 0) side->data = reinterpret_cast<std::byte *>(side);
  }
  MPI_Datatype value = datatype_of(type);
  if (overlaps) {
    note(fault,
         MPI_Ialltoallv(sent.data, sent.counts.data(), sent.offsets.data(), value, received.data,
                        received.counts.data(), received.offsets.data(), value, comm,
                        requests_.data()),
         "MPI_Ialltoallv");
  } else {
    note(fault,
         MPI_Alltoallv(sent.data, sent.counts.data(), sent.offsets.data(), value, received.data,
                       received.counts.data(), received.offsets.data(), value, comm),
         "MPI_Alltoallv");
  }
}

void Transfer::finish(Fault &fault) {
  const Range range("ferry_mpi wait");
  for (MPI_Request &request : requests_) {
    if (request != MPI_REQUEST_NULL) note(fault, MPI_Wait(&request, MPI_STATUS_IGNORE), "MPI_Wait");
  }
  if (fault.status != FERRY_SUCCESS ||
      (has_status_apart ? some_rank_has_failed_ == 0 : !has_mark()))
    return;
  fault.record(
      FERRY_FAILURE,
      "an array holds the NaN that marks a failed rank's messages. Check the inputs for NaNs.");
  fault.origin = Fault::echo;
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

bool Transfer::has_mark() const {
  for (size_t peer = 0; peer < received.counts.size(); ++peer) {
    if (received.counts[peer] == 0) continue;
    if (std::memcmp(received.data + (received.offsets[peer] * type.bytes()), mark_of(type),
                    type.real_bytes()) == 0)
      return true;
  }
  return false;
}

}  // namespace ferry::mpi
