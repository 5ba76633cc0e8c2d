// Moving grids between two ways of sharing them out: the caller's blocks, and slabs or whole grids
// of ferry's own. Where the boxes that they come from overlap, the grids are summed, in the ranks'
// order.
#pragma once

#include "layers/mpi/script.hpp"
#include "layers/mpi/site.hpp"

namespace ferry::mpi {

class Regroup {
 public:
  struct End {
    // Where a round's fields lie in the array.
    enum Kind : uint8_t { callers, own, own_for_each_slot };

    [[nodiscard]] Operand fields(const Round &round, int64_t most) const {
      return grids.part(kind == own_for_each_slot ? round.slot * most : round.first, round.fields);
    }

    std::span<const Box> boxes;  // of each rank
    Operand grids;  // on this rank's box. If ferry's own, they are packed, in host memory.
    Kind kind;
  };

  // Adds the steps for: to = keep * to + from. If the array of either end is empty, this rank sends
  // or receives nothing.
  Regroup(const Plan &plan, Script &script, const End &from, const End &to, double keep,
          ferry_stream *stream);
  Regroup(const Regroup &) = delete;
  Regroup &operator=(const Regroup &) = delete;
  ~Regroup() = default;

 private:
  // One end, and the pieces of it that go to or come from each rank.
  struct Side {
    End end;
    Box box{};
    std::vector<Box> pieces{};
    std::vector<int64_t> offsets{};  // of each piece's message, in values for each field
    int64_t size = 0;                // of them all
    bool is_direct = false;  // the pieces are whole stretches of the array, which MPI can use
    Held mirror{};           // in the place of a caller's array on the device
    Block messages{};
  };

  void lay_out(Side &side, std::span<const Box> theirs, bool sends, ferry_stream *stream) const;
  [[nodiscard]] Operand message(const Side &side, size_t peer, const Round &round) const;
  [[nodiscard]] Operand piece(const Side &side, size_t peer, const Round &round) const;
  void describe(const Side &side, const Round &round, Transfer::Side &messages) const;
  void pack(const Round &round) const;
  void unpack(const Round &round) const;

  const Plan &plan_;
  Site host_;
  size_t rank_;
  int64_t most_;
  int64_t slots_;
  toolkit::ElementType type_;
  End source_;
  End sink_;
  double keep_;
  Side from_;
  Side to_;
};

}  // namespace ferry::mpi
