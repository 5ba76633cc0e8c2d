#include "layers/mpi/bands.hpp"

#include <chrono>
#include <cstring>

#include "layers/mpi/band_lists.hpp"
#include "layers/mpi/regroup.hpp"

namespace ferry::mpi {
namespace {

// The serial operator gets host arrays and no stream, so FERRY_PLACEMENT applies to it.
class ByBands : public Program {
 protected:
  ByBands(const Request &r, Schedule &schedule, bool is_complex, int64_t grids)
      : schedule_(schedule),
        lists_(r.plan, r, schedule.deal(), body = Script(schedule.deal().rounds())) {
    const auto &n = r.plan.desc().n;
    for (const int64_t bands : schedule.deal().shares())
      boxes_.push_back(bands > 0 ? Box{0, n[2], 0, n[1]} : Box{});
    const Layout layout = r.plan.packed_layout(boxes_[r.plan.comm().rank()], is_complex, grids);
    grids_.block = allocate(static_cast<int64_t>(layout.span_bytes()),
                            r.plan.is_on_device() ? FERRY_MEMORY_PINNED : FERRY_MEMORY_HOST,
                            r.plan.device(), r.stream);
    grids_.array = Operand::per_field("", grids_.block.get(), layout, toolkit::Role::updated);
    lists_.add_dealing(body);
  }

  template <class Compute>
  void add_computing(const Compute &compute) {
    body.work([this, compute](const Round &round) {
      const Operand fields = lists_.wholes(round);
      if (fields.is_empty()) return;
      const auto start = std::chrono::steady_clock::now();
      check(compute(round, fields));
      schedule_.add_time(
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    });
  }

  [[nodiscard]] Regroup::End whole_grids() const {
    return {boxes_, grids_.array, Regroup::End::own};
  }

  Schedule &schedule_;
  BandLists lists_;
  std::vector<Box> boxes_;  // the whole grid, for each rank that has bands
  Held grids_;
  std::optional<Regroup> regroup_;
};

// The owners of the G vectors add the diagonal's term and what is kept, so neither travels.
class Apply final : public ByBands {
 public:
  Apply(const ApplyRequest &r, Schedule &schedule)
      : ByBands(r, schedule, r.args.potential_kind == FERRY_FACTOR_COMPLEX,
                toolkit::grids_in_factor(r.args.potential_kind)),
        r_(r),
        host_(r.plan, r.stream, true),
        site_(Site(r.target, r.stream, false).beside(r.output().data)),
        diagonal_(host_.resident(r.arrays[3])) {
    if (&r.target != &r.plan) other_lists_.emplace(r.target, r, schedule.deal(), body);
    opening = Script(toolkit::grids_in_factor(r.args.potential_kind));
    regroup_.emplace(r.plan, opening,
                     Regroup::End{r.plan.blocks(), r.arrays[2], Regroup::End::callers},
                     whole_grids(), 0, r.stream);
    add_computing([this](const Round &round, const Operand &fields) {
      return compute(fields, results().wholes(round));
    });
    results().add_returning(body);
    body.work(
        [this](const Round &round) {
          results().for_each_stretch(
              round, [this](int64_t first, const Operand &lists) { store(first, lists); });
        },
        r.target.has_vectors());
  }

 private:
  [[nodiscard]] const BandLists &results() const { return other_lists_ ? *other_lists_ : lists_; }

  [[nodiscard]] ferry_status compute(const Operand &input, const Operand &output) const {
    const auto args = detail::describe<ferry_apply_args>([&](ferry_apply_args &to) {
      to.count = input.layout.axes[Layout::batch].extent;
      to.input = input.data;
      to.input_distance = input.layout.distance();
      to.output = output.data;
      to.output_distance = output.layout.distance();
      to.potential = grids_.array.data;
      to.output_plan = schedule_.whole_target();
      to.potential_kind = r_.args.potential_kind;
    });
    return ferry_pw_apply(schedule_.whole_plan(), &args, r_.scale, nullptr);
  }

  // The output may be the input, so the diagonal's term is added before the output is written.
  void store(int64_t first, const Operand &lists) const {
    const int64_t count = lists.layout.axes[Layout::batch].extent;
    if (!diagonal_.array.is_empty())
      host_.run({FERRY_TIMES_MIXED, diagonal_.array.data, r_.input().part(first, count), lists, 1});
    site_.add(lists, r_.output().part(first, count), r_.args.keep);
  }

  const ApplyRequest &r_;
  Site host_;
  Site site_;
  Held diagonal_;
  std::optional<BandLists> other_lists_;  // for an output plan
};

class AddDensity final : public ByBands {
 public:
  AddDensity(const DensityRequest &r, Schedule &schedule)
      : ByBands(r, schedule, false, toolkit::grids_in_factor(r.args.density_kind)),
        r_(r),
        weights_(r.count / r.band, 1) {
    if (r.args.weights != nullptr) std::copy_n(r.args.weights, weights_.size(), weights_.begin());
    add_sending_weights();
    std::memset(grids_.array.data, 0, grids_.array.layout.span_bytes());
    add_computing([this](const Round &round, const Operand &fields) {
      return compute(lists_.first_field(round), fields);
    });
    closing = Script(toolkit::grids_in_factor(r.args.density_kind));
    regroup_.emplace(r.plan, closing, whole_grids(),
                     Regroup::End{r.plan.blocks(), r.output(), Regroup::End::callers}, 1, r.stream);
  }

 private:
  // A rank with no points need not pass the weights, so the first that has points sends them.
  void add_sending_weights() {
    const auto blocks = r_.plan.blocks();
    const auto needs_them = [=, this](size_t rank) {
      return blocks[rank].planes == 0 && boxes_[rank].planes > 0;
    };
    if (std::ranges::none_of(std::views::iota(size_t{0}, blocks.size()), needs_them)) return;
    const auto root = static_cast<size_t>(
        std::ranges::find_if(blocks, [](const Box &block) { return block.planes > 0; }) -
        blocks.begin());
    opening = Script(1);
    opening.send([=, this](const Round &, Transfer &transfer) {
      const size_t me = r_.plan.comm().rank();
      for (size_t rank = 0; rank < blocks.size(); ++rank) {
        transfer.sent.set(rank, 0, me == root && needs_them(rank) ? std::ssize(weights_) : 0);
        transfer.received.set(rank, 0, rank == root && needs_them(me) ? std::ssize(weights_) : 0);
      }
      (me == root ? transfer.sent : transfer.received).data =
          reinterpret_cast<std::byte *>(weights_.data());
      (me == root ? transfer.received : transfer.sent).data = grids_.array.data;
      transfer.type = {.is_single = false, .is_complex = false};
    });
  }

  [[nodiscard]] ferry_status compute(int64_t first, const Operand &input) const {
    const auto args = detail::describe<ferry_density_args>([&](ferry_density_args &to) {
      to.count = input.layout.axes[Layout::batch].extent;
      to.input = input.data;
      to.input_distance = input.layout.distance();
      to.weights = weights_.data() + (first / r_.band);
      to.density = grids_.array.data;
      to.density_kind = r_.args.density_kind;
    });
    return ferry_pw_add_density(schedule_.whole_plan(), &args, r_.scale, nullptr);
  }

  const DensityRequest &r_;
  std::vector<double> weights_;
};

}  // namespace

std::unique_ptr<Program> by_bands(const ApplyRequest &request, Schedule &schedule) {
  return std::make_unique<Apply>(request, schedule);
}

std::unique_ptr<Program> by_bands(const DensityRequest &request, Schedule &schedule) {
  return std::make_unique<AddDensity>(request, schedule);
}

}  // namespace ferry::mpi
