#include "layers/mpi/slabs/slabs.hpp"

namespace ferry::mpi {

// A round takes whole bands, and no more than every plan's transpose likes to.
OnSlabs::OnSlabs(const Request &request, std::optional<size_t> own)
    : r_(request),
      grid_site_(r_.plan(), r_),
      list_site_(r_.meanings[1].space == Space::list
                     ? Site(r_.plan_of(1), r_).beside(r_.operands[1])
                     : grid_site_),
      keep_(r_.keep) {
  int64_t most = r_.count;
  for (const DistributedPlan *plan : r_.distributed)
    most = std::min(most, plan->transpose().most_fields());
  body = Script(r_.count, std::max(r_.band, most - (most % r_.band)));
  for (size_t i = 0; i < r_.operands.size(); ++i) {
    if (i != own) add_operand(i);
  }
  const bool stores = copies_[1] && !r_.operands[1].is_shared;
  if (stores) keep_ = 0;

  std::array<bool, 2> needs_room{};  // in each space
  needs_room[static_cast<size_t>(r_.meanings[1].space)] = keep_ != 0 && !r_.operands[1].is_shared;
  for (size_t first = 0, at = 0; first <= r_.steps.size(); first = ++at) {
    for (; at < r_.steps.size() && !r_.steps[at].is_transform(); ++at)
      needs_room[static_cast<size_t>(r_.meanings[r_.steps[at].index].space)] |=
          fused_from(first) == 0;
    const bool is_last = at == r_.steps.size();
    body.work(
        [this, first](const Round &round) {
          for (int64_t field = 0; field < round.fields; field += r_.band)
            fused_from(first) != 0 ? run_fused(first, round, field)
                                   : run_steps(first, round, field);
        },
        is_last && own != 1 && !copies_[1] && !r_.operands[1].is_empty());
    if (is_last) break;
    const Step &step = r_.steps[at];
    if (!halves_[step.index])
      halves_[step.index] = std::make_unique<Halves>(*r_.distributed[step.index], body, r_);
    halves_[step.index]->add_transpose(body, step.direction());
  }
  if (stores) copies_[1]->add_storing(body, r_.operands[1], r_.keep);
  const Layout &list = r_.plan_of(1).shape().frequency;
  if (needs_room[0])
    grid_ = grid_site_.borrow(r_.plan().slab_layout(!r_.plan().is_real(), r_.band));
  if (needs_room[1]) list_ = list_site_.borrow(list.repeated(r_.band, list.span()));
}

// Blocks of rows are always copied. So is a shared grid that is not where the plan runs, and then
// crosses the bus once.
void OnSlabs::add_operand(size_t index) {
  const Operand &array = r_.operands[index];
  const DistributedPlan &plan = r_.plan();
  const bool is_shared = index > 1 || array.is_shared;
  if (r_.meanings[index].space != Space::grid) {
    if (is_shared && r_.meanings[index].space == Space::list)
      shared_[index] = list_site_.resident(array);
    return;
  }
  const Layout slab = plan.slab_layout(array.layout.type.is_complex, array.is_empty() ? 0 : 2);
  const bool is_usable = !is_shared || array.is_empty() ||
                         (grid_site_.holds(array) &&
                          (array.fields() == 1 || array.layout.distance() == slab.distance()));
  shared_[index].array = array;
  if (is_usable && !plan.has_rows()) return;
  Script &script =
      is_shared ? (array.is_written() ? closing : opening).emplace_back(array.fields()) : body;
  copies_[index] = std::make_unique<Regroup>(
      is_shared ? grid_site_ : grid_site_.host(), plan.tiling(Space::grid),
      Regroup::Shares{plan.slabs(), slab, is_shared}, script);
  Regroup &copy = *copies_[index];
  shared_[index].array = copy.all();
  if (!array.is_written()) {
    copy.add_loading(script, array);
  } else if (is_shared) {
    check(ferry_memset(copy.all().data, 0, copy.all().layout.span_bytes(), r_.stream));
    copy.add_storing(script, array, 1);
  }
}

// After a backward transpose, a plane plan can apply a real potential or add a density by itself.
// This gives that operand's index, or 0.
size_t OnSlabs::fused_from(size_t step) const {
  if (step == 0 || step == r_.steps.size() || r_.band != 1) return 0;
  const Step *const next = &r_.steps[step];
  if (next[-1].kind != Step::backward) return 0;
  const bool applies = next->kind == Step::multiply && step + 1 < r_.steps.size() &&
                       next[1].index == next[-1].index &&
                       !r_.operands[next->index].layout.type.is_complex;
  return applies || next->kind == Step::add_squares ? next->index : 0;
}

Operand OnSlabs::fields(size_t operand, const Round &round, int64_t field) const {
  if (r_.operands[operand].is_shared) return shared_[operand].array;
  return copies_[operand] ? copies_[operand]->fields(round).part(field, r_.band)
                          : r_.operands[operand].part(round.first + field, r_.band);
}

double OnSlabs::weight(const Round &round, int64_t field) const {
  return r_.scale * (r_.weights() != nullptr ? r_.weights()[(round.first + field) / r_.band] : 1);
}

void OnSlabs::run_fused(size_t first, const Round &round, int64_t field) const {
  const size_t operand = fused_from(first);
  const size_t index = r_.steps[first - 1].index;
  const DistributedPlan &plan = *r_.distributed[index];
  if (plan.plane_plan() == nullptr) return;
  std::byte *const slab = halves_[index]->slab(round, field);
  std::byte *const grid = shared_[operand].array.data;
  if (operand != 1) {
    check(ferry_plane_apply(plan.plane_plan(), plan.slab_planes(), grid, slab, r_.stream));
  } else if (weight(round, field) != 0) {
    check(ferry_plane_add_density(plan.plane_plan(), plan.slab_planes(), slab, grid,
                                  weight(round, field), r_.stream));
  }
}

// From the second half of the transform before `first`, to the first half of the next. The output
// may be the input, so it is written last.
void OnSlabs::run_steps(size_t first, const Round &round, int64_t field) const {
  const Operand input = fields(0, round, field);
  const Operand output = fields(1, round, field);
  const auto run_half = [&](const Step &step, Space space, const Operand &value) {
    for (int64_t f = 0; f < r_.band; ++f) {
      halves_[step.index]->run(space, step.direction(), round, field + f, value.field(f),
                               step.is_scaled ? r_.scale : 1);
    }
  };
  Space space = r_.meanings[0].space;
  Operand value = input;
  if (first > 0) {
    const Step &step = r_.steps[first - 1];
    space = step.kind == Step::backward ? Space::grid : Space::list;
    const bool is_final = first == r_.steps.size() && keep_ == 0;
    value = is_final ? output : (space == Space::grid ? grid_ : list_).array;
    run_half(step, space, value);
    if (is_final) return;
  }
  const Site &site = space == Space::grid ? grid_site_ : list_site_;
  for (const Step &step : std::span(r_.steps.begin() + first, r_.steps.end())) {
    if (step.is_transform()) {
      run_half(step, space, value);
      return;
    }
    const void *const factor = shared_[step.index].array.data;
    if (step.kind == Step::add_squares) {
      // A weight of 0 adds nothing, whatever the band holds.
      if (weight(round, field) != 0)
        site.run({step.operation, nullptr, value, output, 1, weight(round, field)});
      return;
    }
    if (step.kind == Step::add_input) {
      site.run({step.operation, factor, input, value, 1});
    } else if (&step + 1 == r_.steps.end()) {
      site.run({step.operation, factor, value, output, keep_});
      return;
    } else {
      const Operand &product = (space == Space::grid ? grid_ : list_).array;
      site.run({step.operation, factor, std::exchange(value, product), product});
    }
  }
  site.add(value, output, keep_);
}

}  // namespace ferry::mpi
