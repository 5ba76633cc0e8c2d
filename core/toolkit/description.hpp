// One call of an operator, as data. Checks, staging, parts, trials, composition and MPI all work
// from this, and so need not know one operator from another.
#pragma once

#include <cstring>

#include "ferry/plugin.h"
#include "toolkit/operand.hpp"

namespace ferry::toolkit {

// What an array has a value for. Weights are doubles in host memory, which never travel.
enum class Space : uint8_t { grid, list, weights };

// What an operand is to its operator.
struct Meaning {
  Space space;
  size_t plan = 0;  // whose list or grid it follows
  bool is_optional = false;
  int64_t weights = 0;  // how many, given or not
  // The offsets in the arguments of its pointer, and of its distance if it has one.
  size_t data_at = 0;
  size_t distance_at = 0;
};

// The steps pass a *value* along, which starts as the input. The last value is added to `keep`
// times the old output, unless the last step has added it itself.
struct Step {
  enum Kind : uint8_t {
    backward,    // transform the value by plan `index`
    forward,     // the other way
    multiply,    // the value by operand `index`, by ferry_pointwise's `operation`
    add_input,   // to the value, once it is multiplied likewise
    add_squares  // of the value's bands to the output, each with its weight
  };
  Kind kind = backward;
  size_t index = 0;
  int32_t operation = 0;
  bool is_scaled = false;  // it takes the call's scale

  [[nodiscard]] bool is_transform() const { return kind <= forward; }
  [[nodiscard]] Direction direction() const {
    return kind == forward ? Direction::forward : Direction::backward;
  }
};

// Some of a call's fields, on arrays that may stand in for the caller's. A spinor's four grids
// have no gap.
struct Part {
  const Operands &operands;
  int64_t count;
  double keep;
  const double *weights;  // of these bands
};

// Gives the shape of a plan that the arguments name, or refuses that plan.
using ShapeOf = std::function<const Shape &(ferry_pw_plan *plan, const char *name)>;

// It points to the arguments that it describes, which must outlive it.
struct Description {
  struct NamedPlan {
    const char *name;
    ferry_pw_plan *handle;  // null for the plan of the call, which is plan 0
    const Shape *shape;
    size_t at;  // its offset in the arguments
  };

  // Each takes members of the arguments, and gives the index of what it adds. A plan that is null,
  // or is the call's own, has the index 0. An optional array that is null is empty.
  size_t add_plan(const char *label, ferry_pw_plan *const &handle, const ShapeOf &shape_of);
  size_t add(const Operand &operand, Meaning meaning, const void *member,
             const int64_t *distance = nullptr);
  // Adds the step unless its factor is empty.
  void add_product(Step::Kind product, size_t factor, bool conjugates = false);

  // The arguments of a part, in which no plan is named.
  template <class Args>
  [[nodiscard]] Args arguments_for(const Part &part) const {
    Args args = *static_cast<const Args *>(arguments);
    args.count = part.count;
    if constexpr (requires { args.keep; }) args.keep = part.keep;
    if constexpr (requires { args.weights; }) args.weights = part.weights;
    for (size_t i = 1; i < plans.size(); ++i) set<void *>(&args, plans[i].at, nullptr);
    for (size_t i = 0; i < meanings.size(); ++i) {
      const Operand &operand = part.operands[i];
      if (meanings[i].space == Space::weights) continue;
      set(&args, meanings[i].data_at, operand.data);
      set(&args, meanings[i].distance_at,
          operand.is_shared && !operand.is_set ? 0 : operand.layout.distance());
    }
    return args;
  }

  // Sets the member at this offset, where 0 stands for none.
  template <class T>
  static void set(void *args, size_t at, T value) {
    if (at != 0) std::memcpy(static_cast<std::byte *>(args) + at, &value, sizeof(T));
  }

  const char *name = "";
  const void *arguments = nullptr;
  int64_t count = 0;
  int64_t band = 1;  // fields that go together
  double keep = 0;
  const char *kind_name = "";  // the argument that chooses among the operator's forms
  int32_t kind = 0;
  const char *in_place = nullptr;  // as for check_operands
  double largest_scale = 0x1p120;  // with its weights, that a backend's floats can take
  ShortList<NamedPlan, 3> plans{};
  Operands operands{};  // the input and the output come first
  ShortList<Meaning, 4> meanings{};
  ShortList<Step, 5> steps{};

  // A backend's fused entry, on its plans for the input and the output.
  bool (*is_fused_by)(const ferry_operator_group &group) = nullptr;
  ferry_status (*run_fused)(const Description &description, const ferry_operator_group &group,
                            void *plan, void *output_plan, const Part &part, double scale,
                            void *stream) = nullptr;
};

// Takes located operands.
void check_weights(const Description &description, const Operands &operands);

}  // namespace ferry::toolkit
