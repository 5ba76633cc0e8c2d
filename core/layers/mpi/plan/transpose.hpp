// The *transpose*: the all-to-all between the two halves of the transform. For each field, a rank
// holds
//
//   the slab:    [its planes][every rank's sticks, in the order of the ranks]
//   the sticks:  [every plane][its sticks]
//
// MPI gets only contiguous messages, packed as [peer][field][plane][stick], and a rank's own part
// is copied directly. Derived datatypes would save the packing, but Open MPI 4.1.4 silently
// misplaces the values of some.
#pragma once

#include <memory>

#include "layers/mpi/plan/claims.hpp"
#include "layers/mpi/wire/transfer.hpp"
#include "toolkit/direction.hpp"

namespace ferry::mpi {

// Where to keep the arrays: on the device if MPI can read that, and otherwise pinned.
ferry_memtype transpose_memory();

class Transpose {
 public:
  // `copied` is the points of a plane, if the slabs are copies of the caller's grids.
  Transpose(std::span<const Holding> ranks, std::span<const Box> slabs, int rank,
            ferry_memtype memory, toolkit::ElementType type, int64_t copied);

  // A call that does not need the device keeps clear of it, so that it outlasts a failing card.
  [[nodiscard]] ferry_memtype memory(bool needs_device) const {
    return memory_ == FERRY_MEMORY_DEVICE && !needs_device ? FERRY_MEMORY_PINNED : memory_;
  }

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
  struct Buffers {
    toolkit::Direction direction;
    int64_t fields;
    std::byte *slab;
    std::byte *sticks;
    std::byte *messages;
    bool is_on_device;
  };

  // The steps of a round, around its transfer.
  void pack(const Buffers &round) const;
  void describe(const Buffers &round, Transfer &transfer) const;
  void unpack(const Buffers &round) const;

 private:
  // What one field has for one peer: `rows` runs of `width` complex values.
  struct Rows {
    int64_t offset;
    int64_t rows;
    int64_t width;
    int64_t row_distance;
  };

  struct Half {
    // Where each message is contiguous already, the array itself goes to MPI.
    [[nodiscard]] bool needs_packing(int64_t fields) const { return fields > 1 || has_gaps; }
    [[nodiscard]] int64_t messages_size(int64_t fields) const {
      return needs_packing(fields) ? fields * (size - (own.rows * own.width)) : 0;
    }

    int64_t size = 0;
    bool has_gaps = false;
    Rows own{};
    std::vector<Rows> peers;  // this rank's entry is empty
  };

  // One side's memory in a round.
  struct End {
    const Half &side;
    std::byte *array;
    std::byte *messages;
    bool is_on_device;
  };

  [[nodiscard]] End end_of(const Buffers &round, bool sends) const;
  [[nodiscard]] std::byte *start_of(const End &end, int64_t field, const Rows &part) const;
  static void describe(const End &end, int64_t fields, Transfer::Messages &messages);
  template <class Copy>
  void copy_and_wait(const Buffers &round, const Copy &copy) const;
  void copy_messages(const End &end, int64_t fields, bool packs) const;
  void copy_rows(std::byte *to, int64_t to_distance, const std::byte *from, int64_t from_distance,
                 const Rows &part, bool is_on_device) const;

  Half slab_;
  Half sticks_;
  ferry_memtype memory_;
  int64_t value_bytes_;
  toolkit::ElementType type_;
  bool has_status_apart_ = false;
  int64_t most_fields_;
  std::unique_ptr<Stream> copies_;  // if the arrays are on the device
};

}  // namespace ferry::mpi
