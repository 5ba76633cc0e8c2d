// Between the halves one band at a time is on the grid, in memory where the plan runs. Nothing is
// tried again, so no sum is added twice.
#include "layers/mpi/slabs.hpp"

#include "layers/mpi/route.hpp"
#include "layers/mpi/slab_grids.hpp"

namespace ferry::mpi {
namespace {

constexpr auto forward = toolkit::Direction::forward;
constexpr auto backward = toolkit::Direction::backward;

// The operation that multiplies a plan's grid by a factor of this kind.
int32_t times(const Plan &plan, int32_t kind) {
  if (plan.is_real()) return FERRY_TIMES_REAL;
  return std::array{FERRY_TIMES_MIXED, FERRY_TIMES_COMPLEX, FERRY_TIMES_SPINOR}.at(kind);
}

// From one grid on the slab to the next.
int64_t slab_distance(const Plan &plan) {
  return plan.slab_layout(false, 2).distance();
}

// A round takes whole bands, and no more than both plans' exchanges like to.
Script body_of(const Request &r) {
  const int64_t most = std::min(r.plan.exchange().most_fields(), r.target.exchange().most_fields());
  return Script(r.count, std::max(r.band, most - (most % r.band)));
}

class OnSlabs : public Program {
 protected:
  explicit OnSlabs(const Request &request, int64_t grids_in = 0, int64_t grids_out = 0)
      : plan_(request.plan), route_(plan_, body = body_of(request), request.stream) {
    opening = Script(grids_in);
    closing = Script(grids_out);
  }

  // Adds a step that runs step(round, field) for each field, or with a stride of 2 for each spinor.
  template <class Step>
  void each(const Step &step, bool writes = false, int64_t stride = 1) {
    body.work(
        [step, stride](const Round &round) {
          for (int64_t field = 0; field < round.fields; field += stride) step(round, field);
        },
        writes);
  }

  const Plan &plan_;
  Route route_;
};

class Transform final : public OnSlabs {
 public:
  explicit Transform(const TransformRequest &r)
      : OnSlabs(r), grids_(plan_, r.arrays[0], !plan_.is_real(), body, false, r.stream) {
    const toolkit::Direction direction = r.args.direction;
    const auto run_planes = [this, direction](const Round &round) {
      const Operand fields = grids_.fields(round);
      // A NaN may spread within a batch of planes, so each field is a batch of its own.
      for (int64_t f = 0; f < round.fields; ++f)
        route_.run_planes(direction, round, f, fields.field(f));
    };
    const auto run_sticks = [this, &r](const Round &round, int64_t f) {
      route_.run_sticks(r.args.direction, round, f, r.arrays[1].field(round.first + f), r.scale);
    };
    if (direction == forward) {
      grids_.add_loading(body);
      body.work(run_planes);
      route_.add_exchange(body, forward);
      each(run_sticks, true);
    } else {
      each(run_sticks);
      route_.add_exchange(body, backward);
      body.work(run_planes, !grids_.is_copy());
      grids_.add_storing(body, 0);
    }
  }

 private:
  SlabGrids grids_;
};

// A grid that all the fields share, where the plan runs.
class SharedGrid {
 public:
  SharedGrid(const Request &r, const Site &site, const Operand &callers, bool is_complex,
             Script &opening)
      : grids_(r.plan, callers, is_complex, opening, true, r.stream) {
    if (!grids_.is_copy()) {
      here_ = site.resident(callers, slab_distance(r.plan));
      return;
    }
    grids_.add_loading(opening);
    here_.array = grids_.all();
    if (here_.array.is_empty() || site.holds(here_.array.data)) return;
    here_ = site.borrow(grids_.all().layout);
    opening.work([this, site](const Round &round) {
      site.add(grids_.fields(round), here_.array.part(round.first, 1), 0);
    });
  }

  // Null if there is none.
  [[nodiscard]] const void *get() const { return here_.array.field(0); }

 private:
  SlabGrids grids_;
  Held here_;
};

class Apply final : public OnSlabs {
 public:
  explicit Apply(const ApplyRequest &r)
      : OnSlabs(r, toolkit::grids_in_factor(r.args.potential_kind)),
        r_(r),
        grid_site_(Site::of_call(plan_, r.stream, r.arrays)),
        list_site_(Site::of_call(r.target, r.stream, r.arrays).beside(r.output().data)),
        potential_(r, grid_site_, r.arrays[2], r.args.potential_kind == FERRY_FACTOR_COMPLEX,
                   opening),
        diagonal_(list_site_.resident(r.arrays[3])) {
    if (&r.target != &plan_) other_route_.emplace(r.target, body, r.stream);
    if (other_route_ || r.args.potential_kind != FERRY_FACTOR_REAL)
      grid_ = grid_site_.borrow(plan_.slab_layout(!plan_.is_real(), r.band));
    if (r.args.keep != 0 || r.args.diagonal != nullptr)
      list_ = list_site_.borrow(r.target.shape().frequency);
    each([this](const Round &round, int64_t f) {
      route_.run_sticks(backward, round, f, r_.input().field(round.first + f));
    });
    route_.add_exchange(body, backward);
    each([this](const Round &round, int64_t f) { multiply(round, f); }, false, r.band);
    onward().add_exchange(body, forward);
    each([this](const Round &round, int64_t f) { store(round, f); }, true);
  }

 private:
  [[nodiscard]] const Route &onward() const { return other_route_ ? *other_route_ : route_; }

  void multiply(const Round &round, int64_t field) const {
    if (plan_.plane_plan() == nullptr) return;
    if (!grid_.block) {
      check(ferry_plane_apply(plan_.plane_plan(), plan_.slab_planes(), potential_.get(),
                              route_.slab(round, field), r_.stream));
      return;
    }
    route_.run_planes(backward, round, field, grid_.array.data, r_.band);
    grid_site_.run(
        {times(plan_, r_.args.potential_kind), potential_.get(), grid_.array, grid_.array});
    onward().run_planes(forward, round, field, grid_.array.data, r_.band);
  }

  // The output may be the input, so the diagonal's term is added before the output is written.
  void store(const Round &round, int64_t field) const {
    const Operand output = r_.output().part(round.first + field, 1);
    onward().run_sticks(forward, round, field, list_.block ? list_.array.data : output.data,
                        r_.scale);
    if (!list_.block) return;
    if (!diagonal_.array.is_empty())
      list_site_.run({FERRY_TIMES_MIXED, diagonal_.array.data,
                      r_.input().part(round.first + field, 1), list_.array, 1});
    list_site_.add(list_.array, output, r_.args.keep);
  }

  const ApplyRequest &r_;
  Site grid_site_;
  Site list_site_;  // beside the output, so that coefficients cross the bus once each way
  SharedGrid potential_;
  Held diagonal_;
  std::optional<Route> other_route_;  // for an output plan
  Held grid_;                         // if the plane plan cannot multiply by itself
  Held list_;                         // if the transform cannot write the output itself
};

class AddDensity final : public OnSlabs {
 public:
  explicit AddDensity(const DensityRequest &r)
      : OnSlabs(r, 0, toolkit::grids_in_factor(r.args.density_kind)),
        r_(r),
        site_(Site::of_call(plan_, r.stream, r.arrays)),
        density_(plan_, r.output(), false, closing, true, r.stream),
        sum_{{}, density_.all()} {
    const Layout packed = plan_.slab_layout(false, closing.rounds());
    const bool is_elsewhere =
        !site_.holds(sum_.array.data) || sum_.array.layout.distance() != packed.distance();
    if (is_elsewhere && !packed.is_empty()) sum_ = site_.borrow(packed);
    const bool is_own = sum_.block || density_.is_copy();
    if (is_own && !packed.is_empty())
      check(ferry_memset(sum_.array.data, 0, packed.span_bytes(), r.stream));
    if (r.band == 2) grid_ = site_.borrow(plan_.slab_layout(true, 2));
    each([this](const Round &round, int64_t f) {
      route_.run_sticks(backward, round, f, r_.input().field(round.first + f));
    });
    route_.add_exchange(body, backward);
    each([this](const Round &round, int64_t f) { add(round, f); }, !is_own && !packed.is_empty(),
         r.band);
    if (sum_.block) {
      closing.work(
          [this](const Round &round) {
            const Operand grid = density_.fields(round);
            site_.beside(grid.data).add(sum_.array.part(round.first, 1), grid,
                                        density_.is_copy() ? 0 : 1);
          },
          !density_.is_copy());
    }
    density_.add_storing(closing, 1);
  }

 private:
  void add(const Round &round, int64_t field) const {
    if (plan_.plane_plan() == nullptr) return;
    const double *const weights = r_.args.weights;
    const double weight =
        r_.scale * (weights != nullptr ? weights[(round.first + field) / r_.band] : 1);
    if (weight == 0) return;  // whatever the band holds
    if (r_.band == 1) {
      check(ferry_plane_add_density(plan_.plane_plan(), plan_.slab_planes(),
                                    route_.slab(round, field), sum_.array.data, weight, r_.stream));
      return;
    }
    route_.run_planes(backward, round, field, grid_.array.data, 2);
    site_.run({FERRY_SQUARE_SPINOR, nullptr, grid_.array, sum_.array, 1, weight});
  }

  const DensityRequest &r_;
  Site site_;
  SlabGrids density_;
  Held sum_;   // the density itself, or the bands' sum, which then crosses the bus once
  Held grid_;  // for a spinor
};

class Convolve final : public OnSlabs {
 public:
  explicit Convolve(const ConvolveRequest &r)
      : OnSlabs(r, 1),
        r_(r),
        site_(Site::of_call(plan_, r.stream, r.arrays)),
        input_(plan_, r.input(), !plan_.is_real(), body, false, r.stream),
        output_(plan_, r.output(), !plan_.is_real(), body, false, r.stream),
        keep_(output_.is_copy() ? 0 : r.args.keep),
        kernel_(site_.resident(r.arrays[2])),
        partner_(r, site_, r.arrays[3], !plan_.is_real(), opening),
        list_(site_.borrow(plan_.shape().frequency)) {
    if (keep_ != 0 || partner_.get() != nullptr)
      grid_ = site_.borrow(plan_.slab_layout(!plan_.is_real()));
    input_.add_loading(body);
    each([this](const Round &round, int64_t f) { load(round, f); });
    route_.add_exchange(body, forward);
    each([this](const Round &round, int64_t f) { multiply(round, f); });
    route_.add_exchange(body, backward);
    each([this](const Round &round, int64_t f) { store(round, f); }, !output_.is_copy());
    output_.add_storing(body, r.args.keep);
  }

 private:
  void load(const Round &round, int64_t field) const {
    const Operand grid = input_.fields(round).part(field, 1);
    if (partner_.get() != nullptr)
      site_.run({plan_.is_real() ? FERRY_TIMES_REAL : FERRY_TIMES_CONJUGATE, partner_.get(), grid,
                 grid_.array});
    route_.run_planes(forward, round, field, (partner_.get() != nullptr ? grid_.array : grid).data);
  }

  void multiply(const Round &round, int64_t field) const {
    route_.run_sticks(forward, round, field, list_.array.data);
    site_.run({kernel_.array.layout.type.is_complex ? FERRY_TIMES_COMPLEX : FERRY_TIMES_MIXED,
               kernel_.array.data, list_.array, list_.array});
    route_.run_sticks(backward, round, field, list_.array.data, r_.scale);
  }

  void store(const Round &round, int64_t field) const {
    const Operand grid = output_.fields(round).part(field, 1);
    route_.run_planes(backward, round, field, (grid_.block ? grid_.array : grid).data);
    if (grid_.block)
      site_.run({times(plan_, FERRY_FACTOR_COMPLEX), partner_.get(), grid_.array, grid, keep_});
  }

  const ConvolveRequest &r_;
  Site site_;
  SlabGrids input_;
  SlabGrids output_;
  double keep_;  // of what output_ holds
  Held kernel_;
  SharedGrid partner_;
  Held list_;
  Held grid_;  // if the transforms cannot use the grids themselves
};

}  // namespace

std::unique_ptr<Program> on_slabs(const TransformRequest &request) {
  return std::make_unique<Transform>(request);
}

std::unique_ptr<Program> on_slabs(const ApplyRequest &request) {
  return std::make_unique<Apply>(request);
}

std::unique_ptr<Program> on_slabs(const DensityRequest &request) {
  return std::make_unique<AddDensity>(request);
}

std::unique_ptr<Program> on_slabs(const ConvolveRequest &request) {
  return std::make_unique<Convolve>(request);
}

}  // namespace ferry::mpi
