// The stand-ins that one part of a call needs, for a kernel on one side.
#pragma once

#include <forward_list>

#include "memory/staging.hpp"
#include "transform/calls/execute.hpp"

namespace ferry::core {

class Staging {
 public:
  // Which operands it serves. `overlapped` is per_field, with copies that leave the host free.
  enum Kind : uint8_t { shared, per_field, overlapped };

  // Has room for `largest`, and later takes any part with no more fields.
  Staging(const Call &largest, const Needs &needs, Kind kind);
  // After a failure, it waits for copies that use host memory.
  ~Staging();
  Staging(const Staging &) = delete;
  Staging &operator=(const Staging &) = delete;

  [[nodiscard]] bool is_empty() const { return stand_ins_.empty(); }
  // Whether the host must wait for the copies, to use or to let go of their host memory.
  [[nodiscard]] bool involves_host() const { return involves_host_; }
  [[nodiscard]] bool has_buffers() const { return has_buffers_; }

  // The part that the kernel gets.
  [[nodiscard]] Call in_place_of(Call part) const;

  // As StandIn's, for each operand.
  void load(const Call &part, const ferry_stream &stream) const;
  void store(const Call &part, const ferry_stream &stream) const;
  void finish(const Call &part) const;

  // The same on the part's own stream, with the waits that they need.
  void load_in_order(const Call &part) const;
  void store_in_order(const Call &part) const;

 private:
  std::forward_list<std::pair<size_t, StandIn>> stand_ins_;  // each with its operand's index
  ferry_stream stream_;
  int exceptions_ = std::uncaught_exceptions();
  bool involves_host_ = false;
  bool has_buffers_ = false;
};

}  // namespace ferry::core
