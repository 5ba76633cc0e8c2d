#include "toolkit/description.hpp"

#include "toolkit/refusal.hpp"

namespace ferry::toolkit {
namespace {

size_t offset_of(const void *member, const void *arguments) {
  if (member == nullptr) return 0;
  return static_cast<const std::byte *>(member) - static_cast<const std::byte *>(arguments);
}

}  // namespace

size_t Description::add_plan(const char *label, ferry_pw_plan *const &handle,
                             const ShapeOf &shape_of) {
  if (handle == nullptr) return 0;
  plans.push_back({label, handle, &shape_of(handle, label), offset_of(&handle, arguments)});
  return plans[plans.size() - 1].shape == plans[0].shape ? 0 : plans.size() - 1;
}

size_t Description::add(const Operand &operand, Meaning meaning, const void *member,
                        const int64_t *distance) {
  meaning.data_at = offset_of(member, arguments);
  meaning.distance_at = offset_of(distance, arguments);
  meanings.push_back(meaning);
  operands.push_back(meaning.is_optional && operand.data == nullptr ? Operand{.name = operand.name}
                                                                    : operand);
  return operands.size() - 1;
}

void Description::add_product(Step::Kind product, size_t factor, bool conjugates) {
  const Operand &operand = operands[factor];
  if (operand.is_empty()) return;
  int32_t operation = operand.fields() == 4 ? FERRY_TIMES_SPINOR : FERRY_TIMES_MIXED;
  if (operand.layout.type.is_complex)
    operation = conjugates ? FERRY_TIMES_CONJUGATE : FERRY_TIMES_COMPLEX;
  if (meanings[factor].space == Space::grid && !plans[0].shape->space.type.is_complex)
    operation = FERRY_TIMES_REAL;
  steps.push_back({product, factor, operation});
}

void check_weights(const Description &description, const Operands &operands) {
  for (size_t i = 0; i < operands.size(); ++i) {
    const Operand &weights = operands[i];
    if (description.meanings[i].space != Space::weights || weights.location.host_reaches())
      continue;
    refuse("{} is {}, which is device memory. Pass it in host memory.", weights.name,
           fmt::ptr(weights.data));
  }
}

}  // namespace ferry::toolkit
