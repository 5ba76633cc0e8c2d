#include "layers/mpi/bands/pairs.hpp"

namespace ferry::mpi {

// A script's field is a round of the deal.
ByPairs::ByPairs(const Request &request, Schedule &schedule)
    : r_(request),
      schedule_(schedule),
      deal_(schedule.proposal.deal),
      tiles_(*schedule.proposal.tiles),
      site_(r_.plan_of(1), r_, &schedule.budget),
      wholes_(site_.host(), deal_.shares()),
      kernel_(wholes_.add_gathering(opening, r_.tiling(toolkit::kernel_operand),
                                    r_.operands[toolkit::kernel_operand])),
      has_terms_(r_.count) {
  body = Script(deal_.rounds(), 1, schedule.proposal.overlaps);
  add_dealt(bands, 0).add_loading(body, r_.operands[0]);
  add_dealt(orbitals, r_.orbitals()).add_loading(body, r_.operands[r_.orbitals()]);
  body.join_transfers();
  body.work([this](const Round &round) { compute(round); });
  const auto add = std::bind_front(&ByPairs::store, this);
  add_dealt(band_terms, 1).add_storing(body, r_.operands[1], add);
  if (r_.kind != toolkit::with_itself) return;
  add_dealt(orbital_terms, 1).add_storing(body, r_.operands[1], add);
  body.join_transfers();
}

Regroup &ByPairs::add_dealt(Fields fields, size_t operand) {
  dealt_[fields] = &wholes_.add_dealt(r_.tiling(operand), r_.operands[operand].layout.type, body,
                                      std::bind_front(&ByPairs::pick, this, fields));
  return *dealt_[fields];
}

void ByPairs::pick(Fields fields, size_t rank, const Round &round,
                   const Regroup::Visit &visit) const {
  const bool is_row = fields == bands || fields == band_terms;
  const auto source = [&](int64_t at) {
    return is_row ? tiles_.band_of(at) : tiles_.orbital_of(at);
  };
  for (int64_t t = deal_.first(rank, round.first); t < deal_.first(rank, round.first + 1); ++t) {
    const Tile tile = tiles_[t];
    if (fields == orbital_terms && tile.form != toolkit::mutual) continue;
    const auto [first, count] = is_row ? tile.rows : tile.columns;
    for (int64_t from = first, end = first; from < first + count; from = end) {
      while (end < first + count && source(end) - source(from) == end - from) ++end;
      visit(r_.band * source(from), r_.band * (end - from));
    }
  }
}

void ByPairs::compute(const Round &round) {
  const size_t rank = r_.plan().comm().rank();
  const auto plans = schedule_.tables.plans();
  const auto plan_of = [&](size_t operand) {
    return r_.meanings[operand].space == Space::list ? plans[r_.meanings[operand].plan] : nullptr;
  };
  std::array<int64_t, 4> done{};
  const auto next = [&](Fields fields, int64_t count) {
    return dealt_[fields]->fields(round).part(std::exchange(done[fields], done[fields] + count),
                                              count);
  };
  for (int64_t t = deal_.first(rank, round.first); t < deal_.first(rank, round.first + 1); ++t) {
    const Tile tile = tiles_[t];
    if (tile.rows.count == 0) continue;
    auto args = detail::describe<ferry_exchange_args>([](auto &) {});
    const auto pass = [&](Fields fields, int64_t count, auto &data, int64_t &distance) {
      const Operand array = next(fields, count);
      data = array.data;
      distance = array.layout.distance();
    };
    args.count = r_.band * tile.rows.count;
    args.orbital_count = r_.band * tile.columns.count;
    args.band_plan = plan_of(0);
    args.kernel = kernel_.data;
    args.components = static_cast<int32_t>(r_.band);
    args.with_itself = tile.form == toolkit::with_itself ? 1 : 0;
    args.weights = tiles_.weights((args.with_itself != 0 ? tile.rows : tile.columns).first);
    pass(bands, args.count, args.input, args.input_distance);
    pass(band_terms, args.count, args.output, args.output_distance);
    if (args.with_itself == 0) {
      pass(orbitals, args.orbital_count, args.orbitals, args.orbital_distance);
      args.orbital_plan = plan_of(r_.orbitals());
    }
    if (tile.form == toolkit::mutual) {
      pass(orbital_terms, args.orbital_count, args.orbital_output, args.orbital_output_distance);
      args.band_weights = tiles_.weights(tile.rows.first);
    }
    const auto run = [&] { return ferry_pw_exchange(plans[0], &args, r_.scale, nullptr); };
    schedule_.pacer.time(std::cref(run));
  }
}

void ByPairs::store(int64_t first, const Operand &terms, const Operand &output) {
  for (int64_t from = 0, end = 0; from < terms.fields(); from = end) {
    const bool adds = has_terms_[first + from];
    for (; end < terms.fields() && has_terms_[first + end] == adds; ++end)
      has_terms_[first + end] = true;
    site_.add(terms.part(from, end - from), output.part(from, end - from), adds ? 1 : r_.keep);
  }
}

}  // namespace ferry::mpi
