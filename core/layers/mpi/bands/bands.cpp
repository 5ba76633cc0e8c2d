#include "layers/mpi/bands/bands.hpp"

namespace ferry::mpi {

// A communicator's only rank has everything, so its call is the serial one on the caller's arrays.
// Otherwise a script's field is a round of the deal.
ByBands::ByBands(const Request &request, Schedule &schedule)
    : r_(request),
      schedule_(schedule),
      deal_(schedule.proposal.deal),
      rank_(r_.plan().comm().rank()),
      site_(r_.plan_of(1), r_, &schedule.budget),
      wholes_(site_.host(), deal_.shares()) {
  if (r_.plan().comm().size() == 1) {
    body = Script(1);
    body.work(
        [this](const Round &) {
          check(r_.serial(r_, schedule_.tables.plans(), nullptr, r_.stream));
        },
        true);
    return;
  }
  body = Script(deal_.rounds(), 1, schedule.proposal.overlaps);
  const auto add_dealt = [this](size_t i) {
    const auto picks = [this](size_t rank, const Round &round, const Regroup::Visit &visit) {
      const int64_t first = deal_.first(rank, round.first);
      visit(r_.band * first, r_.band * (deal_.first(rank, round.first + 1) - first));
    };
    return &wholes_.add_dealt(r_.tiling(i), r_.operands[i].layout.type, body, picks);
  };
  dealt_[0] = add_dealt(0);
  dealt_[0]->add_loading(body, r_.operands[0]);
  body.work([this](const Round &round) { compute(round); });
  operands_.push_back({});
  for (size_t i = 1; i < r_.operands.size(); ++i) {
    const Operand &array = r_.operands[i];
    operands_.push_back({});
    if (r_.meanings[i].space == Space::weights) {
      add_weights();
    } else if (r_.meanings[i].is_optional) {
      diagonal_ = site_.host().resident(array);
    } else if (array.is_shared) {
      operands_[i] = array.is_written() ? wholes_.add_summing(closing, r_.tiling(i), array)
                                        : wholes_.add_gathering(opening, r_.tiling(i), array);
      operands_[i].is_shared = true;
    } else {
      dealt_[1] = r_.meanings[i].plan == 0 ? dealt_[0] : add_dealt(i);
      dealt_[1]->add_storing(body, array, std::bind_front(&ByBands::store, this));
    }
  }
}

// A rank with no points need not pass the weights, so the first that has points sends them. Ones
// stand for none.
void ByBands::add_weights() {
  weights_ = r_.weights();
  const auto blocks = r_.plan().tiling(Space::grid).boxes;
  const Box all{0, r_.count / r_.band, 0, 1};
  auto &[held, needed] = weight_boxes_;
  needed.resize(blocks.size());
  for (size_t rank = 0; rank < blocks.size(); ++rank)
    needed[rank] = blocks[rank].planes == 0 && deal_.shares()[rank] > 0 ? all : Box{};
  if (std::ranges::count(needed, all) == 0) return;
  held.resize(blocks.size());
  held[std::ranges::find_if(blocks, std::identity{}, &Box::planes) - blocks.begin()] = all;
  const Tiling tiling{held, all, 1, true};
  const toolkit::ElementType doubles{.is_single = false, .is_complex = false};
  given_weights_ = site_.host().borrow(tiling.layout(held[rank_], doubles, 1));
  for (int64_t b = 0; b < held[rank_].planes; ++b)
    reinterpret_cast<double *>(given_weights_.array.data)[b] =
        weights_ != nullptr ? weights_[b] : 1;
  Regroup &sent = sent_weights_.emplace(
      site_.host(), tiling, Regroup::Shares{needed, tiling.layout(needed[rank_], doubles, 2)},
      opening.emplace_back(1));
  sent.add_loading(opening.back(), given_weights_.array);
  if (needed[rank_] == all) weights_ = reinterpret_cast<const double *>(sent.all().data);
}

void ByBands::compute(const Round &round) {
  for (size_t i = 0; i < dealt_.size() && dealt_[i] != nullptr; ++i)
    operands_[i] = dealt_[i]->fields(round);
  if (operands_[0].is_empty()) return;
  const toolkit::Part part{
      operands_, operands_[0].fields(), 0,
      weights_ != nullptr ? weights_ + deal_.first(rank_, round.first) : nullptr};
  schedule_.pacer.time(
      [this, &part] { return r_.serial(r_, schedule_.tables.plans(), &part, nullptr); });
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
