// Sticks <-> coefficients. A block is W consecutive sticks of the caller's [plane][stick] array,
// used where it lies. A last block of fewer sticks goes through a padded copy, the *tail*.
#include "host/pw/stick_stage.hpp"
#include "host/simd/choice.hpp"
#include "host/transform.hpp"
#include "toolkit/miller.hpp"

namespace ferry::host {
namespace {

Selection select_from_sticks(const ferry_stick_desc &desc, const Tiles &tiles) {
  const toolkit::MillerList list(desc);
  const toolkit::StickIndex sticks(desc);
  const auto place_of = [&](const toolkit::Cell &cell, bool conjugate) {
    const auto stick = static_cast<size_t>(sticks.find(cell));
    return tiles.place(stick / tiles.lanes, cell[2], stick % tiles.lanes, conjugate);
  };
  // A stick that is its own mirror also holds the conjugates that REAL_HALF implies.
  std::vector<Selection::Reflection> reflections;
  for (int64_t g = 0; desc.kind == FERRY_PW_REAL_HALF && g < list.size(); ++g) {
    const toolkit::Cell cell = list[g];
    const toolkit::Cell mirror = list.mirror(cell);
    if (cell[0] != mirror[0] || cell[1] != mirror[1]) continue;
    const Selection::Place from = place_of(cell, false);
    reflections.push_back(
        {.tile = from.tile, .from = from.cell, .to = place_of(mirror, true).cell, .weight = 1});
  }
  const auto place_of_entry = [&](int64_t g) {
    const bool listed = sticks.find(list[g]) >= 0;
    return place_of(listed ? list[g] : list.mirror(list[g]), !listed);
  };
  return {list.size(), tiles.tiling, desc.kind == FERRY_PW_REAL, place_of_entry,
          std::move(reflections)};
}

template <class Real>
class SticksHalf final : public Transform {
 public:
  SticksHalf(const Kernels<Real> &kernels, size_t sticks, size_t length,
             const std::function<Selection(const Tiles &)> &select)
      : element_(kernels.element_size()),
        row_size_(2 * sticks),
        whole_blocks_(row_size_ / element_),
        tiles_(kernels.lanes, sizeof(Real), (row_size_ + element_ - 1) / element_, length),
        stage_(kernels, tiles_, false, select(tiles_)),
        from_sticks_(stage_.fft().source_offsets(Strided{row_size_})),
        to_sticks_(stage_.fft().sink_offsets(Direction::backward, Strided{row_size_})),
        from_tail_(stage_.fft().source_offsets(Strided{element_})),
        to_tail_(stage_.fft().sink_offsets(Direction::backward, Strided{element_})) {}

  void run(Direction direction, const ferry_work &work) const override {
    const FieldNeeds needs{
        .points = static_cast<int64_t>(row_size_ * tiles_.length),
        .shared = tiles_.size(),
        .stages = {Stage{stage_.tiles(), stage_.work_size() + (tiles_.length * element_)}}};
    for_each_field<Real>(
        work.count, needs, [&](const Member &member, int64_t field, Real *queues, Real *own) {
          (this->*(direction == Direction::forward ? &SticksHalf::forward : &SticksHalf::backward))(
              member, input_field<Real>(work, field, 2), output_field<Real>(work, field, 2),
              static_cast<Real>(work.scale), queues, own);
        });
  }

 private:
  [[nodiscard]] ptrdiff_t ahead() const { return static_cast<ptrdiff_t>(tiles_.width * element_); }

  void forward(const Member &member, const Real *sticks, Real *coefficients, Real scale,
               Real *queues, Real *work) const {
    Real *const tail = work + stage_.work_size();
    const auto source_of = [&](size_t block) {
      const Real *const first = sticks + (block * element_);
      if (block < whole_blocks_)
        return Source<Real>{first, from_sticks_.data(), interleaved, ahead()};
      std::fill_n(tail, tiles_.length * element_, Real{});
      for (size_t z = 0; z < tiles_.length; ++z) {
        std::copy_n(first + (z * row_size_), row_size_ % element_, tail + (z * element_));
      }
      return Source<Real>{tail, from_tail_.data(), interleaved};
    };
    stage_.forward(member, source_of, queues, {coefficients, scale}, work);
  }

  void backward(const Member &member, const Real *coefficients, Real *sticks, Real scale,
                Real *queues, Real *work) const {
    Real *const tail = work + stage_.work_size();
    bool has_tail = false;
    const auto sink_of = [&](size_t block) {
      if (block < whole_blocks_) {
        return Sink<Real>{sticks + (block * element_), to_sticks_.data(), interleaved, ahead()};
      }
      has_tail = true;
      return Sink<Real>{tail, to_tail_.data(), interleaved};
    };
    stage_.backward(member, coefficients, scale, queues, sink_of, work);
    for (size_t z = 0; has_tail && z < tiles_.length; ++z) {
      std::copy_n(tail + (z * element_), row_size_ % element_,
                  sticks + (z * row_size_) + (whole_blocks_ * element_));
    }
  }

  size_t element_;
  size_t row_size_;
  size_t whole_blocks_;
  Tiles tiles_;
  StickStage<Real> stage_;
  Offsets from_sticks_;
  Offsets to_sticks_;
  Offsets from_tail_;
  Offsets to_tail_;
};

}  // namespace

std::unique_ptr<Transform> make_transform(const ferry_stick_desc &desc) {
  return toolkit::with_precision(desc, [&]<class Real>(Real) -> std::unique_ptr<Transform> {
    return std::make_unique<SticksHalf<Real>>(
        chosen_kernels<Real>(), desc.stick_count, desc.n[2],
        [&](const Tiles &tiles) { return select_from_sticks(desc, tiles); });
  });
}

std::unique_ptr<Transform> make_mapped_sticks(const ferry_partial_desc &desc, size_t length) {
  const auto select = [&](const Tiles &tiles) {
    const auto place_of = [&](int64_t g) {
      const auto cell = static_cast<size_t>(desc.map->index[g]);
      const size_t stick = cell / length;
      return tiles.place(stick / tiles.lanes, cell % length, stick % tiles.lanes, false);
    };
    return Selection(desc.map->count, tiles.tiling, false, place_of, {});
  };
  return toolkit::with_precision(desc, [&]<class Real>(Real) -> std::unique_ptr<Transform> {
    return std::make_unique<SticksHalf<Real>>(chosen_kernels<Real>(), desc.lines, length, select);
  });
}

}  // namespace ferry::host
