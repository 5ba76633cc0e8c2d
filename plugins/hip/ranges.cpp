// Ranges through rocTX. Without it they do nothing.
#include "gpu/vendor.hpp"
#include "hip/binding.hpp"

namespace ferry::gpu::vendor {
namespace {

struct RocTx {
  RocTx() {
    void *const library = hip::open_library(
        {"librocprofiler-sdk-roctx.so.1", "librocprofiler-sdk-roctx.so.0", "libroctx64.so.4"});
    is_bound =
        hip::bind(library, "roctxRangePushA", push) && hip::bind(library, "roctxRangePop", pop);
  }

  bool is_bound;
  hip::RangePush *push = nullptr;
  hip::RangePop *pop = nullptr;
};

const RocTx &roctx() {
  static const RocTx bound;
  return bound;
}

}  // namespace

void push_range(const char *name) {
  if (roctx().is_bound) roctx().push(name);
}

void pop_range() {
  if (roctx().is_bound) roctx().pop();
}

}  // namespace ferry::gpu::vendor
