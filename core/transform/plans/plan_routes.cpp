#include "transform/plans/plan_routes.hpp"

#include <vector>

#include "runtime/device.hpp"
#include "runtime/plan_settings.hpp"
#include "runtime/runtime.hpp"
#include "toolkit/fork.hpp"
#include "transform/plans/routes.hpp"

namespace ferry::core {
namespace {

Subject subject_of(const ferry_fft_desc &d) {
  return {.name = "FFT",
          .n = std::to_array(d.n),
          .flags = d.flags,
          .kind = d.kind,
          .rank = d.rank,
          .space_steps = std::to_array(d.signal_stride),
          .frequency_steps = std::to_array(d.spectrum_stride)};
}
Subject subject_of(const ferry_map_desc &d) {
  return {.name = "map",
          .n = {d.cells, 1, 1},
          .flags = d.flags,
          .rough_count = roughly(d.count),
          .has_mirror = d.mirror != nullptr};
}
Subject subject_of(const ferry_pw_desc &d) {
  Subject subject{"plane-wave", std::to_array(d.n), d.flags, d.kind};
  subject.rough_count = roughly(d.count), subject.space_steps = {d.padded_n[0], d.padded_n[1]};
  return subject;
}
Subject subject_of(const ferry_plane_desc &d) {
  Subject subject{"plane", {d.n[0], d.n[1], 1}, d.flags, d.kind};
  subject.rough_sticks = roughly(d.stick_count);
  subject.space_steps = {d.padded_n[0], d.padded_n[1]};
  return subject;
}
Subject subject_of(const ferry_stick_desc &d) {
  Subject subject{"stick", std::to_array(d.n), d.flags, d.kind};
  subject.rough_count = roughly(d.count), subject.rough_sticks = roughly(d.stick_count);
  return subject;
}
Subject subject_of(const CheckedPartial &partial) {
  const ferry_partial_desc &d = partial.desc;
  Subject subject{"partial", std::to_array(d.n), d.flags, d.kind, d.rank, d.lines};
  if (const auto &map = partial.map) {
    subject.rough_count = roughly(map->count), subject.map_flags = map->flags;
    subject.has_mirror = map->mirror != nullptr;
  }
  return subject;
}

// A copy of a descriptor's lists, to which `adopt` turns its pointers.
class Lists {
 public:
  void adopt(ferry_fft_desc & /*desc*/) {}
  void adopt(ferry_map_desc &d) {
    take(d.index, d.count, cells_[0]), take(d.mirror, d.count, cells_[1]);
  }
  void adopt(ferry_pw_desc &d) { take(d.miller, 3 * d.count, indices_[0]); }
  void adopt(ferry_plane_desc &d) { take(d.sticks, 2 * d.stick_count, indices_[0]); }
  void adopt(ferry_stick_desc &d) {
    take(d.miller, 3 * d.count, indices_[0]), take(d.sticks, 2 * d.stick_count, indices_[1]);
  }
  void adopt(CheckedPartial &d) {
    if (d.map) adopt(*d.map);
  }

 private:
  template <class T>
  static void take(const T *&list, int64_t size, std::vector<T> &copy) {
    if (list == nullptr) return;
    copy.assign(list, list + size);
    list = copy.data();
  }

  std::array<std::vector<int32_t>, 2> indices_;
  std::array<std::vector<int64_t>, 2> cells_;
};

OperationPtr make_route(CheckedPartial partial, int route) {
  if (route != host_route) return route == 0 ? make_operation(partial) : nullptr;
  partial.desc.flags |= FERRY_ON_HOST;
  if (partial.map) partial.map->flags |= FERRY_ON_HOST;
  return make_operation(partial);
}

bool replaces_a_transform() {
  const ferry_table &a = runtime().table;
  const ferry_table &b = runtime().host;
  return a.fft != b.fft || a.map != b.map || a.pw != b.pw || a.halves != b.halves ||
         a.operators != b.operators || a.pointwise != b.pointwise || a.partial != b.partial ||
         a.plane_operators != b.plane_operators;
}

bool trials_have_a_say(std::span<const ferry_route> offered) {
  const Settings &settings = runtime().settings;
  const bool places = runtime().has_devices && settings.placement != toolkit::Placement::device;
  return settings.verifies || places || (offered.size() > 1 && offered[0].is_named == 0);
}

}  // namespace

struct Routes::Choice {
  Subject subject;
  Shape shape;
  std::span<const ferry_route> offered;
  bool has_small_fields;
  Lists lists{};
  std::function<OperationPtr(int route)> make{};
  bool is_fixed = false;  // on route 0, for as long as the device lasts

  toolkit::RenewedInChild<std::mutex> mutex{};  // guards the next three
  std::array<SharedOperation, route_count> kept{};
  // The kinds of call that have used the device. Those with a pace may leave it, and others never
  // do.
  std::vector<std::shared_ptr<const Pace>> paces{};
  bool stays_on_device = false;

  // Lets go of the device's routes once every kind of call has left them.
  void follow(int route, const std::shared_ptr<const Pace> &pace) {
    std::array<SharedOperation, host_route> dropped;
    const std::lock_guard lock(mutex.get());
    if (route != host_route) {
      stays_on_device |= !pace;
      if (pace && std::ranges::find(paces, pace) == paces.end()) paces.push_back(pace);
    } else if (!stays_on_device && !paces.empty() &&
               std::ranges::all_of(paces, &Pace::has_left_device)) {
      std::swap_ranges(dropped.begin(), dropped.end(), kept.begin());
      paces.clear();
    }
  }

  // Null if the route declines. One whose transform the host would do anyway is no route.
  [[nodiscard]] OperationPtr operation(int route) const {
    OperationPtr made = make(route);
    if (made && route != host_route && made->route().ends_with(staged_route)) made.reset();
    return made;
  }
};

template <class Desc>
Routes::Routes(const Desc &desc, int32_t device) {
  const Subject subject = subject_of(desc);
  constexpr bool is_partial = std::is_same_v<Desc, CheckedPartial>;
  const auto offered =
      routes_of(runtime().table, is_partial ? nullptr : group_for<Desc>(runtime().table));
  const bool is_fixed = !trials_have_a_say(offered);
  if ((subject.flags & FERRY_ON_HOST) != 0 || !replaces_a_transform() ||
      (is_fixed && !runtime().has_devices)) {
    only_ = make_operation(desc);
    return;
  }
  constexpr bool has_small_fields =
      std::is_same_v<Desc, ferry_fft_desc> || std::is_same_v<Desc, ferry_plane_desc>;
  // NOLINTNEXTLINE(modernize-make-unique): Clang 15 and older need the braces
  choice_.reset(new Choice{subject, shape_of(desc), offered, has_small_fields});
  Desc own = desc;
  choice_->lists.adopt(own);
  choice_->make = [own, settings = PlanSettings()](int route) {
    return settings.while_in_force([&] { return make_route(own, route); });
  };
  choice_->is_fixed = is_fixed;
  if (!is_fixed) return;
  unless_lost(device, [&] {
    const DeviceScope scope(device);
    choice_->kept[0] = make_operation(desc);
  });
}

template Routes::Routes(const ferry_fft_desc &, int32_t);
template Routes::Routes(const ferry_map_desc &, int32_t);
template Routes::Routes(const ferry_pw_desc &, int32_t);
template Routes::Routes(const ferry_plane_desc &, int32_t);
template Routes::Routes(const ferry_stick_desc &, int32_t);
template Routes::Routes(const CheckedPartial &, int32_t);

Routes::~Routes() = default;

bool Routes::holds_the_device() const {
  if (only_) return false;
  const std::lock_guard lock(choice_->mutex.get());
  return std::ranges::count(std::span(choice_->kept).first(host_route), nullptr) < host_route;
}

SharedOperation Routes::get(int route, Spares &spares, bool keeps) {
  if (only_) return borrowed(*only_);
  SharedOperation &kept = choice_->kept[route];
  std::unique_lock lock(choice_->mutex.get());
  if (kept) return kept;
  lock.unlock();
  SharedOperation &spare = spares[{this, route}];
  if (!spare) spare = choice_->operation(route);
  lock.lock();
  if (keeps && !kept) kept = spare;
  return keeps ? kept : spare;
}

Operations Routes::on_route(int route, std::span<Routes *const> others, Spares &spares,
                            bool keeps) {
  Operations operations{get(route, spares, keeps)};
  for (Routes *const other : others) {
    if (operations[0] == nullptr) break;
    const bool is_alike = route >= composed_route || other->only_ ||
                          other->choice_->offered.data() == choice_->offered.data();
    operations.push_back(other->get(is_alike ? route : 0, spares, keeps));
  }
  return std::ranges::count(operations, nullptr) == 0 ? operations : Operations{};
}

void Routes::choose_and_run(const Task &task, const Call &call, std::span<Routes *const> others,
                            const Body &body) {
  Spares spares;
  const bool takes_host =
      only_ || call.stream == no_device ||
      (runtime().settings.placement == toolkit::Placement::host && is_placeable(call));
  if (takes_host || choice_->is_fixed) {
    const Operations fixed = takes_host ? Operations{} : on_route(0, others, spares, true);
    fixed.size() > 0 ? body(fixed, call)
                     : body(on_route(host_route, others, spares, true), call.for_host());
    return;
  }
  const auto prepare = [&](int route) -> Kernel {
    Operations operations = on_route(route, others, spares, false);
    if (operations.size() == 0) return {};
    return
        [&body, operations = std::move(operations)](const Call &given) { body(operations, given); };
  };
  const auto adopt = [&](int route, const std::shared_ptr<const Pace> &pace) {
    choice_->follow(route, pace);
    for (Routes *const other : others) {
      if (other->choice_) other->choice_->follow(route, pace);
    }
    if (!spares.empty()) on_route(route, others, spares, true);
    spares.clear();
  };
  Subjects subjects{choice_->subject};
  for (const Routes *const other : others) {
    if (other != this) subjects.push_back(other->only_ ? Subject{} : other->choice_->subject);
  }
  place_and_run(
      {subjects, task, call, choice_->offered, choice_->shape.space.elements(),
       choice_->shape.frequency.elements(), choice_->has_small_fields, std::cref(prepare)},
      std::cref(adopt));
}

void Routes::for_each_rival(
    const std::function<void(const char *, const Operation &)> &visit) const {
  if (only_ || choice_->kept[0]) {
    visit(nullptr, only_ ? *only_ : *choice_->kept[0]);
    return;
  }
  std::vector<std::pair<int, OperationPtr>> rivals;
  in_order_of_fallback(choice_->offered, true, [&](int route) {
    OperationPtr operation = choice_->operation(route);
    if (!operation) return Outcome::declined;
    rivals.emplace_back(route, std::move(operation));
    return Outcome::serves;
  });
  for (const auto &[route, operation] : rivals)
    visit(rivals.size() > 1 ? choice_->offered[route].name : nullptr, *operation);
}

}  // namespace ferry::core
