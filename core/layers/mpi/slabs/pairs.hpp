// Exchange on slabs, for grids that no rank can hold whole. A block of bands and their sums stay on
// the slabs while each orbital passes by, and each pair is transformed across the ranks.
#pragma once

#include "layers/mpi/slabs/slabs.hpp"

namespace ferry::mpi {

class PairsOnSlabs final : public PreparedCall {
 public:
  // The request has fields, and outlives this.
  explicit PairsOnSlabs(const Request &request);

  void run_scripts(const std::function<void(const Script &)> &run) override;

 private:
  // Takes some fields of one of the caller's arrays to grids on the slabs, or back.
  struct Passage {
    Passage(const Request &whole, size_t operand, const Site &site, int64_t fields);
    const Script &script_for(int64_t first, int64_t count);

    const Operand &callers;
    size_t side;  // the caller's array is operand 0 or 1 of the request
    Held grids;
    Request request;
    std::unique_ptr<OnSlabs> call;
  };

  void each_pair(const std::function<void(const Round &, int64_t pair, int64_t field)> &step);

  const Request &r_;
  Site site_;
  int64_t block_;  // fields
  Passage bands_;
  Passage sums_;
  std::optional<Passage> orbital_;
  std::unique_ptr<Halves> halves_;
  Held kernel_;
  Held grid_;  // of one pair
  Held list_;
  Script clearing_{1};
  double weight_ = 0;
};

}  // namespace ferry::mpi
