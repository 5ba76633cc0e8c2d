#include "runtime/launcher.hpp"

#include "toolkit/variables.hpp"

namespace ferry::core {
namespace {

using toolkit::variable;

std::optional<int32_t> number(const char *name) {
  const std::optional<int32_t> value = toolkit::to_integer(variable(name));
  return value && *value >= 0 ? value : std::nullopt;
}

std::optional<int32_t> first_of(std::initializer_list<const char *> names) {
  for (const char *name : names) {
    if (const std::optional<int32_t> value = number(name)) return value;
  }
  return std::nullopt;
}

// Flux spreads a job evenly.
std::optional<int32_t> flux_local_size(const char *job_size) {
  const std::optional<int32_t> ranks = number(job_size);
  const int32_t nodes = number("FLUX_JOB_NNODES").value_or(0);
  return ranks && nodes > 0 ? std::optional(((*ranks - 1) / nodes) + 1) : std::nullopt;
}

// Slurm writes 4(x2),3 for two nodes with four ranks, and then one with three.
std::optional<int32_t> slurm_local_size(const char *tasks_per_node) {
  int64_t node = number("SLURM_NODEID").value_or(0);
  for (const std::string &run : toolkit::split(variable(tasks_per_node), ',')) {
    const size_t mark = run.find("(x");
    node -= mark == std::string::npos
                ? 1
                : toolkit::to_integer(run.substr(mark + 2, run.size() - mark - 3)).value_or(1);
    if (node < 0) return toolkit::to_integer(run.substr(0, mark));
  }
  return std::nullopt;
}

// Under srun, Cray's MPI plugin for Slurm sets only PMI's variable.
std::optional<int32_t> pals_local_size(const char *own) {
  return first_of({own, "PMI_LOCAL_SIZE"});
}

struct Launcher {
  const char *local_rank;
  const char *local_size;
  std::optional<int32_t> (*read_size)(const char *) = number;
};

// The innermost come first and Slurm last: ranks that mpirun, Flux or torchrun starts inside a
// Slurm job all inherit one set of Slurm's.
constexpr std::array<Launcher, 10> launchers{{
    {"LOCAL_RANK", "LOCAL_WORLD_SIZE"},
    {"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
    {"MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE"},
    {"MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
    {"MVP_COMM_WORLD_LOCAL_RANK", "MVP_COMM_WORLD_LOCAL_SIZE"},
    {"PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE", pals_local_size},
    {"FLUX_TASK_LOCAL_ID", "FLUX_JOB_SIZE", flux_local_size},
    {"JSM_NAMESPACE_LOCAL_RANK", "JSM_NAMESPACE_LOCAL_SIZE"},
    {"PMI_LOCAL_RANK", "PMI_LOCAL_SIZE"},
    {"SLURM_LOCALID", "SLURM_STEP_TASKS_PER_NODE", slurm_local_size},
}};

// A batch script has a task's variables though no srun has started it. Open MPI gives a program
// that no mpirun has started the variables of a rank.
bool only_looks_launched(const Launcher *launcher) {
  if (launcher == nullptr)
    return variable("OMPI_MCA_ess") == "singleton" || number("PMI_SIZE") == 1;
  return launcher == &launchers.back() && number("SLURM_JOB_ID") && !number("SLURM_STEP_ID") &&
         variable(launcher->local_size).empty();
}

// That plugin gives srun's own tasks Cray's variables. Cray's mpiexec would also set
// PALS_LOCAL_SIZE.
bool is_started_by_srun(const Launcher *launcher) {
  return launcher == &launchers.back() ||
         (launcher != nullptr && launcher->read_size == pals_local_size &&
          !number(launcher->local_size) && number("SLURM_STEP_ID") &&
          number("SLURM_LOCALID") == number(launcher->local_rank));
}

}  // namespace

Launch read_launch() {
  Launch launch;
  const Launcher *launcher = std::ranges::find_if(
      launchers, [](const Launcher &l) { return number(l.local_rank).has_value(); });
  if (launcher == launchers.end()) launcher = nullptr;
  const std::optional<int32_t> rank =
      launcher == &launchers.front() && number("RANK")
          ? number("RANK")
          : first_of({"OMPI_COMM_WORLD_RANK", "MV2_COMM_WORLD_RANK", "MVP_COMM_WORLD_RANK",
                      "PMI_RANK", "PALS_RANKID", "PMIX_RANK", "FLUX_TASK_RANK",
                      "JSM_NAMESPACE_RANK", "SLURM_PROCID"});
  launch.rank = rank.value_or(0);
  if (launcher != nullptr) launch.local_rank = number(launcher->local_rank).value_or(0);
  if ((launcher == nullptr && !rank) || only_looks_launched(launcher)) return launch;
  launch.local_size =
      launcher != nullptr ? launcher->read_size(launcher->local_size) : std::nullopt;
  if (launch.local_size < 1) launch.local_size.reset();
  if (is_started_by_srun(launcher)) launch.cores = number("SLURM_CPUS_PER_TASK");
  return launch;
}

}  // namespace ferry::core
