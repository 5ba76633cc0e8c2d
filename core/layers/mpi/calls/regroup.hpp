// Moving fields between the caller's shares of a grid or a list, and shares of ferry's own: slabs,
// or whole fields. A *piece* is what a rank's share of one kind has in common with a rank's share
// of the other. Its message is [field][the piece], and a rank's own piece is copied directly.
#pragma once

#include "layers/mpi/calls/site.hpp"

namespace ferry::mpi {

class Regroup {
 public:
  using Visit = std::function<void(int64_t first, int64_t count)>;
  // Visits each stretch of the caller's fields that a rank has in a round. It must not throw.
  using Picks = std::function<void(size_t rank, const Round &round, const Visit &visit)>;
  // Takes a piece of the fields from `first` on to its place in the caller's array.
  using Store = std::function<void(int64_t first, const Operand &piece, const Operand &place)>;

  struct Shares {
    std::span<const Box> boxes;  // of each rank. If they are the caller's, nothing travels.
    Layout layout;               // of two fields on this rank's box
    bool lasts = false;          // it holds all the fields, and not only the rounds under way
    Picks picks{};               // or else every rank has the round's fields
    // For boxes that ranks hold together: whether a rank is the one to carry a caller's piece.
    std::function<bool(size_t caller, size_t rank)> carries{};
    std::byte *memory = nullptr;  // where they hold them. It is there before the script runs.
  };

  // Ferry's array is borrowed at `site`. A layout of no fields stands for an optional array
  // that this rank was not given.
  Regroup(const Site &site, const Tiling &callers, Shares own, const Script &script);
  Regroup(const Regroup &) = delete;
  Regroup &operator=(const Regroup &) = delete;
  ~Regroup() = default;

  [[nodiscard]] const Operand &all() const { return own_.array; }
  [[nodiscard]] Operand fields(const Round &round) const;

  // Each adds the steps of one way. The caller's array outlives the script. Pieces that overlap are
  // stored in the ranks' order.
  void add_loading(Script &script, const Operand &callers);
  void add_storing(Script &script, const Operand &callers, Store store);
  void add_storing(Script &script, const Operand &callers, double keep);

 private:
  enum End : uint8_t { at_callers, at_own };
  struct Message {
    size_t peer;
    Box piece;
    int64_t fields;
    int64_t offset;  // in values, within its slot
    bool is_new;     // it is not the array itself, nor one with the message before
  };

  void pick(size_t rank, const Round &round, const Visit &visit) const;
  [[nodiscard]] int64_t count(size_t rank, const Round &round) const;
  template <class Each>
  int64_t for_each_message(End end, const Round &round, const Each &each) const;
  [[nodiscard]] Operand values(End end, const Round &round, const Message &message) const;
  void make_room(const Script &script);
  void add_sending(Script &script, End from) const;
  void copy_own(const Round &round, bool packs) const;
  void visit_callers(const Round &round, const Operand &callers, const Store &visit) const;

  Site site_;
  Tiling tiling_;
  Shares shares_;
  size_t rank_;
  int64_t most_ = 0;           // fields of this rank in a round
  bool is_direct_ = false;     // its pieces are whole stretches of its array, which MPI can use
  bool is_broadcast_ = false;  // ranks that get the same piece share one message
  Held own_;
  std::array<Held, 2> messages_;  // at each end, with a field for each slot
};

}  // namespace ferry::mpi
