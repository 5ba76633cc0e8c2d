#include "layers/mpi/bands/bands.hpp"

#include <cstring>

namespace ferry::mpi {

// A communicator's only rank has everything, so its call is the serial one on the caller's arrays.
// Otherwise a script's field is a round of the deal.
ByBands::ByBands(const Request &request, Schedule &schedule)
    : r_(request),
      schedule_(schedule),
      rank_(r_.plan().comm().rank()),
      site_(r_.plan_of(1), r_, &schedule.budget) {
  if (r_.plan().comm().size() == 1) {
    body = Script(1);
    body.work([this](const Round &) { schedule_.compute(nullptr, r_.stream); }, true);
    return;
  }
  body = Script(schedule.deal.rounds());
  const auto picks = [this](size_t rank, const Round &round, const Regroup::Visit &visit) {
    const int64_t first = schedule_.deal.first(rank, round.first);
    visit(r_.band * first, r_.band * (schedule_.deal.first(rank, round.first + 1) - first));
  };
  add_wholes(0, body, picks).add_loading(body, r_.operands[0]);
  body.work([this](const Round &round) { compute(round); });
  for (size_t i = 1; i < r_.operands.size(); ++i) {
    const Operand &array = r_.operands[i];
    if (r_.meanings[i].space == Space::weights) {
      add_weights();
    } else if (r_.meanings[i].is_optional) {
      diagonal_ = site_.host().resident(array);
    } else if (!array.is_shared) {
      wholes_[i] = r_.meanings[i].plan == 0 ? wholes_[0] : &add_wholes(i, body, picks);
      wholes_[i]->add_storing(body, array, std::bind_front(&ByBands::store, this));
    } else if (array.is_written()) {
      Regroup &sum = add_wholes(i, closing.emplace_back(array.fields()), {});
      if (!sum.all().is_empty()) std::memset(sum.all().data, 0, sum.all().layout.span_bytes());
      sum.add_storing(closing.back(), array, 1);
    } else {
      Regroup &factor = add_wholes(i, opening.emplace_back(array.fields()), {});
      factor.add_loading(opening.back(), array);
    }
  }
}

// For each rank that has bands.
Regroup &ByBands::add_wholes(size_t operand, const Script &script, Regroup::Picks picks) {
  const Tiling tiling = r_.tiling(operand);
  std::vector<Box> &boxes = boxes_.emplace_back();
  for (const int64_t bands : schedule_.deal.shares())
    boxes.push_back(bands > 0 ? tiling.whole : Box{});
  const Layout layout = tiling.layout(boxes[rank_], r_.operands[operand].layout.type, 2);
  const bool lasts = !picks;
  wholes_[operand] = &regroups_.emplace_back(
      site_.host(), tiling, Regroup::Shares{boxes, layout, lasts, std::move(picks)}, script);
  return *wholes_[operand];
}

// A rank with no points need not pass the weights, so the first that has points sends them. Ones
// stand for none.
void ByBands::add_weights() {
  weights_ = r_.weights();
  const auto blocks = r_.plan().tiling(Space::grid).boxes;
  const Box all{0, r_.count / r_.band, 0, 1};
  std::vector<Box> &needed = boxes_.emplace_back(blocks.size());
  for (size_t rank = 0; rank < blocks.size(); ++rank)
    needed[rank] = blocks[rank].planes == 0 && schedule_.deal.shares()[rank] > 0 ? all : Box{};
  if (std::ranges::count(needed, all) == 0) return;
  std::vector<Box> &held = boxes_.emplace_back(blocks.size());
  held[std::ranges::find_if(blocks, std::identity{}, &Box::planes) - blocks.begin()] = all;
  const Tiling tiling{held, all, 1, true};
  const toolkit::ElementType doubles{.is_single = false, .is_complex = false};
  given_weights_ = site_.host().borrow(tiling.layout(held[rank_], doubles, 1));
  for (int64_t b = 0; b < held[rank_].planes; ++b)
    reinterpret_cast<double *>(given_weights_.array.data)[b] =
        weights_ != nullptr ? weights_[b] : 1;
  Regroup &sent = regroups_.emplace_back(
      site_.host(), tiling, Regroup::Shares{needed, tiling.layout(needed[rank_], doubles, 2)},
      opening.emplace_back(1));
  sent.add_loading(opening.back(), given_weights_.array);
  if (needed[rank_] == all) weights_ = reinterpret_cast<const double *>(sent.all().data);
}

void ByBands::compute(const Round &round) {
  toolkit::Operands operands;
  for (size_t i = 0; i < r_.operands.size(); ++i) {
    const bool is_shared = r_.operands[i].is_shared;
    operands.push_back(wholes_[i] == nullptr ? Operand{}
                       : is_shared           ? wholes_[i]->all()
                                             : wholes_[i]->fields(round));
    operands[i].is_shared = is_shared;
  }
  if (operands[0].is_empty()) return;
  const int64_t first = schedule_.deal.first(rank_, round.first);
  const toolkit::Part part{operands, operands[0].fields(), 0,
                           weights_ != nullptr ? weights_ + first : nullptr};
  schedule_.compute(&part, nullptr);
}

// The owners of the G vectors add the diagonal's term and what is kept, so neither travels. The
// output may be the input, so it is written last.
void ByBands::store(int64_t first, const Operand &lists, const Operand &output) const {
  if (!diagonal_.array.is_empty()) {
    site_.host().run({FERRY_TIMES_MIXED, diagonal_.array.data,
                      r_.operands[0].part(first, lists.fields()), lists, 1});
  }
  site_.add(lists, output, r_.keep);
}

}  // namespace ferry::mpi
