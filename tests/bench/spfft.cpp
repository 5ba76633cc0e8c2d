// SpFFT takes the list itself. Its real transform holds only h >= 0, so on a whole box the other
// coefficients are filled in from their mirrors.
#include <dlfcn.h>
#include <spfft/spfft.h>

#include "bench/contenders.hpp"

namespace ferry::bench {
namespace {

struct HalfList {
  template <class Real>
  explicit HalfList(const ProblemIn<Real> &problem) {
    const Dims &n = problem.n;
    std::vector<int32_t> position_at(problem.points(), -1);
    for (int32_t g = 0; g < problem.count(); ++g) {
      const int64_t cell = test::cell_of(problem.list[g], n);
      if (problem.real() && cell % n[0] > n[0] / 2) continue;
      position_at[cell] = static_cast<int32_t>(entries.size());
      entries.push_back(g);
      for (const int64_t index : {cell % n[0], cell / n[0] % n[1], cell / n[0] / n[1]}) {
        indices.push_back(static_cast<int>(index));
      }
    }
    for (const test::Miller &g : problem.list) {
      const int32_t position = position_at[test::cell_of(g, n)];
      sources.push_back(position >= 0 ? 2 * position
                                      : (2 * position_at[test::cell_of(g, n, -1)]) + 1);
    }
  }

  std::vector<int> indices;
  std::vector<int32_t> entries;  // in the whole list
  std::vector<int32_t> sources;  // for the whole list: doubled, plus 1 if conjugated
};

// SpFFT's C calls. Debian builds it for doubles alone, so floats come from a second copy.
template <class Real>
struct Calls {
  static Calls find() {
    const bool is_single = sizeof(Real) == 4;
    void *const library = is_single
                              ? dlopen(FERRY_BENCH_SPFFT, RTLD_LAZY | RTLD_LOCAL | RTLD_DEEPBIND)
                              : RTLD_DEFAULT;
    Calls calls{};
    if (is_single && library == nullptr) return calls;
    const auto bind = [&]<class Function>(Function *&function, const char *name) {
      const std::string prefix = is_single ? "spfft_float_transform_" : "spfft_transform_";
      function = reinterpret_cast<Function *>(dlsym(library, (prefix + name).c_str()));
    };
    bind(calls.create, "create_independent");
    bind(calls.destroy, "destroy");
    bind(calls.forward, "forward_ptr");
    bind(calls.backward, "backward_ptr");
    bind(calls.own_grid, "get_space_domain");
    return calls;
  }

  decltype(spfft_transform_create_independent) *create;
  decltype(spfft_transform_destroy) *destroy;
  SpfftError (*forward)(void *, const Real *, void *, SpfftScalingType);
  SpfftError (*backward)(void *, const void *, Real *);
  SpfftError (*own_grid)(void *, SpfftProcessingUnitType, Real **);
};

void check_spfft(SpfftError error) {
  if (error != SPFFT_SUCCESS) throw std::runtime_error("SpFFT gave error " + std::to_string(error));
}

}  // namespace

template <class Real>
void add_spfft(Peers<Real> &peers, const ProblemIn<Real> &problem) {
  using Value = std::complex<Real>;
  static const Calls<Real> calls = Calls<Real>::find();
  if (calls.create == nullptr) return;
  const auto half = std::make_shared<HalfList>(problem);
  const int64_t size = std::ssize(half->entries);
  const int64_t count = problem.count();
  const auto make = [=, n = problem.n, real = problem.real()](int team, bool) {
    void *handle = nullptr;
    check_spfft(calls.create(&handle, team, SPFFT_PU_HOST, real ? SPFFT_TRANS_R2C : SPFFT_TRANS_C2C,
                             n[0], n[1], n[2], size, SPFFT_INDEX_TRIPLETS, half->indices.data()));
    const std::shared_ptr<void> transform(handle, calls.destroy);
    const auto packed = std::make_shared<Buffer<Value>>(size);
    Value *const values = size == count ? nullptr : packed->data();
    PeerTransform<Real> peer{
        .forward =
            [=, kept = packed](Real *grid, Value *list) {
              check_spfft(calls.forward(transform.get(), grid, values != nullptr ? values : list,
                                        SPFFT_FULL_SCALING));
              parallel_for(values != nullptr ? team : 1, values != nullptr ? count : 0,
                           [=, sources = half->sources.data()](int64_t g) {
                             const Value value = values[sources[g] >> 1];
                             list[g] = {value.real(), value.imag() * (1 - (2 * (sources[g] & 1)))};
                           });
            },
        .backward =
            [=](const Value *list, Real *grid) {
              parallel_for(
                  values != nullptr ? team : 1, values != nullptr ? size : 0,
                  [=, entries = half->entries.data()](int64_t i) { values[i] = list[entries[i]]; });
              check_spfft(calls.backward(transform.get(), values != nullptr ? values : list, grid));
            },
        .own_grid = nullptr};
    check_spfft(calls.own_grid(handle, SPFFT_PU_HOST, &peer.own_grid));
    return peer;
  };
  peers.push_back({"SpFFT", make});
}

template void add_spfft(Peers<float> &, const ProblemIn<float> &);
template void add_spfft(Peers<double> &, const Problem &);

}  // namespace ferry::bench
