// The ranks that share a transform. libferry_spfft links no MPI: whatever needs it is behind the
// interfaces here, in a module that is loaded when a program first passes a communicator.
#pragma once

#include <ferry/pw.h>

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace ferry::spfft {

// An MPI_Comm, which is a pointer in Open MPI and an int in MPICH. Both are passed and returned in
// the same register or stack slot, and the module narrows it again.
using Comm = intptr_t;

// A plan of libferry or of libferry_mpi.
class Engine {
 public:
  virtual ~Engine() = default;
  virtual void forward(const void *planes, void *coefficients, double scale) const = 0;
  virtual void backward(const void *coefficients, void *planes, double scale) const = 0;
};

// Every call but rank, size and comm is collective.
class Ranks {
 public:
  virtual ~Ranks() = default;
  virtual int rank() const = 0;
  virtual int size() const = 0;
  virtual Comm comm() const = 0;
  virtual std::unique_ptr<Ranks> duplicate() const = 0;

  // Replaces each value with its sum over the ranks.
  virtual void sum(std::span<int> values) const = 0;

  // `list` has the whole grid, and this rank's G vectors.
  virtual std::unique_ptr<Engine> plan(const ferry_pw_desc &list, int first_plane,
                                       int planes) const = 0;
};

class Mpi {
 public:
  virtual ~Mpi() = default;

  // The ranks get a duplicate of the communicator.
  virtual std::unique_ptr<Ranks> join(Comm comm) const = 0;
  virtual Comm self() const = 0;
  virtual Comm from_standard_abi(void *comm) const = 0;
  virtual Comm from_fortran(int comm) const = 0;
  virtual int to_fortran(Comm comm) const = 0;

  // Writes through the caller's MPI_Comm *.
  virtual void store(Comm comm, void *to) const = 0;
};

// Loads the module, or throws MPISupportError.
const Mpi &mpi();

// This process by itself, without MPI.
std::unique_ptr<Ranks> alone();

// Runs `body` on every rank. If it throws on any, all throw the error of the first such rank.
void together(const Ranks &ranks, const std::function<void()> &body);

// Each rank's value, in the order of the ranks.
std::vector<int> gather(const Ranks &ranks, int value);

// Throws MPIParameterMismatchError on every rank unless they all pass one value.
void require_same(const Ranks &ranks, int value, const char *name);

}  // namespace ferry::spfft

// The module's one symbol.
FERRY_API const ferry::spfft::Mpi *ferry_spfft_mpi();
