#include "transform/plans/backend_operation.hpp"

#include <mutex>
#include <optional>

#include "runtime/error.hpp"
#include "runtime/log.hpp"
#include "runtime/runtime.hpp"
#include "toolkit/options.hpp"
#include "transform/calls/execute.hpp"
#include "transform/plans/descriptors.hpp"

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
    const ferry_work work = work_of(part);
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

bool is_hosts(const void *group) {
  const ferry_table &host = runtime().host;
  return group == host.fft || group == host.map || group == host.pw || group == host.halves ||
         group == host.partial;
}

class BackendOperation : public Operation {
 public:
  template <class Group, class Create, class Desc>
  BackendOperation(const ferry_table &table, const Group &group, Create Group::*create,
                   const Desc &desc)
      : plan_(group, create, desc),
        side_(runtime().has_devices && !is_hosts(&group) ? Side::device : Side::host),
        is_staged_(&table != &runtime().table || (runtime().has_devices && side_ == Side::host)) {
    if constexpr (std::is_same_v<Group, ferry_pw_group>) {
      if (takes(table, table.operators, toolkit::demands_of(desc), plan_.handle())) {
        operators_ = table.operators;
      }
    } else if constexpr (std::is_same_v<Desc, ferry_plane_desc>) {
      if (takes(table, table.plane_operators, toolkit::demands_of(desc), plan_.handle())) {
        plane_operators_ = table.plane_operators;
      }
    }
  }

  void run(Direction direction, const Call &call) const override {
    execute(call, {.side = side()}, [&](const Call &part) { plan_.run(direction, part); });
  }

  [[nodiscard]] Side side() const override { return side_; }
  [[nodiscard]] std::string route() const override { return is_staged_ ? staged_route : own_route; }
  [[nodiscard]] OwnOperators own_operators() const override {
    return {operators_, plane_operators_, plan_.handle()};
  }

 protected:
  BackendPlan plan_;

 private:
  Side side_;
  bool is_staged_;  // the host stands in for the chosen backend
  const ferry_operator_group *operators_ = nullptr;
  const ferry_plane_operator_group *plane_operators_ = nullptr;
};

// A stand-in for a thin slice leaves its gaps out, and so needs a plan with other strides.
class BackendFft final : public BackendOperation {
 public:
  template <class Create>
  BackendFft(const ferry_table &table, const ferry_fft_group &group, Create create,
             const ferry_fft_desc &desc)
      : BackendOperation(table, group, create, desc), group_(group), desc_(desc) {}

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

template <class Made = BackendOperation, class Group, class Create, class Desc>
OperationPtr ask_group(const ferry_table &table, const Group *group, Create Group::*create,
                       Desc desc, int route) {
  if (group == nullptr) return nullptr;
  if (const uint64_t demands = toolkit::demands_of(desc); !takes(table, group, demands)) {
    const uint64_t missing = demands & ~table.takes(group, nullptr);
    const char *lack = toolkit::is_single(desc) ? "FERRY_SINGLE" : "doubles";
    if (missing == FERRY_TAKES_PADDING) lack = "padded_n";
    if (missing == FERRY_TAKES_IDLE_AXIS) lack = "FERRY_FFT_IDLE_LAST";
    log(FERRY_LOG_INFO, "the backend does not take {} for this kind of plan", lack);
    return nullptr;
  }
  static_assert(FERRY_ROUTE_OF(256) == 1);
  desc.flags = (desc.flags & ~FERRY_ON_HOST) | (256 * route);
  try {
    return std::make_unique<Made>(table, *group, create, desc);
  } catch (const Error &error) {
    if (error.status() != FERRY_UNSUPPORTED) throw;
    log(FERRY_LOG_INFO, "the backend declined a plan: {}", error.what());
    return nullptr;
  }
}

}  // namespace

OperationPtr ask(const ferry_table &table, const ferry_fft_desc &desc, int route) {
  return ask_group<BackendFft>(table, table.fft, &ferry_fft_group::create, desc, route);
}

OperationPtr ask(const ferry_table &table, const ferry_map_desc &desc, int route) {
  return ask_group(table, table.map, &ferry_map_group::create, desc, route);
}

OperationPtr ask(const ferry_table &table, const ferry_pw_desc &desc, int route) {
  return ask_group(table, table.pw, &ferry_pw_group::create, desc, route);
}

OperationPtr ask(const ferry_table &table, const ferry_plane_desc &desc, int route) {
  return ask_group(table, table.halves, &ferry_halves_group::create_planes, desc, route);
}

OperationPtr ask(const ferry_table &table, const ferry_stick_desc &desc, int route) {
  return ask_group(table, table.halves, &ferry_halves_group::create_sticks, desc, route);
}

OperationPtr ask(const ferry_table &table, const ferry_partial_desc &desc, int route) {
  return ask_group(table, table.partial, &ferry_partial_group::create, desc, route);
}

ferry_work work_of(const Call &part) {
  return {.struct_size = sizeof(ferry_work),
          .input = part.input().data,
          .output = part.output().data,
          .count = part.count,
          .input_distance = part.input().layout.distance(),
          .output_distance = part.output().layout.distance(),
          .scale = part.scale,
          .stream = part.stream.object};
}

}  // namespace ferry::core
