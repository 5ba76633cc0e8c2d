// A call like the caller's, on seeded values.
#pragma once

#include <forward_list>
#include <memory>
#include <vector>

#include "memory/staging.hpp"
#include "transform/trials/contest.hpp"

namespace ferry::core {

class Sample {
 public:
  // Whose arrays it uses on the device. Outputs that are lent are saved on the host, and get seeded
  // values. Inputs that are lent keep the caller's values, since other threads may be reading them.
  enum Source : uint8_t { own, lent_outputs, lent_arrays };

  // Whether a source needs less device memory than the one before it. The first always counts.
  static bool saves_memory(const Call &call, Source source);

  // Each array is in the same kind of memory as the caller's. It writes to none of the caller's.
  Sample(const Contest &contest, int64_t fields, const ferry_stream &stream, Source source);

  [[nodiscard]] const Call &call() const { return call_; }
  [[nodiscard]] Source source() const { return source_; }

  // Gives the outputs their first values.
  void reset() const;
  // Gives lent outputs the caller's values again.
  void give_back() const;

  // A sample in ordinary memory that is ready for the same call, and one that only holds a copy of
  // the outputs as they are now.
  [[nodiscard]] std::unique_ptr<Sample> twin_on_host() const;
  [[nodiscard]] std::unique_ptr<Sample> results_on_host() const;

  // How far the outputs are from those of a sample on the host, as a part of a typical value.
  // Either figure is NaN if some value is.
  struct Errors {
    double rms;
    double worst;
    bool is_telling;  // most results differ from their neighbours, as those of zeros would not
  };
  [[nodiscard]] Errors errors_against(const Sample &reference) const;

 private:
  // With no arrays yet.
  explicit Sample(const Sample *model);

  void allocate(size_t operand, ferry_memtype type);
  void fill(size_t operand) const;
  // Copies between an operand and a host array that has its compact layout.
  void transfer(size_t operand, std::byte *image, bool is_upload) const;

  Call call_;
  Source source_ = own;
  double least_typical_ = 0;
  std::vector<double> weights_;
  std::vector<Layout> compact_;  // of each operand; one that is lent has the caller's instead
  std::vector<size_t> bytes_;    // of each in that layout; 0 for the input of a call in place
  std::vector<bool> is_lent_;
  std::forward_list<Scratch> memory_;
  SavedArrays saved_;
};

}  // namespace ferry::core
