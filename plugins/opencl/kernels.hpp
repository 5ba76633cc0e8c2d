// Running the plugin's own kernels, which are built on a device's first use of each precision.
#pragma once

#include <array>
#include <initializer_list>

#include "opencl/api.hpp"

namespace ferry::opencl {

// Three axes, then the batch. The kernels take it as a long4.
using Axes = std::array<cl_long, 4>;

// An array in shared virtual memory, or a value that outlives the launch call.
struct Argument {
  Argument(const void *array) : value(array) {}
  Argument(void *array) : value(array) {}  // or T would take it
  template <class T>
  Argument(const T &scalar) : value(&scalar), bytes(sizeof(T)) {}  // NOLINT(*-sizeof-expression)

  const void *value;
  size_t bytes = 0;
};

class Launcher {
 public:
  Launcher(Precision precision, cl_command_queue queue) : precision_(precision), queue_(queue) {}

  // Queues a kernel of kernel_source.hpp for each of `count` items in each of `fields` fields. The
  // kernel takes `count` first, then the arguments.
  void operator()(const std::string &name, cl_long count, cl_long fields,
                  std::initializer_list<Argument> arguments) const;

 private:
  Precision precision_;
  cl_command_queue queue_;
};

}  // namespace ferry::opencl
