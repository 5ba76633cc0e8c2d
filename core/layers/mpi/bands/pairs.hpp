// Exchange by whole pairs. In each round a rank gets the whole bands and orbitals of its tiles, in
// the form that the caller gave them, and runs the serial operator. The terms go back to the
// owners, which add them in a fixed order. One round's messages travel during another's arithmetic.
#pragma once

#include "layers/mpi/bands/schedule.hpp"
#include "layers/mpi/bands/wholes.hpp"

namespace ferry::mpi {

class ByPairs final : public PreparedCall {
 public:
  // The schedule is for bands, and has tiles. It and the request outlive this.
  ByPairs(const Request &request, Schedule &schedule);

  [[nodiscard]] int64_t window_bytes() const { return wholes_.window_bytes(); }

 private:
  enum Fields : uint8_t { bands, orbitals, band_terms, orbital_terms };

  Regroup &add_dealt(Fields fields, size_t operand);
  void pick(Fields fields, size_t rank, const Round &round, const Regroup::Visit &visit) const;
  void compute(const Round &round);
  void store(int64_t first, const Operand &terms, const Operand &output);

  const Request &r_;
  Schedule &schedule_;
  const Deal &deal_;
  const Tiles &tiles_;
  Site site_;
  Wholes wholes_;
  std::array<Regroup *, 4> dealt_{};
  Operand kernel_;
  std::vector<bool> has_terms_;  // for each field of the output, whether `keep` is spent
};

}  // namespace ferry::mpi
