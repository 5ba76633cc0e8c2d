#include "transform/trials/sample.hpp"

#include <cmath>
#include <cstring>

namespace ferry::core {
namespace {

// Fewer fields, which lie as the caller's do, but for a long gap between them.
Layout shortened(const Operand &operand, int64_t fields) {
  if ((operand.is_shared && !operand.is_set) || operand.is_empty()) return operand.layout;
  const int64_t field = operand.layout.one_field().span();
  const int64_t gap = operand.layout.distance() - field;
  return operand.layout.repeated(fields, field + (gap > 64 ? 60 + (gap % 4) : gap));
}

// In place, the array with the shorter fields keeps step with the other.
void keep_in_step(Layout &a, Layout &b) {
  const bool a_leads = a.one_field().span_bytes() > b.one_field().span_bytes();
  const Layout &leader = a_leads ? a : b;
  Layout &follower = a_leads ? b : a;
  follower.axes[Layout::batch].stride =
      leader.distance() * leader.type.bytes() / follower.type.bytes();
}

// No value is near zero, so a wrong factor on any one shows.
template <class Real>
void fill_with_noise(std::byte *array, size_t bytes, uint64_t state) {
  for (Real &value : std::span(reinterpret_cast<Real *>(array), bytes / sizeof(Real))) {
    state = (state * 6364136223846793005U) + 1442695040888963407U;
    const double half = static_cast<double>(static_cast<int64_t>(state)) * 0x1p-64;
    value = static_cast<Real>(half + std::copysign(0.5, half));
  }
}

struct Sums {
  double squares = 0;
  double wrong_squares = 0;
  double worst = 0;
};

template <class Real>
void add_up(const std::byte *got, const std::byte *expected, size_t bytes, Sums &total) {
  Sums sums = total;
  for (size_t at = 0; at < bytes / sizeof(Real); ++at) {
    const double right = reinterpret_cast<const Real *>(expected)[at];
    const double error = std::abs(reinterpret_cast<const Real *>(got)[at] - right);
    sums = {sums.squares + (right * right), sums.wrong_squares + (error * error),
            std::max(sums.worst, error)};
  }
  total = sums;
}

// The scale that leaves each term of a result near 1.
double balancing_scale(const Contest &contest) {
  return 0.75 / std::sqrt(std::pow(contest.frequencies, contest.task.list_sums) *
                          std::pow(contest.points, contest.task.grid_sums));
}

}  // namespace

Sample::Sample(const Contest &contest, const ferry_stream &stream, bool is_all_on_host)
    : call_(contest.call) {
  const Call &real = contest.call;
  call_.count = fields_in_trial(contest);
  call_.stream = stream;
  call_.scale = real.scale == 1 ? 1 : balancing_scale(contest);
  call_.keep = real.keep == 0 ? 0 : -0.5;
  for (int64_t band = 0; real.weights != nullptr && band < 2 * (call_.count + 8); ++band)
    weights_.push_back(band % 4 < 2 ? 1 : 1.5 - (0.125 * static_cast<double>(band % 8)));
  call_.weights = weights_.data();

  // A few sums over a whole grid may be small by chance, and their rounding errors are not.
  if (contest.task.grid_sums > 0 &&
      std::min(contest.frequencies, real.output().layout.one_field().elements()) < 64)
    least_typical_ = call_.scale * std::sqrt(static_cast<double>(contest.points));

  for (Operand &operand : call_.operands) {
    operand.layout =
        shortened(operand, operand.is_set ? fields_in_trial(contest, operand) : call_.count);
  }
  if (real.is_in_place()) keep_in_step(call_.operands[0].layout, call_.operands[1].layout);
  for (const Operand &operand : call_.operands) bytes_.push_back(operand.layout.span_bytes());
  if (real.is_in_place()) bytes_[1] = std::max(std::exchange(bytes_[0], 0), bytes_[1]);
  for (size_t i = 0; i < bytes_.size(); ++i) {
    Operand &operand = call_.operands[i];
    if (is_all_on_host) operand.location = {};
    if (bytes_[i] == 0) continue;
    const size_t misalignment = reinterpret_cast<uintptr_t>(operand.data) % 16;
    operand.data =
        memory_.emplace_front(misalignment + bytes_[i], operand.location.type, stream).data() +
        misalignment;
    if (!operand.is_written()) fill(i);
  }
  if (real.is_in_place()) call_.operands[0].data = call_.output().data;
}

void Sample::fill(size_t operand) const {
  const Operand &array = call_.operands[operand];
  const auto write = array.layout.type.is_single ? fill_with_noise<float> : fill_with_noise<double>;
  synchronize(call_.stream);
  if (array.location.host_reaches()) {
    write(array.data, bytes_[operand], operand + 1);
    return;
  }
  const Scratch image(bytes_[operand], FERRY_MEMORY_HOST, call_.stream);
  write(image.data(), bytes_[operand], operand + 1);
  copy(array.data, image.data(), bytes_[operand], call_.stream);
  synchronize(call_.stream);
}

void Sample::reset() const {
  for (size_t i = 0; i < bytes_.size(); ++i) {
    if (call_.operands[i].is_output()) fill(i);
  }
}

Sample::Errors Sample::errors_against(const Sample &reference) const {
  Sums sums;
  double reals = 0;
  for (size_t i = 0; i < bytes_.size(); ++i) {
    const Operand &output = call_.operands[i];
    if (!output.is_output()) continue;
    std::optional<Scratch> image;
    if (!output.location.host_reaches())
      copy(image.emplace(bytes_[i], FERRY_MEMORY_HOST, call_.stream).data(), output.data, bytes_[i],
           call_.stream);
    synchronize(call_.stream);
    const std::byte *const got = image ? image->data() : output.data;
    const auto add = output.layout.type.is_single ? add_up<float> : add_up<double>;
    const Runs runs(output.layout, output.layout);
    runs.for_each([&](size_t at, size_t) {
      add(got + at, reference.call_.operands[i].data + at, runs.bytes(), sums);
    });
    reals +=
        static_cast<double>(output.layout.elements() * (output.layout.type.is_complex ? 2 : 1));
  }
  const double typical = std::max({std::sqrt(sums.squares / reals), least_typical_, 1e-30});
  const double rms = std::sqrt(sums.wrong_squares / reals) / typical;
  return {.rms = rms, .worst = std::isnan(rms) ? rms : sums.worst / typical};
}

}  // namespace ferry::core
