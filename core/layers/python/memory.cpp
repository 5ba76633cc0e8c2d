// Addresses, device memory, and DLPack's capsules.
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/vector.h>

#include <memory>

#include "calls.hpp"

namespace ferry::python {
namespace {

struct Block {
  // A library that took the block through DLPack may still have work queued on it.
  std::unique_ptr<void, WithoutGil<ferry_free_sync>> memory;
  int32_t device;

  // A negative device means the chosen one.
  Block(size_t bytes, int32_t wanted) : device(wanted) {
    if (device < 0) without_gil([&] { return ferry_device_get(&device); });
    void *block = nullptr;
    without_gil([&] { return ferry_malloc_on(&block, bytes, FERRY_MEMORY_DEVICE, device); });
    memory.reset(block);
  }
};

// Another library's array, which stays alive as long as this does.
struct Tensor {
  nb::ndarray<nb::ro> array;
  bool is_writable;

  explicit Tensor(const nb::object &capsule) {
    nb::ndarray<> writable;
    is_writable = nb::try_cast(capsule, writable, false);
    if (is_writable) {
      array = nb::ndarray<nb::ro>(writable);
    } else if (!nb::try_cast(capsule, array, false)) {
      throw nb::type_error("__dlpack__ must return a DLPack capsule that is not yet used");
    }
  }

  [[nodiscard]] std::vector<int64_t> per_axis(const int64_t *values) const {
    return {values, values + array.ndim()};
  }
};

Address address_of(nb::handle array) {
  Py_buffer view;
  if (PyObject_GetBuffer(array.ptr(), &view, PyBUF_STRIDES) != 0) throw nb::python_error();
  const auto address = reinterpret_cast<Address>(view.buf);
  PyBuffer_Release(&view);
  return address;
}

bool is_on_device(Address address) {
  ferry_memtype type = FERRY_MEMORY_HOST;
  without_gil([&] { return ferry_memtype_of(pointer(address), &type); });
  return type == FERRY_MEMORY_DEVICE || type == FERRY_MEMORY_UNIFIED;
}

void copy(Address to, Address from, size_t bytes) {
  without_gil([&] { return ferry_memcpy(pointer(to), pointer(from), bytes, nullptr); });
}

nb::ndarray<nb::array_api> share(nb::handle owner, Address address,
                                 const std::vector<size_t> &shape,
                                 const std::vector<int64_t> &strides, uint8_t code, uint8_t bits,
                                 std::array<int32_t, 2> device) {
  const nb::dlpack::dtype type{.code = code, .bits = bits, .lanes = 1};
  return {pointer(address), shape.size(), shape.data(), owner,
          strides.data(),   type,         device[0],    device[1]};
}

}  // namespace

void bind_memory(nb::module_ &module) {
  nb::class_<Block>(module, "Block")
      .def(nb::init<size_t, int32_t>())
      .def_ro("device", &Block::device)
      .def_prop_ro("address",
                   [](const Block &self) { return reinterpret_cast<Address>(self.memory.get()); });

  nb::class_<Tensor>(module, "Tensor")
      .def(nb::init<nb::object>())
      .def_ro("is_writable", &Tensor::is_writable)
      .def_prop_ro("address",
                   [](const Tensor &self) { return reinterpret_cast<Address>(self.array.data()); })
      .def_prop_ro("shape",
                   [](const Tensor &self) { return self.per_axis(self.array.shape_ptr()); })
      .def_prop_ro("strides",
                   [](const Tensor &self) { return self.per_axis(self.array.stride_ptr()); })
      .def_prop_ro("type", [](const Tensor &self) {
        const nb::dlpack::dtype type = self.array.dtype();
        return nb::make_tuple(type.code, type.bits, type.lanes);
      });

  module.def("address_of", address_of);
  module.def("is_on_device", is_on_device);
  module.def("copy", copy);
  module.def("share", share);
  module.def("synchronize", [] { without_gil(ferry_device_synchronize); });
}

}  // namespace ferry::python
