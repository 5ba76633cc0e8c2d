// The coefficients of one round of whole bands, on their way between the ranks that own the G
// vectors and those that compute the bands. Here a script's field is a round of the deal.
//
//   parts     [field of the round][this rank's G]
//   messages  [owner][field that this rank computes][the owner's G]
//   wholes    [field that this rank computes][owner][the owner's G]
//
// A rank's own G of its own fields skip the first two.
#pragma once

#include "layers/mpi/deal.hpp"
#include "layers/mpi/operands.hpp"

namespace ferry::mpi {

class BandLists {
 public:
  // `plan` is the request's, or its target.
  BandLists(const Plan &plan, const Request &request, const Deal &deal, const Script &script);

  // The steps that bring the request's input to the wholes, or the wholes to the parts.
  void add_dealing(Script &script) const;
  void add_returning(Script &script) const;

  // The fields that this rank computes, and the first one's place in the request.
  [[nodiscard]] Operand wholes(const Round &round) const;
  [[nodiscard]] int64_t first_field(const Round &round) const { return first(rank_, round); }

  // Calls visit(first field, lists) for each stretch of the round's fields, with this rank's G of
  // them.
  void for_each_stretch(const Round &round,
                        const std::function<void(int64_t, const Operand &)> &visit) const;

 private:
  struct Slot {
    Block parts;
    Block messages;
    Block wholes;
  };

  [[nodiscard]] int64_t first(size_t rank, const Round &round) const {
    return request_.band * deal_.first(rank, round.first);
  }
  [[nodiscard]] int64_t fields(size_t rank, const Round &round) const {
    return request_.band * deal_.bands(rank, round.first);
  }
  [[nodiscard]] Operand lists(std::byte *data, int64_t length, int64_t count,
                              int64_t distance) const;
  void describe(const Round &round, Transfer::Side &parts, Transfer::Side &messages) const;
  void copy_messages(const Round &round, bool packs) const;

  const Plan &plan_;
  const Request &request_;
  const Deal &deal_;
  size_t rank_;
  toolkit::ElementType type_;
  int64_t own_start_ = 0;  // in a whole list
  std::array<Slot, 2> slots_;
};

}  // namespace ferry::mpi
