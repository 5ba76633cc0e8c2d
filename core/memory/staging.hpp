// Operands in scratch, and stand-ins for those that lie where their user cannot reach them.
#pragma once

#include <list>
#include <optional>

#include "memory/location.hpp"
#include "memory/pool.hpp"

namespace ferry::core {

// An operand in pool memory, for work on one stream.
class Temporary {
 public:
  Temporary(const Layout &layout, Side side, const ferry_stream &stream);

  [[nodiscard]] Operand as(Role role) const { return operand_.as(role); }

 private:
  Scratch scratch_;
  Operand operand_;
};

// It copies an array's elements alone, and never touches the gaps between them. Where many short
// stretches of host memory would each cost a copy, the host gathers them in a *buffer* first.
class StandIn {
 public:
  struct Choices {
    Side side;
    bool may_repack;  // its user takes other strides within a field, so wide gaps can be left out
    bool overlaps;    // its copies should leave the host free, which needs pinned memory
    bool guards =
        false;  // only the host may write to the array, and only results that have arrived whole
  };

  // Has room for `largest`. The other calls take any part of that array with no more fields.
  StandIn(const Operand &largest, const Choices &choices, const ferry_stream &stream);

  // If so, the host does some of the copying. The part must then be complete before `load`, the
  // last copies must be complete before the next `load`, and `finish` must follow `store`.
  [[nodiscard]] bool has_buffer() const { return buffer_.has_value(); }

  // The operand to use in place of the part.
  [[nodiscard]] Operand operand_for(const Operand &part) const;

  // Each does nothing unless the part's role calls for it. The first two queue their copies, and
  // the third comes after those of `store` are complete.
  void load(const Operand &part, const ferry_stream &stream) const;
  void store(const Operand &part, const ferry_stream &stream) const;
  void finish(const Operand &part) const;

 private:
  Temporary own_;
  std::optional<Scratch> buffer_;
  bool loads_through_buffer_ = false;
};

// Copies of some arrays' elements on the host, from which they can be restored.
class SavedArrays {
 public:
  explicit SavedArrays(const ferry_stream &stream) : stream_(stream) {}

  // Both return complete.
  void add(const Operand &array);
  void restore() const;

 private:
  struct Saved {
    Saved(const Operand &given, const ferry_stream &stream)
        : array(given.as(Role::updated)), copy(array, {Side::host, true, false}, stream) {}

    Operand array;
    StandIn copy;
  };

  ferry_stream stream_;
  std::list<Saved> arrays_;
};

}  // namespace ferry::core
