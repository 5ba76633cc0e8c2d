#include "transform/trials/sample.hpp"

#include <cmath>
#include <cstring>
#include <utility>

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
  double varied = 0;  // values that differ from the one two before, by far more than their error
};

template <class Real>
void add_up(const std::byte *got, const std::byte *expected, size_t bytes, Sums &total) {
  Sums sums = total;
  std::array<double, 2> before{};
  for (size_t at = 0; at < bytes / sizeof(Real); ++at) {
    const double right = reinterpret_cast<const Real *>(expected)[at];
    const double error = std::abs(reinterpret_cast<const Real *>(got)[at] - right);
    const double step = std::abs(right - std::exchange(before[at % 2], right));
    sums = {sums.squares + (right * right), sums.wrong_squares + (error * error),
            std::max(sums.worst, error), sums.varied + (step > 16 * error ? 1 : 0)};
  }
  total = sums;
}

// In place, the input goes with the output.
bool is_lent(const Call &call, size_t operand, Sample::Source source) {
  const Operand &array = call.operands[operand];
  const bool is_output = array.is_written() || (operand == 0 && call.is_in_place());
  return !array.is_empty() && array.location.device_reaches() &&
         source >= (is_output ? Sample::lent_outputs : Sample::lent_arrays);
}

// Neighbours of one weight take a path of their own. In a long batch of pairs, each set has only
// one weight that is not 0, so that the host can check them all.
std::vector<double> weights_for(const Contest &contest, const Call &sample) {
  const bool is_sparse = contest.task.has_pairs && sample.count > fields_in_trial(contest);
  std::vector<double> weights(2 * (sample.count + 8));
  for (size_t band = 0; !is_sparse && band < weights.size(); ++band) {
    const size_t round = band / 8;
    weights[band] = (band % 4 < 2 ? 1 : 1.5 - (0.125 * static_cast<double>(band % 8))) +
                    (static_cast<double>(round % 61) / 64);
  }
  weights[0] = 1;
  for (const Operand &set : sample.operands) {
    if (is_sparse && set.is_set && set.is_output()) weights[set.fields() / contest.task.band] = 1;
  }
  return weights;
}

// The scale that leaves each term of a result near 1.
double balancing_scale(const Contest &contest) {
  return 0.75 / std::sqrt(std::pow(contest.frequencies, contest.task.list_sums) *
                          std::pow(contest.points, contest.task.grid_sums));
}

}  // namespace

bool Sample::saves_memory(const Call &call, Source source) {
  for (size_t i = 0; source != own && i < call.operands.size(); ++i) {
    if (is_lent(call, i, source) && !is_lent(call, i, static_cast<Source>(source - 1))) return true;
  }
  return source == own;
}

Sample::Sample(const Contest &contest, int64_t fields, const ferry_stream &stream, Source source)
    : call_(contest.call), source_(source), saved_(stream) {
  const Call &real = contest.call;
  call_.count = fields;
  call_.stream = stream;
  call_.done = nullptr;
  call_.scale = real.scale == 1 ? 1 : balancing_scale(contest);
  call_.keep = real.keep == 0 ? 0 : -0.5;

  // A few sums over a whole grid may be small by chance, and their rounding errors are not.
  if (contest.task.grid_sums > 0 && source != lent_arrays &&
      std::min(contest.frequencies, real.output().layout.one_field().elements()) < 64)
    least_typical_ = call_.scale * std::sqrt(static_cast<double>(contest.points));

  for (const Operand &operand : real.operands)
    compact_.push_back(
        shortened(operand, operand.is_set ? fields_in_trial(contest, operand) : fields));
  if (real.is_in_place()) keep_in_step(compact_[0], compact_[1]);
  for (const Layout &layout : compact_) bytes_.push_back(layout.span_bytes());
  if (real.is_in_place()) bytes_[1] = std::max(std::exchange(bytes_[0], 0), bytes_[1]);

  if (source != own) synchronize(real.stream);
  for (size_t i = 0; i < compact_.size(); ++i) {
    Operand &operand = call_.operands[i];
    is_lent_.push_back(is_lent(real, i, source));
    if (is_lent_[i]) {
      operand.layout.axes[Layout::batch].extent = compact_[i].axes[Layout::batch].extent;
      if (is_lent(real, i, lent_outputs)) saved_.add(operand);
      continue;
    }
    allocate(i, operand.location.type);
    if (!operand.is_written()) fill(i);
  }
  if (real.is_in_place()) call_.operands[0].data = call_.output().data;
  if (real.weights != nullptr) weights_ = weights_for(contest, call_);
  call_.weights = weights_.data();
}

Sample::Sample(const Sample *model)
    : call_(model->call_),
      compact_(model->compact_),
      bytes_(model->bytes_),
      is_lent_(bytes_.size()),
      saved_(model->call_.stream) {}

void Sample::allocate(size_t operand, ferry_memtype type) {
  Operand &array = call_.operands[operand];
  array.layout = compact_[operand];
  array.location.type = type;
  if (bytes_[operand] == 0) return;
  const size_t misalignment = reinterpret_cast<uintptr_t>(array.data) % 16;
  array.data = memory_.emplace_front(misalignment + bytes_[operand], type, call_.stream).data() +
               misalignment;
}

// The gaps of an array that is lent are not the call's to touch.
void Sample::transfer(size_t operand, std::byte *image, bool is_upload) const {
  const Operand &array = call_.operands[operand];
  const auto move = [&](size_t in_image, size_t in_array, size_t bytes) {
    is_upload ? copy(array.data + in_array, image + in_image, bytes, call_.stream)
              : copy(image + in_image, array.data + in_array, bytes, call_.stream);
  };
  try {
    const Runs runs(compact_[operand], array.layout);
    is_lent_[operand] ? runs.for_each([&](size_t a, size_t b) { move(a, b, runs.bytes()); })
                      : move(0, 0, bytes_[operand]);
    synchronize(call_.stream);
  } catch (...) {
    synchronize_quietly(call_.stream);
    throw;
  }
}

void Sample::fill(size_t operand) const {
  if (bytes_[operand] == 0) return;
  const Operand &array = call_.operands[operand];
  const auto write = array.layout.type.is_single ? fill_with_noise<float> : fill_with_noise<double>;
  synchronize(call_.stream);
  if (array.location.host_reaches() && !is_lent_[operand]) {
    write(array.data, bytes_[operand], operand + 1);
    return;
  }
  const Scratch image(bytes_[operand], FERRY_MEMORY_HOST, call_.stream);
  write(image.data(), bytes_[operand], operand + 1);
  transfer(operand, image.data(), true);
  if (operand == 1 && is_lent_[1] && call_.is_in_place()) transfer(0, image.data(), true);
}

void Sample::reset() const {
  for (size_t i = 0; i < bytes_.size(); ++i) {
    if (call_.operands[i].is_output()) fill(i);
  }
}

// No failure here may pass for a lack of memory, after which the call would go on.
void Sample::give_back() const {
  try {
    if (source_ != own) toolkit::with_failures_only([&] { saved_.restore(); });
  } catch (const Error &error) {
    throw toolkit::Amended(FERRY_FAILURE, error, "A trial has overwritten the output.");
  }
}

std::unique_ptr<Sample> Sample::twin_on_host() const {
  std::unique_ptr<Sample> twin(new Sample(this));
  for (size_t i = 0; i < bytes_.size(); ++i) {
    twin->allocate(i, FERRY_MEMORY_HOST);
    const bool has_callers_values = is_lent_[i] && bytes_[i] > 0 && !call_.operands[i].is_written();
    has_callers_values ? transfer(i, twin->call_.operands[i].data, false) : twin->fill(i);
  }
  if (call_.is_in_place()) twin->call_.operands[0].data = twin->call_.output().data;
  return twin;
}

std::unique_ptr<Sample> Sample::results_on_host() const {
  std::unique_ptr<Sample> twin(new Sample(this));
  for (size_t i = 0; i < bytes_.size(); ++i) {
    if (!call_.operands[i].is_output()) continue;
    twin->allocate(i, FERRY_MEMORY_HOST);
    transfer(i, twin->call_.operands[i].data, false);
  }
  return twin;
}

Sample::Errors Sample::errors_against(const Sample &reference) const {
  Sums sums;
  double reals = 0;
  for (size_t i = 0; i < bytes_.size(); ++i) {
    const Operand &output = call_.operands[i];
    if (!output.is_output()) continue;
    std::optional<Scratch> image;
    if (!output.location.host_reaches() || is_lent_[i])
      transfer(i, image.emplace(bytes_[i], FERRY_MEMORY_HOST, call_.stream).data(), false);
    const std::byte *const got = image ? image->data() : output.data;
    const auto add = output.layout.type.is_single ? add_up<float> : add_up<double>;
    const Runs runs(compact_[i], compact_[i]);
    runs.for_each([&](size_t at, size_t) {
      add(got + at, reference.call_.operands[i].data + at, runs.bytes(), sums);
    });
    reals +=
        static_cast<double>(output.layout.elements() * (output.layout.type.is_complex ? 2 : 1));
  }
  const double typical = std::max({std::sqrt(sums.squares / reals), least_typical_, 1e-30});
  const double rms = std::sqrt(sums.wrong_squares / reals) / typical;
  return {.rms = rms,
          .worst = std::isnan(rms) ? rms : sums.worst / typical,
          .is_telling = sums.varied > reals / 4};
}

}  // namespace ferry::core
