// Makes operands. The usual array is recognised here, since that takes Python longer than a small
// transform takes ferry. _operands.py handles every other, and words the errors.
#include "operands.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <numeric>
#include <span>

namespace ferry::python {
namespace {

// The shape and type of one field.
class Layout {
 public:
  Layout(std::vector<int64_t> shape, nb::object dtype)
      : shape_(std::move(shape)),
        dtype_(std::move(dtype)),
        size_(std::reduce(shape_.begin(), shape_.end(), int64_t{1}, std::multiplies{})),
        item_bytes_(nb::cast<int64_t>(dtype_.attr("itemsize"))),
        alignment_(nb::cast<Address>(dtype_.attr("alignment"))) {}

  [[nodiscard]] Operand operand(nb::object given, nb::object array, nb::tuple batch,
                                Address address, int64_t distance) const {
    int64_t count = 1;
    for (const nb::handle n : batch) count *= nb::cast<int64_t>(n);
    return {.given = std::move(given),
            .array = std::move(array),
            .batch = std::move(batch),
            .count = count,
            .distance = distance,
            .address = address,
            .end = address + ((((count - 1) * distance) + size_) * item_bytes_)};
  }

  // Takes a NumPy array in C order of one such field, or with `batched` of any number.
  [[nodiscard]] std::optional<Operand> packed(nb::handle value, bool batched, bool written) const {
    if (!value.type().is(ndarray_) || !nb::getattr(value, dtype_name_).is(dtype_)) return {};
    Py_buffer view;
    if (PyObject_GetBuffer(value.ptr(), &view, PyBUF_STRIDES) != 0) throw nb::python_error();
    const std::unique_ptr<Py_buffer, decltype(&PyBuffer_Release)> release(&view, PyBuffer_Release);

    const std::span shape(view.shape, view.ndim);
    const auto address = reinterpret_cast<Address>(view.buf);
    const bool has_rank = batched ? shape.size() >= shape_.size() : shape.size() == shape_.size();
    if (!has_rank || !std::ranges::equal(shape.last(shape_.size()), shape_) ||
        PyBuffer_IsContiguous(&view, 'C') == 0 || address % alignment_ != 0 ||
        (written && view.readonly != 0)) {
      return {};
    }
    nb::list batch;
    for (const Py_ssize_t n : shape.first(shape.size() - shape_.size())) batch.append(n);
    return operand(nb::borrow(value), nb::borrow(value), nb::tuple(batch), address, size_);
  }

 private:
  std::vector<int64_t> shape_;
  nb::object dtype_;
  int64_t size_;
  int64_t item_bytes_;
  Address alignment_;
  nb::object ndarray_ = nb::module_::import_("numpy").attr("ndarray");
  nb::object dtype_name_ = nb::module_::import_("sys").attr("intern")("dtype");
};

}  // namespace

void bind_operands(nb::module_ &module) {
  nb::class_<Operand>(module, "Operand")
      .def_ro("given", &Operand::given)
      .def_ro("array", &Operand::array)
      .def_ro("batch", &Operand::batch)
      .def("is_at",
           [](const Operand &a, const Operand &b) {
             return a.address == b.address && a.distance == b.distance;
           })
      .def("overlaps", [](const Operand &a, const Operand &b) {
        return b.address < a.end && a.address < b.end;
      });

  nb::class_<Layout>(module, "Layout")
      .def(nb::init<std::vector<int64_t>, nb::object>())
      .def("operand", &Layout::operand)
      .def("packed", &Layout::packed, nb::arg().none(), nb::arg(), nb::arg());
}

}  // namespace ferry::python
