#include "transform/operators/exchange.hpp"

#include "toolkit/operators.hpp"
#include "transform/calls/staging.hpp"
#include "transform/operators/pairs.hpp"
#include "transform/plans/pointwise.hpp"

namespace ferry::core {
namespace {

// The bands or the orbitals, as the caller gave them, with room for the grids of one block.
class Set {
 public:
  // `list` is null for grids. The output is empty for orbitals that only act.
  Set(const Operand &input, const Operand &output, const Operation *list, const double *weights,
      Side side, const Call &call)
      : input_(input), output_(output), list_(list), weights_(weights), side_(side), call_(call) {}

  [[nodiscard]] int64_t fields() const { return input_.fields(); }
  [[nodiscard]] bool needs_room() const { return needs_room(input_) || needs_room(output_); }
  [[nodiscard]] bool sums_in_output() const { return !sums_; }

  void make_room(const Shape &shape, int64_t fields) {
    const Layout grids = shape.space.repeated(fields, shape.space_distance);
    if (needs_room(input_)) grids_.emplace(grids, side_, call_.stream);
    if (needs_room(output_)) sums_.emplace(grids, side_, call_.stream);
  }

  // Where these fields' grids and sums are, once they are loaded.
  [[nodiscard]] Block block(int64_t first, int64_t count, int64_t band) const {
    const auto view = [&](const std::optional<Temporary> &room, const Operand &array) {
      return room ? room->as(Role::written).part(0, count) : array.fields_of_set(first, count);
    };
    return {view(grids_, input_), view(sums_, output_), weights_ + (first / band)};
  }

  // Orbitals that only act are left out where their weight is 0.
  void load(const Block &block, int64_t first, int64_t band) const {
    const auto counts = [&](int64_t field) {
      return field < block.grids.fields() &&
             (!output_.is_empty() || block.weights[field / band] != 0);
    };
    for (int64_t from = 0, end = 0; grids_ && from < block.grids.fields(); from = end + band) {
      for (end = from; counts(end);) end += band;
      if (end == from) continue;
      const Call step = call_.step(input_.fields_of_set(first + from, end - from),
                                   block.grids.part(from, end - from));
      list_ != nullptr ? list_->run(Direction::backward, step) : multiply(step, 0, side_);
    }
  }

  void store(const Block &block, int64_t first, double keep, const Writer &writer) const {
    if (!sums_) return;
    const Operand output = output_.fields_of_set(first, block.sums.fields());
    writer(output, [&] {
      if (list_ == nullptr) {
        multiply(call_.step(block.sums, output), keep, side_);
      } else if (keep == 0) {
        list_->run(Direction::forward, call_.step(block.sums, output.as(Role::written)));
      } else {
        const Layout field = output.layout.one_field();
        const Temporary lists(field.repeated(output.fields(), field.span()), side_, call_.stream);
        list_->run(Direction::forward, call_.step(block.sums, lists.as(Role::written)));
        multiply(call_.step(lists.as(Role::read), output), keep, side_);
      }
    });
  }

 private:
  [[nodiscard]] bool needs_room(const Operand &array) const {
    return !array.is_empty() && (list_ != nullptr || !array.is_reached_from(side_));
  }

  Operand input_;
  Operand output_;
  const Operation *list_;
  const double *weights_;
  Side side_;
  const Call &call_;
  std::optional<Temporary> grids_;
  std::optional<Temporary> sums_;
};

bool has_weight(const Block &block, int64_t band) {
  return std::any_of(block.weights, block.weights + (block.grids.fields() / band),
                     [](double weight) { return weight != 0; });
}

// With itself, a block meets itself and then those before it, whose outputs it adds to.
void run_in_blocks(ferry_pw_plan &plan, const Description &description,
                   const Operations &operations, const Call &call, int64_t most,
                   const Writer &writer) {
  const int64_t band = description.band;
  const bool is_own = description.kind == toolkit::with_itself;
  const auto set_of = [&](size_t input, size_t output, const double *weights) {
    const toolkit::Meaning &meaning = description.meanings[input];
    return Set(call.operands[input], call.operands[output],
               meaning.space == toolkit::Space::list ? operations[meaning.plan].get() : nullptr,
               weights, operations[0]->side(), call);
  };
  Set orbitals =
      is_own ? set_of(0, 1, call.weights)
             : set_of(toolkit::orbitals_operand, toolkit::orbital_output_operand, call.weights);
  const bool is_mutual = description.kind == toolkit::mutual;
  const int64_t own_weights = is_mutual ? orbitals.fields() / band : 0;
  Set bands = set_of(0, 1, call.weights + own_weights);
  const Pairs pairs(plan, description, *operations[0], call,
                    own_weights + ((is_mutual ? bands : orbitals).fields() / band), writer);
  // The blocks of a set are about equal, so that none is too short to fill the threads.
  const auto block_of = [&](const Set &set) {
    const int64_t all = set.fields() / band;
    const int64_t blocks = set.needs_room() ? (all + most - 1) / most : 1;
    return band * ((all + blocks - 1) / blocks);
  };
  const int64_t band_block = block_of(bands);
  const int64_t orbital_block = block_of(orbitals);
  bands.make_room(plan.shape(), band_block);
  if (!is_own || band_block < bands.fields()) orbitals.make_room(plan.shape(), orbital_block);

  const Operand &second = call.operands[toolkit::orbital_output_operand];
  if (is_mutual && call.keep != 1) writer(second, [&] { keep_only(plan, call, second); });
  for (int64_t i = 0; i < bands.fields(); i += band_block) {
    const Block own = bands.block(i, std::min(band_block, bands.fields() - i), band);
    bands.load(own, i, band);
    Call sums{
        .operands = {}, .stream = call.stream, .keep = bands.sums_in_output() ? call.keep : 0};
    if (is_own) pairs.add(own, nullptr, std::exchange(sums.keep, 1));
    for (int64_t j = 0; j < (is_own ? i : orbitals.fields()); j += orbital_block) {
      const Block other = orbitals.block(j, std::min(orbital_block, orbitals.fields() - j), band);
      if (!has_weight(other, band) && (other.sums.is_empty() || !has_weight(own, band))) continue;
      orbitals.load(other, j, band);
      if (!orbitals.sums_in_output())
        fill(other.sums.data, 0, other.sums.layout.span_bytes(), call.stream);
      pairs.add(own, &other, std::exchange(sums.keep, 1));
      orbitals.store(other, j, 1, writer);
    }
    if (sums.keep != 1) writer(own.sums, [&] { keep_only(plan, sums, own.sums); });
    bands.store(own, i, call.keep, writer);
  }
}

// A device first gets a copy of every array, so that each crosses the bus once. If memory runs out
// before the caller's arrays have changed, blocks travel as they are needed, and then smaller ones.
void run_where_it_fits(ferry_pw_plan &plan, const Description &description,
                       const Operations &operations, const Call &call) {
  bool has_written = false;
  const Writer writer = [&](const Operand &array, const std::function<void()> &write) {
    const bool is_callers = std::ranges::any_of(call.operands, [&](const Operand &operand) {
      return toolkit::overlap(operand.data, operand.layout.span_bytes(), array.data,
                              array.layout.span_bytes());
    });
    try {
      write();
    } catch (const Unfinished &) {
      has_written |= is_callers;
      throw;
    }
    has_written |= is_callers;
  };
  const auto band_bytes = description.band * static_cast<int64_t>(plan.shape().space.span_bytes());
  int64_t most = std::max<int64_t>(toolkit::exchange_block_bytes / band_bytes, 1);
  const bool is_on_device = operations[0]->side() == Side::device;
  for (Needs whole{.side = operations[0]->side()};; whole.side.reset()) {
    if (!is_on_device) whole.side.reset();
    try {
      toolkit::with_failures_only([&] {
        // The kernel serves every pair, so it stays on the device even while blocks travel.
        Call staying = call;
        for (Operand &operand : staying.operands) {
          if (operand.is_set && !whole.side) operand = {};
        }
        const Staging shared(staying, is_on_device ? Needs{.side = Side::device} : Needs{},
                             Staging::shared);
        const Staging own(call, whole, Staging::per_field);
        shared.load_in_order(call);
        own.load_in_order(call);
        run_in_blocks(plan, description, operations, own.in_place_of(shared.in_place_of(call)),
                      most, writer);
        has_written = true;
        own.store_in_order(call);
        shared.store_in_order(call);
      });
      return;
    } catch (const Error &error) {
      if (error.status() != FERRY_OUT_OF_MEMORY) throw;
      if (has_written && is_worth_retrying(error))
        throw Unfinished(error, "Part of the output may have been updated.");
      if (has_written || (!whole.side && most == 1)) throw;
      const int64_t fields =
          std::max(call.count, call.operands[toolkit::orbitals_operand].fields());
      if (!whole.side) most = std::max<int64_t>(std::min(most, fields / description.band) / 2, 1);
      // Smaller blocks would borrow the larger ones that are now idle.
      try_to_make_room();
    }
  }
}

}  // namespace

void run_exchange(ferry_pw_plan &plan, const Description &description, const Operations &operations,
                  const Call &call) {
  all_or_nothing(
      call, [&](const Call &whole) { run_where_it_fits(plan, description, operations, whole); });
}

}  // namespace ferry::core
