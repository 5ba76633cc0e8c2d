// What users do today: a full transform, with a threaded gather and scatter. The coefficients are
// Hermitian, so the scatter need not average them.
#include <algorithm>

#include "bench/contenders.hpp"

namespace ferry::bench {
namespace {

constexpr int64_t lookahead = 32;

// Positions are doubled, plus 1 if the value is conjugated.
class Permutation {
 public:
  template <class Real>
  Permutation(const ProblemIn<Real> &problem, bool halved)
      : cell_of_(problem.count() + lookahead), entry_at_(box_size(problem.n, halved) + lookahead) {
    const Dims &n = problem.n;
    const int64_t row = halved ? (n[0] / 2) + 1 : n[0];
    const auto in_box = [&](const test::Miller &g, int sign) {
      const int64_t cell = test::cell_of(g, n, sign);
      return static_cast<int32_t>(cell % n[0] < row ? (cell % n[0]) + (cell / n[0] * row) : -1);
    };
    std::ranges::fill(cell_of_, 0);
    std::ranges::fill(entry_at_, -2);
    for (int32_t g = 0; g < problem.count(); ++g) {
      const int32_t cell = in_box(problem.list[g], 1);
      const int32_t mirror =
          problem.kind == FERRY_PW_REAL_HALF || cell < 0 ? in_box(problem.list[g], -1) : -1;
      cell_of_.data()[g] = cell >= 0 ? 2 * cell : (2 * mirror) + 1;
      if (mirror >= 0 && problem.kind == FERRY_PW_REAL_HALF) entry_at_.data()[mirror] = (2 * g) + 1;
      if (cell >= 0) entry_at_.data()[cell] = 2 * g;
    }
    for (int32_t cell = 0; cell < cells(); ++cell) {
      if (entry_at_.data()[cell] >= 0) filled_.push_back({cell, entry_at_.data()[cell]});
    }
    std::ranges::sort(filled_, {}, &Filled::entry);
    filled_.resize(filled_.size() + lookahead);
  }

  static int64_t box_size(const Dims &n, bool halved) {
    return (halved ? (n[0] / 2) + 1 : n[0]) * n[1] * n[2];
  }

  template <class Value>
  void gather(int threads, const Value *box, Value *list, Value::value_type scale) const {
    const int32_t *const cells = cell_of_.data();
    parallel_for(threads, std::ssize(cell_of_) - lookahead, [=](int64_t g) {
      __builtin_prefetch(box + (cells[g + lookahead] >> 1));
      list[g] = fetch(box, cells[g]) * scale;
    });
  }

  // Either way, each listed cell is written once: in the box's order, or in the list's after
  // clearing the box if the list leaves gaps.
  template <class Value>
  void scatter(int threads, bool in_box_order, const Value *list, Value *box) const {
    if (in_box_order) {
      const int32_t *const entries = entry_at_.data();
      parallel_for(threads, cells(), [=](int64_t cell) {
        __builtin_prefetch(list + (std::max(entries[cell + lookahead], 0) >> 1));
        box[cell] = entries[cell] < 0 ? Value{} : fetch(list, entries[cell]);
      });
      return;
    }
    const int64_t count = std::ssize(filled_) - lookahead;
    parallel_for(threads, count < cells() ? threads : 0, [&](int64_t part) {
      std::fill(box + (cells() * part / threads), box + (cells() * (part + 1) / threads), Value{});
    });
    const Filled *const filled = filled_.data();
    parallel_for(threads, count, [=](int64_t i) {
      __builtin_prefetch(box + filled[i + lookahead].cell, 1);
      box[filled[i].cell] = fetch(list, filled[i].entry);
    });
  }

 private:
  struct Filled {
    int32_t cell = 0;
    int32_t entry = 0;
  };

  template <class Value>
  static Value fetch(const Value *array, int32_t position) {
    static constexpr std::array<typename Value::value_type, 2> signs{1, -1};
    const Value value = array[position >> 1];
    return {value.real(), value.imag() * signs[position & 1]};
  }

  [[nodiscard]] int64_t cells() const { return std::ssize(entry_at_) - lookahead; }

  Buffer<int32_t> cell_of_;
  Buffer<int32_t> entry_at_;
  std::vector<Filled> filled_;
};

}  // namespace

void add_batched(Contenders &contenders, int64_t batch, int threads, const std::string &name,
                 const std::function<FieldTrip(int)> &make) {
  contenders.push_back({name, [batch, trip = make(threads)] {
                          for (int64_t field = 0; field < batch; ++field) trip(field);
                        }});
  if (threads == 1 || batch < threads) return;
  std::vector<FieldTrip> trips(threads);
  for (FieldTrip &trip : trips) trip = make(1);
  contenders.push_back({name, [=] {
                          parallel_for(threads, threads, [&](int64_t t) {
                            for (int64_t field = t; field < batch; field += threads)
                              trips[t](field);
                          });
                        }});
}

template <class Real>
void add_dense(Peers<Real> &peers, const ProblemIn<Real> &problem, const std::string &name,
               DenseFft<Real> (*make)(const DenseShape &)) {
  using Value = std::complex<Real>;
  const bool real = problem.real();
  const auto scale = static_cast<Real>(problem.scale());
  const auto map = std::make_shared<Permutation>(problem, real);
  for (const bool in_box_order : {false, true}) {
    const auto make_peer = [=, n = problem.n](int team, bool has_own_grid) {
      const auto box = std::make_shared<Buffer<Value>>(Permutation::box_size(n, real));
      const auto spare = std::make_shared<Buffer<Real>>(real && has_own_grid ? test::points(n) : 0);
      const DenseFft<Real> fft = make({n, real, team, has_own_grid && !real});
      return PeerTransform<Real>{
          .forward =
              [=](Real *grid, Value *list) {
                fft.forward(grid, box->data());
                map->gather(team, box->data(), list, scale);
              },
          .backward =
              [=, kept = spare](const Value *list, Real *grid) {
                Value *const back = real ? box->data() : reinterpret_cast<Value *>(grid);
                map->scatter(team, in_box_order, list, back);
                fft.backward(back, grid);
              },
          .own_grid = real ? spare->data() : reinterpret_cast<Real *>(box->data())};
    };
    peers.push_back({name, make_peer});
  }
}

template void add_dense(Peers<float> &, const ProblemIn<float> &, const std::string &,
                        DenseFft<float> (*)(const DenseShape &));
template void add_dense(Peers<double> &, const Problem &, const std::string &,
                        DenseFft<double> (*)(const DenseShape &));

void add_cp2k_recipe(Contenders &contenders, Problem &problem, int threads) {
  const auto map = std::make_shared<Permutation>(problem, false);
  const auto wide = std::make_shared<Buffer<Complex>>(problem.points());
  const auto box = std::make_shared<Buffer<Complex>>(problem.points());
  contenders.push_back(
      {"CP2K recipe", [=, &problem, fft = make_fftw<double>({problem.n, false, threads})] {
         double *const grid = problem.grid(0);
         Complex *const values = wide->data();
         parallel_for(threads, problem.points(), [=](int64_t at) { values[at] = grid[at]; });
         fft.forward(reinterpret_cast<double *>(values), box->data());
         map->gather(threads, box->data(), problem.coefficients(0), problem.scale());
         map->scatter(threads, false, problem.coefficients(0), values);
         fft.backward(values, reinterpret_cast<double *>(values));
         parallel_for(threads, problem.points(), [=](int64_t at) { grid[at] = values[at].real(); });
       }});
}

}  // namespace ferry::bench
