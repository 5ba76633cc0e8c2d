// The all-to-all between the two halves of the transform. For each field, a rank holds
//
//   the slab:    [its planes][every rank's sticks, in the order of the ranks]
//   the sticks:  [every plane][its sticks]
//
// MPI gets only contiguous messages, packed as [peer][field][plane][stick], and a rank's own part
// is copied directly. Derived datatypes would save the packing, but Open MPI 4.1.4 silently
// misplaces the values of some.
#pragma once

#include <optional>

#include "layers/mpi/claims.hpp"
#include "layers/mpi/communicator.hpp"
#include "toolkit/direction.hpp"

namespace ferry::mpi {

// Where to keep the arrays: on the device if MPI can read that, and otherwise pinned.
ferry_memtype exchange_memory();

class Exchange {
 public:
  Exchange(std::span<const Holding> ranks, int rank, ferry_memtype memory, bool is_single);

  [[nodiscard]] ferry_memtype memory() const { return memory_; }

  // For one field.
  [[nodiscard]] int64_t slab_bytes() const { return slab_.size * value_bytes_; }
  [[nodiscard]] int64_t sticks_bytes() const { return sticks_.size * value_bytes_; }

  // The same on every rank.
  [[nodiscard]] int64_t most_fields() const { return most_fields_; }

  // Refuses a round that is too long for MPI's counts.
  void check_round(int64_t fields) const;

  // For up to that many fields.
  [[nodiscard]] int64_t messages_bytes(int64_t fields) const {
    return (slab_.messages_size(fields) + sticks_.messages_size(fields)) * value_bytes_;
  }

  // Forward is from the slab to the sticks. Fields are consecutive.
  struct Round {
    toolkit::Direction direction;
    int64_t fields;
    std::byte *slab;
    std::byte *sticks;
    std::byte *messages;
  };

  // Packing is apart, so that the ranks can agree that it worked before they send.
  void pack(const Round &round);
  void send_and_unpack(const Round &round, MPI_Comm comm);

 private:
  // What one field has for one peer: `rows` runs of `width` complex values.
  struct Part {
    int64_t offset;
    int64_t rows;
    int64_t width;
    int64_t row_distance;
  };

  struct Side {
    // Where each message is contiguous already, the array itself goes to MPI.
    [[nodiscard]] bool needs_packing(int64_t fields) const { return fields > 1 || has_gaps; }
    [[nodiscard]] int64_t messages_size(int64_t fields) const {
      return needs_packing(fields) ? fields * (size - (own.rows * own.width)) : 0;
    }

    int64_t size = 0;
    bool has_gaps = false;
    Part own{};
    std::vector<Part> peers;  // this rank's entry is empty
    std::vector<int> counts;
    std::vector<int> offsets;
  };

  // One side's memory in a round.
  struct End {
    Side &side;
    std::byte *array;
    std::byte *messages;
  };

  [[nodiscard]] End end_of(const Round &round, bool sends);
  [[nodiscard]] std::byte *start_of(const End &end, int64_t field, const Part &part) const;
  // Sets the side's counts and offsets, and gives the address that they start from.
  static std::byte *describe(const End &end, int64_t fields);
  template <class Copy>
  void copy_and_wait(const Copy &copy) const;
  void copy_messages(const End &end, int64_t fields, bool packs) const;
  void copy_rows(std::byte *to, int64_t to_distance, const std::byte *from, int64_t from_distance,
                 const Part &part) const;

  Side slab_;
  Side sticks_;
  ferry_memtype memory_;
  int64_t value_bytes_;
  MPI_Datatype value_type_;
  int64_t most_fields_;
  std::optional<Stream> copies_;  // if the arrays are on the device
};

}  // namespace ferry::mpi
