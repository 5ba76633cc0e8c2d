// Scatter and gather, through a copy of the caller's two tables on the device.
#include "opencl/kernels.hpp"
#include "opencl/memory.hpp"
#include "opencl/transforms.hpp"

namespace ferry::opencl {
namespace {

// If memory runs out, has idle blocks and plans released, and tries once more.
Shared<cl_mem> upload(const int64_t *table, int64_t count) {
  if (table == nullptr) return nullptr;
  cl_int code = CL_SUCCESS;
  const auto attempt = [&] {
    return clCreateBuffer(current_device().context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                          count * sizeof(int64_t), const_cast<int64_t *>(table), &code);
  };
  cl_mem buffer = attempt();
  if (buffer == nullptr && services().release_idle_memory() == FERRY_SUCCESS) buffer = attempt();
  check(code, "clCreateBuffer");
  return {buffer, clReleaseMemObject};
}

class Map final : public toolkit::Transform {
 public:
  explicit Map(const ferry_map_desc &desc)
      : precision_(precision_of(desc)),
        cells_(desc.cells),
        count_(desc.count),
        weight_((desc.flags & FERRY_MAP_AVERAGE) != 0 ? 0.5 : 1),
        index_(upload(desc.index, desc.count)),
        mirror_(upload(desc.mirror, desc.count)) {}

  void run(toolkit::Direction direction, const ferry_work &work) const override {
    check_reach(work.input);
    check_reach(work.output);
    const Launcher launch(precision_, current_device().queue(work.stream));
    const cl_long from_distance = 2 * work.input_distance;
    const cl_long to_distance = 2 * work.output_distance;
    if (direction == toolkit::Direction::forward) {
      launch("gather", count_, work.count,
             {index_.get(), mirror_.get(), work.input, from_distance, work.output, to_distance,
              work.scale});
      return;
    }
    launch("clear", cells_, work.count, {work.output, to_distance});
    for (cl_long to_mirrors = 0; to_mirrors < (mirror_ ? 2 : 1); ++to_mirrors) {
      launch("scatter", count_, work.count,
             {index_.get(), mirror_.get(), work.input, from_distance, work.output, to_distance,
              work.scale, weight_, to_mirrors});
    }
  }

 private:
  Precision precision_;
  int64_t cells_;
  int64_t count_;
  double weight_;
  Shared<cl_mem> index_;
  Shared<cl_mem> mirror_;  // or null
};

}  // namespace

constinit const ferry_map_group map_group = group_of<ferry_map_group, Map>();

}  // namespace ferry::opencl
