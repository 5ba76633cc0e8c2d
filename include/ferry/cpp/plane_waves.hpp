// The plane-wave transform, its operators and its two halves. Each call checks the type and length
// of its arrays. Include ferry/ferry.hpp.
#ifndef FERRY_CPP_PLANE_WAVES_HPP
#define FERRY_CPP_PLANE_WAVES_HPP

#include <array>
#include <optional>

#include "plans.hpp"

namespace ferry {

// The indices (h, k, l) of a G vector.
using Miller = std::array<int32_t, 3>;
// The indices (h, k) that the G vectors of one stick share.
using Stick = std::array<int32_t, 2>;
// A grid's allocated extents along axes 0 and 1, as `padded_n` in ferry_pw_desc. 0 means n.
using Padding = std::array<int64_t, 2>;

class PwPlan;

// The `count` of an operator that is given none. It means one field, or the two of a spinor. If the
// input has room for more, the call throws and asks for the count.
inline constexpr int64_t no_count = INT64_MIN;

// The arguments of PwPlan::apply, as in ferry_apply_args. Name those that you need:
//
//   plan.apply({.count = bands, .input = psi, .output = h_psi, .potential = v}, 1.0 / points);
//
// A distance of 0 means that the fields are packed. The potential is real or complex, as its array
// is. With `spinor` it is four real grids.
template <class Plan>
struct ApplyArgsFor {
  int64_t count = no_count;                      // the number of fields
  Input input;                                   // coefficients
  int64_t input_distance = 0;                    // from one field's start to the next
  Output output;                                 // coefficients
  int64_t output_distance = 0;                   // the same for the output
  Input potential;                               // one grid, which the fields share
  std::optional<Input> diagonal = std::nullopt;  // one real for each G
  const Plan *output_plan = nullptr;             // the output's list, if that is another one
  double keep = 0;                               // the factor on the old output
  bool spinor = false;                           // whether two fields make a band
  int64_t potential_distance = 0;                // from one of a spinor's four grids to the next
};

// The arguments of PwPlan::apply.
using ApplyArgs = ApplyArgsFor<PwPlan>;

// The arguments of PwPlan::add_density, as in ferry_density_args. A distance of 0 means that the
// fields are packed. The weights are doubles in either precision. With `spinor` two fields make a
// band, and the density is four real grids.
struct DensityArgs {
  int64_t count = no_count;                     // the number of fields
  Input input;                                  // coefficients
  int64_t input_distance = 0;                   // from one field's start to the next
  std::optional<Input> weights = std::nullopt;  // one for each band, or 1 if left out
  Output density;                               // the real grid that is added to
  bool spinor = false;                          // whether two fields make a band
  int64_t density_distance = 0;                 // from one of a spinor's four grids to the next
};

// The arguments of PwPlan::convolve, as in ferry_convolve_args. A distance of 0 means that the
// fields are packed. The kernel is real or complex, as its array is.
struct ConvolveArgs {
  int64_t count = no_count;                     // the number of fields
  Input input;                                  // grids
  int64_t input_distance = 0;                   // from one field's start to the next
  Output output;                                // grids
  int64_t output_distance = 0;                  // the same for the output
  Input kernel;                                 // one value for each G
  std::optional<Input> partner = std::nullopt;  // one grid, which the fields share
  double keep = 0;                              // the factor on the old output
};

// The arguments of PwPlan::exchange, as in ferry_exchange_args. A set of wave functions with a plan
// is coefficients on that plan's list, and a set without is grids. A distance of 0 means that the
// fields are packed. Weights are doubles in either precision. Give `orbitals` or `with_itself`.
template <class Plan>
struct ExchangeArgsFor {
  int64_t count = no_count;                      // the number of the bands' fields
  Input input;                                   // the bands
  int64_t input_distance = 0;                    // from one field's start to the next
  Output output;                                 // laid out as the input is
  int64_t output_distance = 0;                   // the same for the output
  const Plan *band_plan = nullptr;               // the list of the input and the output
  int64_t orbital_count = no_count;              // the number of the orbitals' fields
  std::optional<Input> orbitals = std::nullopt;  // the wave functions that define the operator
  int64_t orbital_distance = 0;                  // from one field's start to the next
  const Plan *orbital_plan = nullptr;            // the list of the orbitals
  std::optional<Input> weights = std::nullopt;   // one for each orbital, or 1 if left out
  Input kernel;                                  // one real for each G of the call's plan
  double keep = 0;                               // the factor on the old output
  bool spinor = false;                           // whether two fields make a band or an orbital
  bool with_itself = false;                      // whether the orbitals are the bands
  std::optional<Output> orbital_output = std::nullopt;  // the result with the two sets swapped
  int64_t orbital_output_distance = 0;                  // from one field's start to the next
  std::optional<Input> band_weights = std::nullopt;     // the bands' weights in that result
};

// The arguments of PwPlan::exchange.
using ExchangeArgs = ExchangeArgsFor<PwPlan>;

namespace detail {

template <size_t N>
const int32_t *flatten(std::span<const std::array<int32_t, N>> list) {
  static_assert(sizeof(std::array<int32_t, N>) == N * sizeof(int32_t));
  return reinterpret_cast<const int32_t *>(list.data());
}

template <class Desc>
Desc describe_list(const std::array<int64_t, 3> &n, std::span<const Miller> miller, int32_t kind,
                   int32_t flags, const Padding &padded_n) {
  return describe<Desc>([&](Desc &desc) {
    std::ranges::copy(n, desc.n);
    desc.count = std::ssize(miller);
    desc.miller = flatten(miller);
    desc.kind = kind;
    desc.flags = flags;
    std::ranges::copy(padded_n, desc.padded_n);
  });
}

inline int64_t plane_size(int64_t nx, int64_t ny, const Padding &padded_n) {
  return std::max(nx, padded_n[0]) * std::max(ny, padded_n[1]);
}

inline int64_t count_of(int64_t given, const Field &input, const Input &array, int64_t distance,
                        bool is_spinor, const std::string &name = "count") {
  if (given != no_count) return given;
  const int64_t band = is_spinor ? 2 : 1;
  if (input.size == 0 || distance <= 0 || (array.size - input.size) / distance < (2 * band) - 1)
    return band;
  throw Error(FERRY_INVALID_ARGUMENT,
              input.name + std::string(" has room for ") +
                  std::to_string(((array.size - input.size) / distance) + 1) + " fields, and " +
                  name + " is left out. Give " + name + ", which may be " + std::to_string(band) +
                  ".");
}

// One double for each band of so many fields, or null.
inline const double *weights_in(const char *name, const std::optional<Input> &weights,
                                int64_t fields, bool is_spinor) {
  if (!weights) return nullptr;
  return static_cast<const double *>(Field{name, is_spinor ? fields / 2 : fields, {}}.in(*weights));
}

// For the calls that take one field.
inline void refuse_batch(const Field &from, const Input &input, const Field &to,
                         const Output &output) {
  const int64_t count = from.size > 0 ? input.size / from.size : 0;
  if (count < 2 || input.size != count * from.size || output.size != count * to.size) return;
  throw Error(FERRY_INVALID_ARGUMENT,
              std::string(from.name) + " and " + to.name + " hold " + std::to_string(count) +
                  " fields each. Call forward_many or backward_many, or pass one field.");
}

inline int32_t factor_kind(bool is_complex, bool is_spinor) {
  if (is_spinor) return FERRY_FACTOR_SPINOR;
  return is_complex ? FERRY_FACTOR_COMPLEX : FERRY_FACTOR_REAL;
}

}  // namespace detail

// The calls that a serial plan and a distributed one share. A grid's array includes its padding.
//
// `Self` names the C functions, and its `refuse` is told of arguments that are refused here.
template <class Self, class Handle, auto destroy>
class PlaneWaves : public detail::Plan<Handle, destroy> {
 public:
  // Calls ferry_pw_forward.
  void forward(Input grid, Output coefficients, double scale = 1, StreamRef stream = {}) const {
    const auto [from, to] = checked([&] {
      detail::refuse_batch(space_, grid, frequency_, coefficients);
      return std::pair(space_.in(grid), frequency_.in(coefficients));
    });
    check(Self::Calls::forward(this->get(), from, to, scale, stream.get()));
  }
  // Calls ferry_pw_backward.
  void backward(Input coefficients, Output grid, double scale = 1, StreamRef stream = {}) const {
    const auto [from, to] = checked([&] {
      detail::refuse_batch(frequency_, coefficients, space_, grid);
      return std::pair(frequency_.in(coefficients), space_.in(grid));
    });
    check(Self::Calls::backward(this->get(), from, to, scale, stream.get()));
  }
  // Calls ferry_pw_forward_many.
  void forward_many(int64_t count, Input grids, int64_t grid_distance, Output coefficients,
                    int64_t coefficient_distance, double scale = 1, StreamRef stream = {}) const {
    const auto [from, to] = checked([&] {
      return std::pair(space_.in(grids, count, grid_distance),
                       frequency_.in(coefficients, count, coefficient_distance));
    });
    check(Self::Calls::forward_many(this->get(), count, from, grid_distance, to,
                                    coefficient_distance, scale, stream.get()));
  }
  // Calls ferry_pw_backward_many.
  void backward_many(int64_t count, Input coefficients, int64_t coefficient_distance, Output grids,
                     int64_t grid_distance, double scale = 1, StreamRef stream = {}) const {
    const auto [from, to] = checked([&] {
      return std::pair(frequency_.in(coefficients, count, coefficient_distance),
                       space_.in(grids, count, grid_distance));
    });
    check(Self::Calls::backward_many(this->get(), count, from, coefficient_distance, to,
                                     grid_distance, scale, stream.get()));
  }

  // Applies a potential, with ferry_pw_apply.
  void apply(const ApplyArgsFor<Self> &given, double scale = 1, StreamRef stream = {}) const {
    const PlaneWaves &target = given.output_plan != nullptr ? *given.output_plan : *this;
    const detail::Field input = frequency_.named("input");
    const detail::Field output = target.frequency_.named("output");
    const bool is_complex = given.potential.is_complex && !given.spinor;
    const auto args = describe<ferry_apply_args>([&](ferry_apply_args &to) {
      to.output_plan = handle_of(given.output_plan);
      to.input_distance = input.or_packed(given.input_distance);
      to.count = detail::count_of(given.count, input, given.input, to.input_distance, given.spinor);
      to.input = input.in(given.input, to.count, to.input_distance);
      to.output_distance = output.or_packed(given.output_distance);
      to.output = output.in(given.output, to.count, to.output_distance);
      to.potential_distance = space_.or_packed(given.potential_distance);
      to.potential = space_.factor("potential", is_complex)
                         .in(given.potential, given.spinor ? 4 : 1, to.potential_distance);
      if (given.diagonal) to.diagonal = input.factor("diagonal", false).in(*given.diagonal);
      to.keep = given.keep;
      to.potential_kind = detail::factor_kind(is_complex, given.spinor);
    });
    check(Self::Calls::apply(this->get(), &args, scale, stream.get()));
  }

  // Adds the bands' density to a grid, with ferry_pw_add_density.
  void add_density(const DensityArgs &given, double scale = 1, StreamRef stream = {}) const {
    const detail::Field input = frequency_.named("input");
    const auto args = describe<ferry_density_args>([&](ferry_density_args &to) {
      to.input_distance = input.or_packed(given.input_distance);
      to.count = detail::count_of(given.count, input, given.input, to.input_distance, given.spinor);
      to.input = input.in(given.input, to.count, to.input_distance);
      to.weights = detail::weights_in("weights", given.weights, to.count, given.spinor);
      to.density_distance = space_.or_packed(given.density_distance);
      to.density = space_.factor("density", false)
                       .in(given.density, given.spinor ? 4 : 1, to.density_distance);
      to.density_kind = detail::factor_kind(false, given.spinor);
    });
    check(Self::Calls::add_density(this->get(), &args, scale, stream.get()));
  }

  // Multiplies by a kernel in reciprocal space, with ferry_pw_convolve.
  void convolve(const ConvolveArgs &given, double scale = 1, StreamRef stream = {}) const {
    const auto args = describe<ferry_convolve_args>([&](ferry_convolve_args &to) {
      to.input_distance = space_.or_packed(given.input_distance);
      to.count = detail::count_of(given.count, space_.named("input"), given.input,
                                  to.input_distance, false);
      to.input = space_.named("input").in(given.input, to.count, to.input_distance);
      to.output_distance = space_.or_packed(given.output_distance);
      to.output = space_.named("output").in(given.output, to.count, to.output_distance);
      to.kernel = frequency_.factor("kernel", given.kernel.is_complex).in(given.kernel);
      if (given.partner) to.partner = space_.named("partner").in(*given.partner);
      to.keep = given.keep;
      to.kernel_kind = detail::factor_kind(given.kernel.is_complex, false);
    });
    check(Self::Calls::convolve(this->get(), &args, scale, stream.get()));
  }

  // Applies exact exchange, with ferry_pw_exchange.
  void exchange(const ExchangeArgsFor<Self> &given, double scale = 1, StreamRef stream = {}) const {
    const auto args = describe<ferry_exchange_args>([&](ferry_exchange_args &to) {
      if (given.orbitals.has_value() == given.with_itself)
        throw Error(FERRY_INVALID_ARGUMENT, "give either orbitals or with_itself, and not both.");
      to.band_plan = handle_of(given.band_plan);
      const detail::Field input = field_on(given.band_plan, "input");
      to.input_distance = input.or_packed(given.input_distance);
      to.count = detail::count_of(given.count, input, given.input, to.input_distance, given.spinor);
      to.input = input.in(given.input, to.count, to.input_distance);
      to.output_distance = input.or_packed(given.output_distance);
      to.output = input.named("output").in(given.output, to.count, to.output_distance);
      describe_orbitals(given, to);
      to.weights = detail::weights_in(
          "weights", given.weights, given.with_itself ? to.count : to.orbital_count, given.spinor);
      to.band_weights =
          detail::weights_in("band_weights", given.band_weights, to.count, given.spinor);
      to.kernel = frequency_.factor("kernel", false).in(given.kernel);
      to.keep = given.keep;
      to.components = given.spinor ? 2 : 1;
      to.with_itself = given.with_itself ? 1 : 0;
    });
    check(Self::Calls::exchange(this->get(), &args, scale, stream.get()));
  }

 private:
  friend Self;
  using detail::Plan<Handle, destroy>::space_;
  using detail::Plan<Handle, destroy>::frequency_;

  PlaneWaves() = default;

  // Call this once the C call has checked the sizes.
  template <class Desc>
  void set_fields(const Desc &desc, int64_t rows, int64_t planes) {
    const bool is_single = (desc.flags & FERRY_SINGLE) != 0;
    space_ = {"grid",
              detail::plane_size(desc.n[0], rows, std::to_array(desc.padded_n)) * planes,
              {desc.kind == FERRY_PW_COMPLEX, is_single}};
    frequency_ = {"coefficients", desc.count, {true, is_single}};
  }

  void require_plan() const {
    if (this->get() == nullptr)
      throw Error(FERRY_INVALID_ARGUMENT, "the plan is empty. Call its update first.");
  }

  // A second plan of a call, as C's arguments name it.
  static ferry_pw_plan *handle_of(const PlaneWaves *other) {
    if (other == nullptr) return nullptr;
    other->require_plan();
    return reinterpret_cast<ferry_pw_plan *>(other->get());
  }

  // Coefficients on the other plan's list, or without one a grid.
  [[nodiscard]] detail::Field field_on(const PlaneWaves *other, const char *name) const {
    return (other != nullptr ? other->frequency_ : space_).named(name);
  }

  // With no orbitals, whatever else names them is passed on, for the C call to refuse.
  void describe_orbitals(const ExchangeArgsFor<Self> &given, ferry_exchange_args &to) const {
    to.orbital_plan = handle_of(given.orbital_plan);
    const detail::Field field = field_on(given.orbital_plan, "orbitals");
    if (given.orbitals) {
      to.orbital_distance = field.or_packed(given.orbital_distance);
      to.orbital_count = detail::count_of(given.orbital_count, field, *given.orbitals,
                                          to.orbital_distance, given.spinor, "orbital_count");
      to.orbitals = field.in(*given.orbitals, to.orbital_count, to.orbital_distance);
    } else {
      to.orbital_distance = given.orbital_distance;
      if (given.orbital_count != no_count) to.orbital_count = given.orbital_count;
    }
    if (!given.orbital_output) return;
    to.orbital_output_distance = field.or_packed(given.orbital_output_distance);
    to.orbital_output =
        field.named("orbital_output")
            .in(*given.orbital_output, to.orbital_count, to.orbital_output_distance);
  }

  template <class Body>
  [[nodiscard]] auto checked(const Body &body) const {
    require_plan();
    try {
      return body();
    } catch (const std::exception &error) {
      Self::Calls::refuse(this->get(), error);
      throw;
    }
  }

  template <class Args, class Fill>
  [[nodiscard]] Args describe(const Fill &fill) const {
    return checked([&] { return detail::describe<Args>(fill); });
  }
};

// Owns a plan for the transform of pw.h and the operators of operators.h.
class PwPlan : public PlaneWaves<PwPlan, ferry_pw_plan, ferry_pw_plan_destroy> {
 public:
  // Holds no plan, until `update` makes one.
  PwPlan() = default;

  // Makes a plan, from the members of ferry_pw_desc.
  PwPlan(const std::array<int64_t, 3> &n, std::span<const Miller> miller, int32_t kind,
         int32_t flags = 0, const Padding &padded_n = {}) {
    make(ferry_pw_plan_create, n, miller, kind, flags, padded_n);
  }

  // Makes the plan fit these, with ferry_pw_plan_update. Call it before each use of a list that may
  // change.
  void update(const std::array<int64_t, 3> &n, std::span<const Miller> miller, int32_t kind,
              int32_t flags = 0, const Padding &padded_n = {}) {
    make(ferry_pw_plan_update, n, miller, kind, flags, padded_n);
  }

 private:
  friend PlaneWaves;

  struct Calls {
    static constexpr auto forward = ferry_pw_forward;
    static constexpr auto backward = ferry_pw_backward;
    static constexpr auto forward_many = ferry_pw_forward_many;
    static constexpr auto backward_many = ferry_pw_backward_many;
    static constexpr auto apply = ferry_pw_apply;
    static constexpr auto add_density = ferry_pw_add_density;
    static constexpr auto convolve = ferry_pw_convolve;
    static constexpr auto exchange = ferry_pw_exchange;
    static void refuse(ferry_pw_plan * /*plan*/, const std::exception & /*error*/) {}
  };

  void make(decltype(ferry_pw_plan_create) &call, const std::array<int64_t, 3> &n,
            std::span<const Miller> miller, int32_t kind, int32_t flags, const Padding &padded_n) {
    const auto desc = detail::describe_list<ferry_pw_desc>(n, miller, kind, flags, padded_n);
    replace(call, &desc);
    set_fields(desc, n[1], n[2]);
  }
};

// Owns a plan for the half of pw_halves.h that transforms along x and y.
class PlanePlan : public detail::Plan<ferry_plane_plan, ferry_plane_plan_destroy> {
 public:
  // Makes a plan, from the members of ferry_plane_desc.
  PlanePlan(const std::array<int64_t, 2> &n, std::span<const Stick> sticks, int32_t kind,
            int32_t flags = 0, const Padding &padded_n = {})
      : Plan(ferry_plane_plan_create,
             detail::describe<ferry_plane_desc>([&](ferry_plane_desc &desc) {
               std::ranges::copy(n, desc.n);
               desc.stick_count = std::ssize(sticks);
               desc.sticks = detail::flatten(sticks);
               desc.kind = kind;
               desc.flags = flags;
               std::ranges::copy(padded_n, desc.padded_n);
             })) {
    const bool is_single = (flags & FERRY_SINGLE) != 0;
    space_ = {
        "planes", detail::plane_size(n[0], n[1], padded_n), {kind == FERRY_PW_COMPLEX, is_single}};
    frequency_ = {"sticks", std::ssize(sticks), {true, is_single}};
  }

  // Calls ferry_plane_forward.
  void forward(int64_t count, Input planes, Output sticks, StreamRef stream = {}) const {
    check(ferry_plane_forward(get(), count, space_.in(planes, count, space_.size),
                              frequency_.in(sticks, count, frequency_.size), stream.get()));
  }
  // Calls ferry_plane_backward.
  void backward(int64_t count, Input sticks, Output planes, StreamRef stream = {}) const {
    check(ferry_plane_backward(get(), count, frequency_.in(sticks, count, frequency_.size),
                               space_.in(planes, count, space_.size), stream.get()));
  }
  // Calls ferry_plane_apply.
  void apply(int64_t count, Input potential, Output sticks, StreamRef stream = {}) const {
    check(ferry_plane_apply(get(), count,
                            space_.factor("potential", false).in(potential, count, space_.size),
                            frequency_.in(sticks, count, frequency_.size), stream.get()));
  }
  // Calls ferry_plane_add_density.
  void add_density(int64_t count, Input sticks, Output density, double weight = 1,
                   StreamRef stream = {}) const {
    check(ferry_plane_add_density(get(), count, frequency_.in(sticks, count, frequency_.size),
                                  space_.factor("density", false).in(density, count, space_.size),
                                  weight, stream.get()));
  }
};

// Owns a plan for the half of pw_halves.h that transforms along z.
class StickPlan : public detail::Plan<ferry_stick_plan, ferry_stick_plan_destroy> {
 public:
  // Makes a plan, from the members of ferry_stick_desc.
  StickPlan(const std::array<int64_t, 3> &n, std::span<const Stick> sticks,
            std::span<const Miller> miller, int32_t kind, int32_t flags = 0)
      : Plan(ferry_stick_plan_create,
             detail::describe<ferry_stick_desc>([&](ferry_stick_desc &desc) {
               std::ranges::copy(n, desc.n);
               desc.stick_count = std::ssize(sticks);
               desc.sticks = detail::flatten(sticks);
               desc.count = std::ssize(miller);
               desc.miller = detail::flatten(miller);
               desc.kind = kind;
               desc.flags = flags;
             })) {
    const detail::Element element{true, (flags & FERRY_SINGLE) != 0};
    space_ = {"sticks", n[2] * std::ssize(sticks), element};
    frequency_ = {"coefficients", std::ssize(miller), element};
  }

  // Calls ferry_stick_forward.
  void forward(Input sticks, Output coefficients, double scale = 1, StreamRef stream = {}) const {
    check(ferry_stick_forward(get(), space_.in(sticks), frequency_.in(coefficients), scale,
                              stream.get()));
  }
  // Calls ferry_stick_backward.
  void backward(Input coefficients, Output sticks, double scale = 1, StreamRef stream = {}) const {
    check(ferry_stick_backward(get(), frequency_.in(coefficients), space_.in(sticks), scale,
                               stream.get()));
  }
};

}  // namespace ferry

#endif
