// What the job's launcher, such as mpirun or srun, says of this process.
#pragma once

#include <cstdint>
#include <optional>

namespace ferry::core {

struct Launch {
  int32_t rank = 0;
  int32_t local_rank = 0;  // within the node
  // The ranks on this node. It is 1 with no launcher, and none under one that does not say.
  std::optional<int32_t> local_size = 1;
  std::optional<int32_t> cores;  // for each rank, if the launcher has set them aside
};

Launch read_launch();

}  // namespace ferry::core
