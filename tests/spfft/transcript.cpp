// usage: transcript serial|mpi|lone-errors PREFIX, which writes the file PREFIX<rank>
#include "transcript.hpp"

#include <algorithm>
#include <fstream>

namespace {

std::ofstream file;

double is_world(MPI_Comm comm) {
  int result = MPI_UNEQUAL;
  MPI_Comm_compare(comm, MPI_COMM_WORLD, &result);
  return result == MPI_CONGRUENT;
}

template <class... Numbers>
void note_each(const std::string &label, Numbers... numbers) {
  note(label, {static_cast<double>(numbers)...});
}

// The transform outlives its grid, and a clone its original.
Transform make_transform(Case &c) {
  if (c.draw(3) == 0) return c.independent();
  const Grid original = c.grid();
  Grid grid = original;
  if (c.draw(2) == 0) grid = original;
  note_each(c.name + " grid", grid.max_dim_x(), grid.max_dim_y(), grid.max_dim_z(),
            grid.max_num_local_z_columns(), grid.max_local_z_length(), grid.processing_unit(),
            grid.device_id(), grid.num_threads(), job.has_mpi ? is_world(grid.communicator()) : 0);
  Transform t = c.on(grid);
  const auto shares_with = [&](Transform other) {
    return other.space_domain_data(c.unit) == t.space_domain_data(c.unit);
  };
  const std::array sharing{shares_with(c.on(grid)), shares_with(c.on(original)),
                           shares_with(t.clone())};
  if (c.planes > 0) note_each(c.name + " sharing", sharing[0], sharing[1], sharing[2]);
  return c.draw(2) == 0 ? t.clone() : t;
}

void run_cpp(Case c) {
  Transform t = make_transform(c);
  note_each(c.name + " transform", t.type(), t.dim_x(), t.dim_y(), t.dim_z(), t.local_z_length(),
            t.local_z_offset(), t.local_slice_size(), t.global_size(), t.num_local_elements(),
            t.num_global_elements(), t.processing_unit(), t.device_id(), t.num_threads(),
            t.execution_mode(), job.has_mpi ? is_world(t.communicator()) : 0);

  Reals list(c.coefficients.size());
  Real *const inside = t.space_domain_data(c.unit);
  t.backward(c.coefficients.data(), c.unit);
  note(c.name + " backward", inside, c.slab_reals());
  std::ranges::copy(c.slab, inside);
  t.forward(c.unit, list.data(), c.scaling);
  note(c.name + " forward", list.data(), list.size());

  Reals own(std::max(c.slab.size(), list.size()) + 1);
  const bool in_place = c.draw(2) == 0;
  std::ranges::copy(c.coefficients, own.begin());
  t.backward(in_place ? own.data() : c.coefficients.data(), own.data());
  note(c.name + " backward to a buffer", own.data(), c.slab_reals());
  std::ranges::copy(c.slab, own.begin());
  Real *const output = in_place ? own.data() : list.data();
  t.forward(own.data(), output, c.scaling);
  note(c.name + " forward from a buffer", output, list.size());
}

void run_many(std::array<Case, 2> cases, bool inside) {
  std::array transforms{cases[0].independent(), cases[1].on(cases[1].grid())};
  const std::array units{SPFFT_PU_HOST, SPFFT_PU_HOST};
  const std::array scalings{cases[0].scaling, cases[1].scaling};
  const std::array lists{cases[0].coefficients.data(), cases[1].coefficients.data()};
  std::array slabs{cases[0].slab.data(), cases[1].slab.data()};
  if (inside) {
    spfft::multi_transform_backward(2, transforms.data(), lists.data(), units.data());
    for (int t = 0; t < 2; ++t) slabs[t] = transforms[t].space_domain_data(SPFFT_PU_HOST);
  } else {
    spfft::multi_transform_backward(2, transforms.data(), lists.data(), slabs.data());
  }
  for (int t = 0; t < 2; ++t) note(cases[t].name + " multi", slabs[t], cases[t].slab_reals());
  if (inside) {
    spfft::multi_transform_forward(2, transforms.data(), units.data(), lists.data(),
                                   scalings.data());
  } else {
    spfft::multi_transform_forward(2, transforms.data(), slabs.data(), lists.data(),
                                   scalings.data());
  }
  for (const Case &c : cases) note(c.name + " multi", c.coefficients.data(), c.coefficients.size());
}

void succeeds(SpfftError code) {
  if (code != SPFFT_SUCCESS) throw std::runtime_error("a C call gave " + std::to_string(code));
}

template <class Result>
Result ask(SpfftError (*getter)(void *, Result *), void *handle) {
  auto result = static_cast<Result>(0);
  succeeds(getter(handle, &result));
  return result;
}

}  // namespace

// SpFFT's Fortran module binds to these.
extern "C" {
SpfftError C_CALL(grid_create_distributed_fortran)(void **, int, int, int, int, int, int, int, int,
                                                   int);
SpfftError C_CALL(transform_create_independent_distributed_fortran)(void **, int, int, int, int,
                                                                    int, int, int, int, int, int,
                                                                    int, const int *);
SpfftError C_CALL(grid_communicator_fortran)(void *, int *);
SpfftError C_CALL(transform_communicator_fortran)(void *, int *);
}

namespace {

void *make_c_grid(const Case &c, bool fortran) {
  void *grid = nullptr;
  const auto [x, y, z] = c.most;
  if (!job.has_mpi) {
    succeeds(C_CALL(grid_create)(&grid, x, y, z, c.columns, c.unit, c.threads));
  } else if (fortran) {
    succeeds(C_CALL(grid_create_distributed_fortran)(&grid, x, y, z, c.columns, c.most_planes,
                                                     c.unit, c.threads,
                                                     MPI_Comm_c2f(MPI_COMM_WORLD), c.exchange));
    note_each(c.name, is_world(MPI_Comm_f2c(ask(C_CALL(grid_communicator_fortran), grid))));
  } else {
    succeeds(C_CALL(grid_create_distributed)(&grid, x, y, z, c.columns, c.most_planes, c.unit,
                                             c.threads, MPI_COMM_WORLD, c.exchange));
    note_each(c.name, is_world(ask(C_CALL(grid_communicator), grid)));
  }
  note_each(c.name + " C grid", ask(C_CALL(grid_max_dim_x), grid),
            ask(C_CALL(grid_max_dim_y), grid), ask(C_CALL(grid_max_dim_z), grid),
            ask(C_CALL(grid_max_num_local_z_columns), grid),
            ask(C_CALL(grid_max_local_z_length), grid), ask(C_CALL(grid_processing_unit), grid),
            ask(C_CALL(grid_device_id), grid), ask(C_CALL(grid_num_threads), grid));
  return grid;
}

void *make_c_transform(Case &c) {
  void *t = nullptr;
  const auto [x, y, z] = c.n;
  const auto format = SPFFT_INDEX_TRIPLETS;
  const bool fortran = c.draw(2) == 0;
  if (c.draw(2) == 0) {
    void *grid = make_c_grid(c, fortran);
    succeeds(C_CALL(transform_create)(&t, grid, c.unit, c.type, x, y, z, c.planes, c.count(),
                                      format, c.indices.data()));
    succeeds(C_CALL(grid_destroy)(grid));
  } else if (!job.has_mpi) {
    succeeds(C_CALL(transform_create_independent)(&t, c.threads, c.unit, c.type, x, y, z, c.count(),
                                                  format, c.indices.data()));
  } else if (fortran) {
    succeeds(C_CALL(transform_create_independent_distributed_fortran)(
        &t, c.threads, MPI_Comm_c2f(MPI_COMM_WORLD), c.exchange, c.unit, c.type, x, y, z, c.planes,
        c.count(), format, c.indices.data()));
    note_each(c.name, is_world(MPI_Comm_f2c(ask(C_CALL(transform_communicator_fortran), t))));
  } else {
    succeeds(C_CALL(transform_create_independent_distributed)(
        &t, c.threads, MPI_COMM_WORLD, c.exchange, c.unit, c.type, x, y, z, c.planes, c.count(),
        format, c.indices.data()));
    note_each(c.name, is_world(ask(C_CALL(transform_communicator), t)));
  }
  return t;
}

// SpFFT's transform_num_local_elements gives the number of planes, so it is no reference for that.
void run_c(Case c) {
  void *original = make_c_transform(c);
  void *t = nullptr;
  succeeds(C_CALL(transform_clone)(original, &t));
  succeeds(C_CALL(transform_destroy)(original));
  succeeds(C_CALL(transform_set_execution_mode)(t, SPFFT_EXEC_ASYNCHRONOUS));
  note_each(c.name + " C transform", ask(C_CALL(transform_dim_x), t),
            ask(C_CALL(transform_dim_y), t), ask(C_CALL(transform_dim_z), t),
            ask(C_CALL(transform_local_z_length), t), ask(C_CALL(transform_local_z_offset), t),
            ask(C_CALL(transform_local_slice_size), t), ask(C_CALL(transform_global_size), t),
            ask(C_CALL(transform_num_global_elements), t), ask(C_CALL(transform_device_id), t),
            ask(C_CALL(transform_num_threads), t), ask(C_CALL(transform_execution_mode), t));
  Real *slab = c.slab.data();
  Real *list = c.coefficients.data();
  const bool inside = c.draw(2) == 0;
  if (inside) succeeds(C_CALL(transform_get_space_domain)(t, c.unit, &slab));
  succeeds(inside ? C_CALL(transform_backward)(t, list, c.unit)
                  : C_CALL(transform_backward_ptr)(t, list, slab));
  note(c.name + " C backward", slab, c.slab_reals());
  succeeds(inside ? C_CALL(transform_forward)(t, c.unit, list, c.scaling)
                  : C_CALL(transform_forward_ptr)(t, slab, list, c.scaling));
  note(c.name + " C forward", list, c.coefficients.size());
  succeeds(C_CALL(transform_destroy)(t));
}

}  // namespace

void note(const std::string &label, const std::vector<double> &numbers) {
  file << label << ':';
  for (const double number : numbers) file << ' ' << number;
  file << '\n' << std::flush;
}

void note(const std::string &label, const Real *values, size_t count) {
  note(label, std::vector<double>(values, values + count));
}

int main(int argc, char **argv) {  // NOLINT(bugprone-exception-escape): that fails the test.
  if (argc != 3) return 2;
  const std::string mode = argv[1];
  job.has_mpi = mode != "serial";
  if (job.has_mpi) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &job.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &job.size);
  }
  file.open(argv[2] + std::to_string(job.rank));
  file.precision(17);
  if (mode == "lone-errors") {
    note_lone_errors();
  } else {
    const unsigned cases = job.has_mpi ? 60 : 300;
    for (unsigned seed = 0; seed < cases; ++seed) run_cpp(Case(seed));
    for (unsigned seed = 1000; seed < 1000 + (cases / 3); ++seed) run_c(Case(seed));
    for (unsigned seed = 2000; seed < 2010; ++seed) {
      run_many({Case(seed), Case(seed + 1000)}, seed % 2 == 0);
    }
    note_errors();
  }
  // This one is destroyed after MPI has ended.
  const Transform late = Case(0).independent();
  if (job.has_mpi) MPI_Finalize();
}
