#include "transform/backend_operation.hpp"

#include <mutex>
#include <optional>

#include "runtime/error.hpp"
#include "runtime/log.hpp"
#include "runtime/runtime.hpp"
#include "toolkit/abi.hpp"
#include "toolkit/options.hpp"
#include "transform/descriptors.hpp"
#include "transform/execute.hpp"

namespace ferry::core {
namespace {

// A plan that a backend made, and the entries that take it.
class BackendPlan {
 public:
  template <class Group, class Create, class Desc>
  BackendPlan(const Group &group, Create Group::*create, const Desc &desc)
      : context_(group.context), destroy_(group.destroy) {
    if constexpr (std::is_same_v<Group, ferry_map_group>) {
      entries_ = {group.gather, group.scatter};
    } else {
      entries_ = {group.forward, group.backward};
    }
    invoke(&group, create, &desc, &handle_);
  }
  ~BackendPlan() { destroy_(context_, handle_); }
  BackendPlan(const BackendPlan &) = delete;
  BackendPlan &operator=(const BackendPlan &) = delete;

  [[nodiscard]] void *handle() const { return handle_; }

  void run(Direction direction, const Call &part) const {
    const ferry_work work{.struct_size = sizeof work,
                          .input = part.input().data,
                          .output = part.output().data,
                          .count = part.count,
                          .input_distance = part.input().layout.distance(),
                          .output_distance = part.output().layout.distance(),
                          .scale = part.scale,
                          .stream = part.stream.object};
    const auto run = [&] {
      check(entries_[direction == Direction::forward ? 0 : 1](context_, handle_, &work));
    };
    // The backend may have done some of the fields before it fails.
    part.is_in_place() && part.count > 1 ? unrepeatable(run) : run();
  }

 private:
  void *context_;
  std::array<ferry_run_entry, 2> entries_{};
  ferry_destroy_entry destroy_;
  void *handle_ = nullptr;
};

class BackendOperation : public Operation {
 public:
  template <class Group, class Create, class Desc>
  BackendOperation(const Group &group, Create Group::*create, const Desc &desc, Side side,
                   const ferry_operator_group *operators)
      : plan_(group, create, desc), side_(side), operators_(operators) {
    if (operators != nullptr && operators->takes(operators->context, plan_.handle()) == 0) {
      operators_ = nullptr;
    }
  }

  void run(Direction direction, const Call &call) const override {
    execute(call, {.side = side_}, [&](const Call &part) { plan_.run(direction, part); });
  }

  [[nodiscard]] Side side() const override { return side_; }
  [[nodiscard]] OwnOperators own_operators() const override { return {operators_, plan_.handle()}; }

 protected:
  BackendPlan plan_;

 private:
  Side side_;
  const ferry_operator_group *operators_;
};

// A stand-in for a thin slice leaves its gaps out, and so needs a plan with other strides.
class BackendFft final : public BackendOperation {
 public:
  template <class Create>
  BackendFft(const ferry_fft_group &group, Create create, const ferry_fft_desc &desc, Side side,
             const ferry_operator_group *operators)
      : BackendOperation(group, create, desc, side, operators), group_(group), desc_(desc) {}

  void run(Direction direction, const Call &call) const override {
    execute(call, {.side = side(), .takes_any_strides = true},
            [&](const Call &part) { plan_for(direction, part).run(direction, part); });
  }

 private:
  // Returns whether a stride that matters has changed.
  bool take_strides(const Layout &layout, std::span<int64_t, 3> strides) const {
    bool changed = false;
    for (int64_t axis = 0; axis < desc_.rank; ++axis) {
      changed |= layout.axes[axis].extent > 1 && strides[axis] != layout.axes[axis].stride;
      strides[axis] = layout.axes[axis].stride;
    }
    return changed;
  }

  const BackendPlan &plan_for(Direction direction, const Call &part) const {
    const bool forward = direction == Direction::forward;
    ferry_fft_desc desc = desc_;
    const bool signal = take_strides(part.operands[forward ? 0 : 1].layout, desc.signal_stride);
    const bool spectrum = take_strides(part.operands[forward ? 1 : 0].layout, desc.spectrum_stride);
    if (!signal && !spectrum) return plan_;
    const std::lock_guard lock(mutex_);
    std::optional<BackendPlan> &plan = repacked_[(signal ? 1 : 0) + (spectrum ? 2 : 0) - 1];
    return plan ? *plan : plan.emplace(group_, &ferry_fft_group::create, desc);
  }

  const ferry_fft_group &group_;
  ferry_fft_desc desc_;
  mutable std::mutex mutex_;
  mutable std::array<std::optional<BackendPlan>, 3> repacked_;  // signal, spectrum, both
};

// The descriptor as a plugin with these options may see it, or none if it would misread it.
template <class Desc>
std::optional<Desc> as_understood(Desc desc, uint64_t options) {
  const char *missing = nullptr;
  if constexpr (requires { desc.padded_n; }) {
    if ((options & FERRY_TAKES_PADDING) == 0) {
      if (toolkit::is_padded(desc)) missing = "padded_n";
      desc.struct_size = toolkit::first_size<Desc>;
    }
  }
  if (toolkit::is_single(desc) && (options & FERRY_TAKES_SINGLE) == 0) missing = "FERRY_SINGLE";
  desc.flags &= ~FERRY_ON_HOST;
  if (missing == nullptr) return desc;
  log(FERRY_LOG_INFO, "the backend does not declare {} for this kind of plan", missing);
  return std::nullopt;
}

template <class Made, class... Arguments>
OperationPtr unless_declined(const Arguments &...arguments) {
  try {
    return std::make_unique<Made>(arguments...);
  } catch (const Error &error) {
    if (error.status() != FERRY_UNSUPPORTED) throw;
    log(FERRY_LOG_INFO, "the backend declined a plan: {}", error.what());
    return nullptr;
  }
}

template <class Made = BackendOperation, class Group, class Create, class Desc>
OperationPtr ask_group(const Stack &stack, const Group *ferry_table::*slot, uint64_t options,
                       Create Group::*create, const Desc &given,
                       const ferry_operator_group *operators = nullptr) {
  const Group *group = stack.table->*slot;
  const std::optional<Desc> desc = group != nullptr ? as_understood(given, options) : std::nullopt;
  if (!desc) return nullptr;
  const bool on_device = runtime().has_devices && group != runtime().host.*slot;
  return unless_declined<Made>(*group, create, *desc, on_device ? Side::device : Side::host,
                               operators);
}

}  // namespace

OperationPtr ask(const Stack &stack, const ferry_fft_desc &desc) {
  return ask_group<BackendFft>(stack, &ferry_table::fft, stack.options.fft,
                               &ferry_fft_group::create, desc);
}

OperationPtr ask(const Stack &stack, const ferry_map_desc &desc) {
  return ask_group(stack, &ferry_table::map, stack.options.map, &ferry_map_group::create, desc);
}

OperationPtr ask(const Stack &stack, const ferry_pw_desc &desc) {
  return ask_group(stack, &ferry_table::pw, stack.options.pw, &ferry_pw_group::create, desc,
                   stack.operators);
}

OperationPtr ask(const Stack &stack, const ferry_plane_desc &desc) {
  return ask_group(stack, &ferry_table::halves, stack.options.halves,
                   &ferry_halves_group::create_planes, desc);
}

OperationPtr ask(const Stack &stack, const ferry_stick_desc &desc) {
  return ask_group(stack, &ferry_table::halves, stack.options.halves,
                   &ferry_halves_group::create_sticks, desc);
}

OperationPtr ask(const Stack &stack, const ferry_partial_desc &desc) {
  if (stack.partial == nullptr) return nullptr;
  return unless_declined<BackendOperation>(*stack.partial, &host::PartialGroup::create, desc,
                                           Side::host, nullptr);
}

}  // namespace ferry::core
