#include "layers/mpi/slabs/pairs.hpp"

namespace ferry::mpi {
namespace {

constexpr auto forward = toolkit::Direction::forward;
constexpr auto backward = toolkit::Direction::backward;

// The bands of a block take this much on the rank that has most planes, and so do their sums.
constexpr int64_t block_bytes = int64_t{32} << 20;

int64_t block_of(const Request &r) {
  const DistributedPlan &plan = r.plan();
  const int64_t bytes = std::ranges::max(plan.slabs(), {}, &Box::planes).all_rows() *
                        plan.desc().n[0] * plan.shape().space.type.bytes();
  return r.band * std::clamp<int64_t>(block_bytes / std::max<int64_t>(r.band * bytes, 1), 1,
                                      r.count / r.band);
}

}  // namespace

PairsOnSlabs::Passage::Passage(const Request &whole, size_t operand, const Site &site,
                               int64_t fields)
    : callers(whole.operands[operand]),
      side(operand == 1 ? 1 : 0),
      grids(site.borrow(whole.plan().slab_layout(!whole.plan().is_real(), fields))),
      request{{.count = fields, .keep = side == 1 ? whole.keep : 0},
              {&whole.plan_of(operand)},
              nullptr,
              1,
              whole.stream} {
  const Space space = whole.meanings[operand].space;
  request.operands = {callers.fields_of_set(0, fields), grids.array};
  request.meanings = {{space}, {Space::grid}};
  if (side == 1) {
    std::swap(request.operands[0], request.operands[1]);
    std::swap(request.meanings[0], request.meanings[1]);
  }
  if (space == Space::list) request.steps = {{side == 1 ? Step::forward : Step::backward}};
  call = std::make_unique<OnSlabs>(request, 1 - side);
}

const Script &PairsOnSlabs::Passage::script_for(int64_t first, int64_t count) {
  request.operands[side] = callers.fields_of_set(first, count);
  call->body.set_count(count);
  return call->body;
}

// A field of the body is one band's pair with the orbital at hand.
PairsOnSlabs::PairsOnSlabs(const Request &request)
    : r_(request),
      site_(r_.plan(), r_),
      block_(block_of(r_)),
      bands_(r_, 0, site_, block_),
      sums_(r_, 1, site_, block_),
      kernel_(site_.resident(r_.operands[toolkit::kernel_operand])),
      grid_(site_.borrow(r_.plan().slab_layout(!r_.plan().is_real()))),
      list_(site_.borrow(r_.plan().shape().frequency)) {
  if (r_.operands[r_.orbitals()].fields() > 0) orbital_.emplace(r_, r_.orbitals(), site_, r_.band);
  clearing_.work([this](const Round &) {
    check(
        ferry_memset(sums_.grids.array.data, 0, sums_.grids.array.layout.span_bytes(), r_.stream));
  });
  body = Script(block_ / r_.band, r_.plan().transpose().most_fields());
  halves_ = std::make_unique<Halves>(r_.plan(), body, r_);
  const bool is_real = r_.plan().is_real();
  each_pair([this, is_real](const Round &round, int64_t pair, int64_t field) {
    for (int64_t c = 0; c < r_.band; ++c) {
      site_.run({is_real ? FERRY_TIMES_REAL : FERRY_TIMES_CONJUGATE, orbital_->grids.array.field(c),
                 bands_.grids.array.part(field + c, 1), grid_.array, c == 0 ? 0.0 : 1.0});
    }
    halves_->run(Space::grid, forward, round, pair, grid_.array.data);
  });
  halves_->add_transpose(body, forward);
  each_pair([this](const Round &round, int64_t pair, int64_t) {
    halves_->run(Space::list, forward, round, pair, list_.array.data);
    site_.run({FERRY_TIMES_MIXED, kernel_.array.data, list_.array, list_.array});
    halves_->run(Space::list, backward, round, pair, list_.array.data, r_.scale * weight_);
  });
  halves_->add_transpose(body, backward);
  each_pair([this, is_real](const Round &round, int64_t pair, int64_t field) {
    halves_->run(Space::grid, backward, round, pair, grid_.array.data);
    for (int64_t c = 0; c < r_.band; ++c) {
      site_.run({is_real ? FERRY_TIMES_REAL : FERRY_TIMES_COMPLEX, orbital_->grids.array.field(c),
                 grid_.array, sums_.grids.array.part(field + c, 1), 1});
    }
  });
}

void PairsOnSlabs::each_pair(const std::function<void(const Round &, int64_t, int64_t)> &step) {
  body.work([this, step](const Round &round) {
    for (int64_t pair = 0; pair < round.fields; ++pair)
      step(round, pair, r_.band * (round.first + pair));
  });
}

void PairsOnSlabs::run_scripts(const std::function<void(const Script &)> &run) {
  for (int64_t first = 0; first < r_.count; first += block_) {
    const int64_t count = std::min(block_, r_.count - first);
    run(bands_.script_for(first, count));
    run(clearing_);
    body.set_count(count / r_.band);
    for (int64_t j = 0; orbital_ && j < orbital_->callers.fields() / r_.band; ++j) {
      weight_ = r_.weights() != nullptr ? r_.weights()[j] : 1;
      if (weight_ == 0) continue;
      run(orbital_->script_for(j * r_.band, r_.band));
      run(body);
    }
    run(sums_.script_for(first, count));
  }
}

}  // namespace ferry::mpi
