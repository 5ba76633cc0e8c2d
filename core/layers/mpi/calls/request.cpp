#include "layers/mpi/calls/request.hpp"

#include "layers/mpi/wire/checksum.hpp"

namespace ferry::mpi {
namespace {

// The layer reads and writes arrays itself, so the work that may still use them must end first.
// No such work can use pageable memory, and a card that has failed for good has none left.
void wait_for_earlier_work(const Request &r) {
  if (std::ranges::all_of(r.operands, &toolkit::Location::is_pageable, &Operand::location)) return;
  int32_t before = 0;
  check(ferry_device_override(r.plan().device(), &before));
  Fault fault;
  fault.attempt([&] { check(ferry_stream_synchronize(r.stream)); });
  auto info = detail::describe<ferry_device_info>([](auto &) {});
  const bool goes_on = fault.status == FERRY_SUCCESS ||
                       (!r.needs_device() && ferry_device_describe(&info) != FERRY_SUCCESS);
  ferry_device_override(before, nullptr);
  if (!goes_on) throw toolkit::Failure(fault.status, fault.text.data());
}

}  // namespace

void Request::admit(Collective &call) {
  if (has_pairs() && kind == toolkit::mutual)
    toolkit::refuse(
        "orbital_output is given. Leave it out, since ferry shares out the pairs itself.");
  toolkit::check_operands(operands, count, in_place);
  for (Operand &array : operands) {
    if (!array.is_empty()) array.location.type = memtype_of(array.data);
  }
  toolkit::check_weights(*this, operands);
  wait_for_earlier_work(*this);

  call.require_same({"the plan's number", plan().number()});
  call.require_same({"count", count});
  if (is_transform()) return;
  // What a rank has no use for, it may leave out, and give any kind.
  const auto is_used = [&](size_t i) {
    return meanings[i].space == Space::list ? plan_of(i).has_vectors() : plan().has_points();
  };
  bool kind_matters = true;
  for (size_t i = 2; i < operands.size(); ++i) {
    if (meanings[i].space == Space::list &&
        std::string_view(kind_name).starts_with(operands[i].name))
      kind_matters = is_used(i);
  }
  call.require_same({kind_name, kind, kind_matters});
  call.require_same({"the number of components", band});
  for (size_t i = 1; i < operands.size(); ++i) {
    const Operand &array = operands[i];
    if (meanings[i].space == Space::weights) {
      const std::span values(reinterpret_cast<const double *>(array.data), array.layout.elements());
      const bool matters = is_used(i) || !values.empty() || has_pairs();
      call.require_same({"the number of {}", std::ssize(values), matters, array.name});
      call.require_same({"the checksum of the {}", checksum(values), matters, array.name});
    } else if (meanings[i].distance_at != 0) {
      const bool is_list = meanings[i].space == Space::list;
      call.require_same({"the number of {}", is_list ? plan_of(i).number() : 0, true,
                         is_list ? plans[meanings[i].plan].name : ""});
      if (i > 1)
        call.require_same({"the number of fields in {}", array.fields(), true, array.name});
    } else if (meanings[i].is_optional) {
      call.require_same({"the number of {}s", array.is_empty() ? 0 : 1, is_used(i), array.name});
    }
  }
  call.require_same(Term::real("scale", scale));
  call.require_same(Term::real("keep", keep));
}

const double *Request::weights() const {
  const auto *const found = std::ranges::find(meanings, Space::weights, &Meaning::space);
  return reinterpret_cast<const double *>(operands[found - meanings.begin()].data);
}

}  // namespace ferry::mpi
