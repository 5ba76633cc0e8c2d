#include "layers/mpi/bands/paces.hpp"

#include <chrono>

#include "layers/mpi/plan/share.hpp"
#include "layers/mpi/wire/checksum.hpp"

namespace ferry::mpi {

Pacer::Pacer(const Request &request)
    : comm_(request.plan().comm()),
      ranks_(request.plan().holdings()),
      is_mixed_(std::ranges::count(ranks_, ranks_[0].kind, &Holding::kind) != std::ssize(ranks_)),
      seconds_(ranks_.size(), 1) {
  if (!is_mixed_) return;
  const ferry_mpi_desc &desc = request.plan().desc();
  const std::array<int64_t, 6> facts{desc.n[0], desc.n[1],    desc.n[2],
                                     desc.kind, request.band, desc.flags & FERRY_SINGLE};
  int64_t key =
      checksum(std::span(facts), checksum(std::span(request.name, std::strlen(request.name))));
  for (const Holding &rank : ranks_) key = checksum(std::span(&rank.kind, 1), key);
  // This is no use of the entry: a rank that has failed does not get here, and the orders must
  // agree.
  pace_ = {key, 0, std::vector<double>(ranks_.size())};
  for (const auto &known : comm_.paces.newest_first()) {
    if (known.value.key == key) pace_ = known.value;
  }
  // A kind that has never had a band is taken to be as slow as the slowest.
  const double slowest = std::ranges::max(pace_.seconds);
  if (slowest > 0) std::ranges::replace_copy(pace_.seconds, seconds_.begin(), 0.0, slowest);
}

// A device's first calls are slow, so the early ones are timed more often.
bool Pacer::is_due() const {
  const int64_t calls = pace_.calls;
  return is_mixed_ && (calls % 256 == 0 || (calls < 256 && (calls & (calls + 1)) == 0));
}

bool Pacer::wants_bands(int64_t bands) const {
  return is_due() && (pace_.calls > 0 || bands >= std::ssize(ranks_));
}

// On a call that is timed, some rank of each kind gets a band, so that a slow start is not held
// against it.
std::vector<int64_t> Pacer::share(int64_t bands) const {
  std::vector<double> speeds(seconds_.size());
  std::ranges::transform(seconds_, speeds.begin(), [](double seconds) { return 1 / seconds; });
  std::vector<int64_t> shares = share_evenly(bands, speeds, comm_.nodes.turns());
  if (!is_due()) return shares;
  std::map<int64_t, int64_t> of_kind;
  for (size_t rank = 0; rank < ranks_.size(); ++rank) of_kind[ranks_[rank].kind] += shares[rank];
  for (size_t rank = 0; rank < ranks_.size(); ++rank) {
    if (of_kind[ranks_[rank].kind] > 0) continue;
    const auto richest = std::ranges::max_element(shares);
    int64_t &of_richest = of_kind[ranks_[richest - shares.begin()].kind];
    if (of_richest < 2) break;
    --*richest;
    --of_richest;
    shares[rank] = of_kind[ranks_[rank].kind] = 1;
  }
  return shares;
}

void Pacer::time(const std::function<ferry_status()> &call) {
  const auto start = std::chrono::steady_clock::now();
  check(call());
  spent_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// A kind's pace is the mean of its ranks that had bands. If a rank has no memory for the figures,
// none keeps them.
void Pacer::update(std::span<const int64_t> shares) {
  if (!is_mixed_) return;
  Pace *kept = comm_.paces.find(pace_.key);
  if (is_due()) {
    std::map<int64_t, std::pair<double, int64_t>> of_kind;
    Fault fault;
    fault.attempt([&] {
      for (const Holding &rank : ranks_) of_kind[rank.kind] = {};
      if (kept == nullptr) kept = &comm_.paces.add(pace_.key, {});
    });
    comm_.gather(fault.status == FERRY_SUCCESS ? spent_ : -1, seconds_.data());
    if (std::ranges::min(seconds_) < 0) {
      comm_.paces.take(pace_.key);
      return;
    }
    for (size_t rank = 0; rank < ranks_.size(); ++rank) {
      of_kind[ranks_[rank].kind].first += seconds_[rank];
      of_kind[ranks_[rank].kind].second += shares[rank];
    }
    for (size_t rank = 0; rank < ranks_.size(); ++rank) {
      const auto [seconds, bands] = of_kind[ranks_[rank].kind];
      if (bands > 0) pace_.seconds[rank] = std::max(seconds / static_cast<double>(bands), 1e-9);
    }
  }
  ++pace_.calls;
  if (kept != nullptr) *kept = std::move(pace_);
  comm_.paces.take_beyond(16);
}

}  // namespace ferry::mpi
