#include "transform/plan_routes.hpp"

#include <bit>
#include <vector>

#include "runtime/log.hpp"
#include "runtime/runtime.hpp"
#include "toolkit/options.hpp"
#include "transform/backend_operation.hpp"
#include "transform/composition.hpp"
#include "transform/routes.hpp"
#include "transform/verdicts.hpp"

namespace ferry::core {
namespace {

int64_t roughly(int64_t count) {
  return static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(count)));
}

Subject subject_of(const ferry_fft_desc &d) {
  return {"FFT",
          std::to_array(d.n),
          d.flags,
          {(int64_t{4} * d.kind) + d.rank, d.signal_stride[0], d.signal_stride[1],
           d.signal_stride[2], d.spectrum_stride[0], d.spectrum_stride[1], d.spectrum_stride[2]}};
}
Subject subject_of(const ferry_map_desc &d) {
  return {"map",
          {d.cells, 1, 1},
          static_cast<int32_t>(d.flags),
          {d.mirror != nullptr ? 1 : 0, roughly(d.count)}};
}
Subject subject_of(const ferry_pw_desc &d) {
  return {"plane-wave",
          std::to_array(d.n),
          d.flags,
          {d.kind, roughly(d.count), d.padded_n[0], d.padded_n[1]}};
}
Subject subject_of(const ferry_plane_desc &d) {
  return {"plane",
          {d.n[0], d.n[1], 1},
          d.flags,
          {d.kind, roughly(d.stick_count), d.padded_n[0], d.padded_n[1]}};
}
Subject subject_of(const ferry_stick_desc &d) {
  return {"stick", std::to_array(d.n), d.flags, {d.kind, roughly(d.count), roughly(d.stick_count)}};
}
Subject subject_of(const CheckedPartial &partial) {
  const ferry_partial_desc &d = partial.desc;
  Subject subject{"partial", std::to_array(d.n), d.flags, {d.kind, d.rank, d.lines}};
  if (const auto &map = partial.map)
    subject.details = {d.kind,     d.rank,
                       d.lines,    roughly(map->count) + 1,
                       map->flags, map->mirror != nullptr ? 1 : 0};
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

// A route whose transform the host would do anyway is no route.
OperationPtr unless_staged(OperationPtr operation) {
  return !operation || operation->route().ends_with(staged_route) ? nullptr : std::move(operation);
}

template <class Desc>
OperationPtr make_route(Desc desc, int route) {
  if (route == host_route) {
    desc.flags |= FERRY_ON_HOST;
    return make_operation(desc);
  }
  if (route != composed_route) return ask(runtime().table, desc, route);
  if constexpr (requires { compose(desc); }) {
    if (has_fft_for(desc)) return unless_staged(compose(desc));
  }
  return nullptr;
}

OperationPtr make_route(CheckedPartial partial, int route) {
  if (route != host_route) return route == 0 ? unless_staged(make_operation(partial)) : nullptr;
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
  std::array<std::atomic<const Operation *>, route_count> kept{};  // and owned
  // The latest final decisions. Each is a path, and then a route in the low bits.
  std::array<std::atomic<uint64_t>, 8> recent{};

  std::atomic<uint64_t> &recent_for(uint64_t path) {
    return recent[(path * 0x9E3779B97F4A7C15U) >> 61U];
  }
};

template <class Desc>
Routes::Routes(const Desc &desc) {
  const Subject subject = subject_of(desc);
  constexpr bool is_partial = std::is_same_v<Desc, CheckedPartial>;
  const auto offered =
      routes_of(runtime().table, is_partial ? nullptr : group_for<Desc>(runtime().table));
  if ((subject.flags & FERRY_ON_HOST) != 0 || !replaces_a_transform() ||
      !trials_have_a_say(offered)) {
    only_ = make_operation(desc);
    return;
  }
  constexpr bool has_small_fields =
      std::is_same_v<Desc, ferry_fft_desc> || std::is_same_v<Desc, ferry_plane_desc>;
  // NOLINTNEXTLINE(modernize-make-unique): Clang 15 and older need the braces
  choice_.reset(new Choice{subject, shape_of(desc), offered, has_small_fields});
  Desc own = desc;
  choice_->lists.adopt(own);
  choice_->make = [own](int route) { return make_route(own, route); };
}

template Routes::Routes(const ferry_fft_desc &);
template Routes::Routes(const ferry_map_desc &);
template Routes::Routes(const ferry_pw_desc &);
template Routes::Routes(const ferry_plane_desc &);
template Routes::Routes(const ferry_stick_desc &);
template Routes::Routes(const CheckedPartial &);

Routes::~Routes() {
  if (!choice_) return;
  for (const Operation *operation : choice_->kept) delete operation;
}

const Operation *Routes::borrow(int route, OperationPtr &spare) const {
  if (only_) return only_.get();
  if (const Operation *const kept = choice_->kept[route]) return kept;
  if (!spare) spare = choice_->make(route);
  return spare.get();
}

const Operation *Routes::keep(int route, OperationPtr spare) {
  const Operation *const operation = borrow(route, spare);
  if (operation != spare.get() || !spare) return operation;
  const Operation *earlier = nullptr;
  return choice_->kept[route].compare_exchange_strong(earlier, operation) ? spare.release()
                                                                          : earlier;
}

int Routes::counterpart(int route, const Routes &other) const {
  const bool is_alike = other.only_ || other.choice_->offered.data() == choice_->offered.data();
  return is_alike || route >= composed_route ? route : 0;
}

Routes::Pair Routes::choose(const Task &task, const Call &call, Routes &other, const Body &body) {
  if (only_ || (runtime().settings.placement == toolkit::Placement::host && is_placeable(call)))
    return {keep(host_route), other.keep(host_route)};
  uint64_t path = path_of(call, task, choice_->has_small_fields) << 10U;
  if (&other != this) {
    const auto &details = other.only_ ? std::array<int64_t, 7>{3} : other.choice_->subject.details;
    path |= 256 + (4 * details[1]) + details[0];
  }
  if (const uint64_t known = choice_->recent_for(path); known / route_count == path + 1) {
    const auto route = static_cast<int>(known % route_count);
    const Operation *const others =
        other.only_ ? other.only_.get() : other.choice_->kept[counterpart(route, other)].load();
    if (others != nullptr) return {choice_->kept[route], others};
  }
  return decide_and_make(task, call, other, body, path);
}

Routes::Pair Routes::decide_and_make(const Task &task, const Call &call, Routes &other,
                                     const Body &body, uint64_t path) {
  std::array<std::array<OperationPtr, 2>, route_count> spares;
  const auto prepare = [&](int route) -> Kernel {
    const Operation *const own = borrow(route, spares[route][0]);
    const Operation *const others = &other == this || own == nullptr
                                        ? own
                                        : other.borrow(counterpart(route, other), spares[route][1]);
    if (others == nullptr) return {};
    return [&body, own, others](const Call &sample) { body(*own, *others, sample); };
  };
  const auto take = [&](int route) {
    const Operation *const own = keep(route, std::move(spares[route][0]));
    return Pair{own, &other == this || own == nullptr
                         ? own
                         : other.keep(counterpart(route, other), std::move(spares[route][1]))};
  };
  const Decision decision =
      decide({choice_->subject, task, call, path, choice_->offered, choice_->shape.space.elements(),
              choice_->shape.frequency.elements(), choice_->has_small_fields, std::cref(prepare)});
  try {
    const Pair pair = take(decision.route);
    if (pair.second == nullptr) return take(host_route);
    if (decision.is_final) choice_->recent_for(path) = ((path + 1) * route_count) + decision.route;
    return pair;
  } catch (const Error &error) {
    if (error.status() != FERRY_OUT_OF_MEMORY) throw;
    log(FERRY_LOG_INFO, "the host takes a call, since the device has no room for its plan: {}",
        error.what());
    return take(host_route);
  }
}

void Routes::for_each_rival(
    const std::function<void(const char *, const Operation &)> &visit) const {
  if (only_) {
    visit(nullptr, *only_);
    return;
  }
  std::vector<std::pair<const char *, OperationPtr>> rivals;
  for (int route = 0; route < std::ssize(choice_->offered); ++route) {
    OperationPtr operation = choice_->make(route);
    if (!operation) continue;
    rivals.emplace_back(choice_->offered[route].name, std::move(operation));
    if (choice_->offered[route].is_named != 0) break;
  }
  if (rivals.empty()) rivals.emplace_back(nullptr, choice_->make(composed_route));
  if (!rivals[0].second) rivals[0].second = choice_->make(host_route);
  for (const auto &[name, operation] : rivals)
    visit(rivals.size() > 1 ? name : nullptr, *operation);
}

}  // namespace ferry::core
