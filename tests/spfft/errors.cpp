// The transcript's bad input. An outcome is the error's code and the class that caught it.
#include <functional>

#include "transcript.hpp"

namespace {

template <class... Classes>
double class_of(const spfft::GenericError &error) {
  int bits = 0;
  ((bits = (2 * bits) + (dynamic_cast<const Classes *>(&error) != nullptr ? 1 : 0)), ...);
  return bits;
}

void attempt(const std::string &label, const std::function<void()> &body, bool with_text = false) {
  using namespace spfft;
  try {
    body();
    note(label + " is accepted", {});
  } catch (const GenericError &error) {
    note(label + " is refused" + (with_text ? std::string(" with ") + error.what() : ""),
         {static_cast<double>(error.error_code()),
          class_of<InvalidParameterError, InvalidIndicesError, DuplicateIndicesError, OverflowError,
                   MPIParameterMismatchError, MPIError, GPUError>(error)});
  }
}

using Spoil = std::function<void(Case &)>;

void attempt_spoiled(const std::string &label, const Spoil &spoil) {
  for (unsigned seed = 4000; seed < 4012; ++seed) {
    Case c(seed);
    spoil(c);
    attempt(c.name + " with " + label + " on a grid", [&] { c.on(c.grid()); });
    attempt(c.name + " with " + label, [&] { c.independent(); });
  }
}

void note_serial_errors() {
  for (int axis = 0; axis < 3; ++axis) {
    attempt_spoiled("a negative dimension", [=](Case &c) { c.n[axis] = -1; });
    attempt_spoiled("an empty grid", [=](Case &c) { c.most[axis] = 0; });
    attempt_spoiled("a small grid", [=](Case &c) { c.most[axis] = c.n[axis] - 1; });
  }
  attempt_spoiled("too few columns", [](Case &c) { --c.columns; });
  attempt_spoiled("no unit", [](Case &c) { c.unit = static_cast<SpfftProcessingUnitType>(0); });
  attempt_spoiled("negative planes", [](Case &c) { c.planes = -1; });
  attempt_spoiled("fewer planes", [](Case &c) { --c.planes; });
  attempt_spoiled("too many indices", [](Case &c) { c.indices.resize(30000); });

  // Two triplets, from a little beyond either convention's range.
  for (unsigned seed = 5000; seed < 5400; ++seed) {
    Case c(seed);
    c.indices.resize(6);
    for (int at = 0; at < 6; ++at) {
      const int n = c.n[at % 3];
      c.indices[at] = c.draw(4) == 0 ? c.draw((2 * n) + 1) - n : c.draw((n / 2) + 1);
    }
    if (std::equal(c.indices.begin() + 3, c.indices.end(), c.indices.begin())) continue;
    attempt(c.name + " with wild indices", [&] { c.independent(); });
  }

  Case c(1);
  const Grid grid = c.grid();
  const auto create = [&](SpfftProcessingUnitType unit, int count, const int *indices) {
    grid.create_transform(unit, c.type, c.n[0], c.n[1], c.n[2], c.planes, count,
                          SPFFT_INDEX_TRIPLETS, indices);
  };
  attempt("null indices", [&] { create(c.unit, 1, nullptr); });
  attempt("no indices", [&] { create(c.unit, 0, nullptr); });
  attempt("a negative count", [&] { create(c.unit, -1, c.indices.data()); });
  attempt("a unit that the grid lacks", [&] { create(SPFFT_PU_GPU, 0, nullptr); });
  std::array transforms{c.on(grid), c.on(grid)};
  Real *const list = c.coefficients.data();
  attempt("output on a GPU", [&] { transforms[0].backward(list, SPFFT_PU_GPU); });
  attempt("input on a GPU", [&] { transforms[0].forward(SPFFT_PU_GPU, list); });
  attempt("two transforms on one grid", [&] {
    spfft::multi_transform_backward(2, transforms.data(), std::array{list, list}.data(),
                                    std::array{c.unit, c.unit}.data());
  });

  void *handle = nullptr;
  int number = 0;
  for (const SpfftError code :
       {C_CALL(grid_create)(&handle, 0, 1, 1, 1, c.unit, 1), C_CALL(grid_destroy)(nullptr),
        C_CALL(grid_max_dim_x)(nullptr, &number), C_CALL(transform_destroy)(nullptr),
        C_CALL(transform_dim_x)(nullptr, &number), C_CALL(transform_clone)(nullptr, &handle),
        C_CALL(transform_backward)(nullptr, list, c.unit),
        C_CALL(transform_create_independent)(&handle, 1, c.unit, c.type, 2, 2, 2, 1,
                                             SPFFT_INDEX_TRIPLETS, std::array{0, 2, 0}.data())}) {
    note("a C call's code", {static_cast<double>(code)});
  }
}

void note_collective_errors() {
  const int last = job.rank == job.size - 1 ? 1 : 0;
  attempt_spoiled("a plane too many", [=](Case &c) { c.most_planes = c.planes += last; });
  attempt_spoiled("another dimension", [=](Case &c) {
    c.most[1] = c.n[1] += last;
    c.indices.clear();
  });
  attempt_spoiled("another exchange", [=](Case &c) {
    c.exchange = last == 1 ? SPFFT_EXCH_BUFFERED : SPFFT_EXCH_UNBUFFERED;
  });
  attempt_spoiled("a column on every rank", [](Case &c) {
    c.n[0] = c.most[0] = 8;
    c.indices = {0, 0, 0};
    c.columns = 1;
  });
  attempt("a slab past 2^31 points", [] {
    const Grid grid(2048, 2048, 2048, 1, 1024, SPFFT_PU_HOST, 1, MPI_COMM_WORLD,
                    SPFFT_EXCH_DEFAULT);
  });
}

}  // namespace

void note_errors() {
  if (job.size == 1) {
    note_serial_errors();
  } else {
    note_collective_errors();
  }
}

void note_lone_errors() {
  const auto spoil_last = [](const std::string &label, const Spoil &spoil) {
    Case c(1);
    if (job.rank == job.size - 1) spoil(c);
    attempt(label, [&] { c.on(c.grid()); }, true);
  };
  spoil_last("a wild index", [](Case &c) { c.indices = {0, 99, 0}; });
  spoil_last("a negative limit", [](Case &c) { c.columns = -7; });
  spoil_last("nothing wrong", [](Case &) {});
}
