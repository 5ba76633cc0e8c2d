# shellcheck shell=bash disable=SC2034,SC2154
# What the run scripts share: Debian's packages, and configuring a build. Set $root, then source this.

# shellcheck source=tests/tools/node.sh
source "$root/tests/tools/node.sh"

library_packages=(g++ meson ninja-build pkg-config libfmt-dev libhwy-dev nlohmann-json3-dev)
test_packages=("${library_packages[@]}" catch2 libfftw3-dev gfortran libopenmpi-dev openmpi-bin
  libspfft-dev make)
hip_packages=(hipcc libamdhip64-dev)
opencl_packages=(ocl-icd-opencl-dev libvkfft-dev pocl-opencl-icd)
clang_packages=(clang-19 libomp-19-dev libclang-rt-19-dev)
packaging_packages=(git cmake libmpich-dev mpich g++-aarch64-linux-gnu qemu-user)

# Installs those that are missing. Where it cannot, it prints them and goes on, as the machine may
# have them some other way.
install_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  if command -v apt-get >/dev/null && command -v "${as_root[0]:-true}" >/dev/null; then
    echo "Installing: ${missing[*]}"
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null && return 0
  fi
  echo "Cannot install packages here. These, or their equivalents, are needed: ${missing[*]}"
}

# configure FOLDER [OPTION...] looks for optional parts afresh, since packages may have arrived.
configure() {
  local folder=$1 output
  shift
  if [[ -f $folder/build.ninja ]]; then
    output=$(meson configure "$folder" "$@" 2>&1 && meson setup --reconfigure "$folder" "$root" 2>&1)
  else
    output=$(meson setup "$folder" "$root" "$@" 2>&1)
  fi && return 0
  echo "$output"
  return 1
}

# Sets $for_this_node to the options that leave out what this node cannot run: the other instruction
# sets, and the plugins whose driver it lacks.
choose_for_this_node() {
  local simd name
  simd=$(widest_instruction_set avx512 avx2 sse4 neon)
  [[ $simd != scalar ]] || simd='[]'
  for_this_node=("-Dsimd=$simd" -Dopencl=disabled)
  for name in cuda hip; do
    if has_driver "$name"; then for_this_node+=("-D$name=auto"); else for_this_node+=("-D$name=disabled"); fi
  done
}

# install_peers FOLDER installs the benchmark's peers. It sets $mkl to FOLDER, or empty without MKL.
install_peers() {
  mkl=$1
  install_packages libspfft-dev libfftw3-mpi-dev
  if [[ ! -d $mkl/include ]] && command -v micromamba >/dev/null; then
    echo "Installing MKL from conda-forge into $mkl"
    # Its dependencies would bring a second OpenMP runtime into the process.
    micromamba create --yes --quiet --prefix "$mkl" --channel conda-forge --no-deps mkl mkl-include || true
    # Debian's SpFFT has no single precision.
    micromamba create --yes --quiet --prefix "$mkl/spfft" --channel conda-forge spfft=1.1.0 || true
  fi
  [[ ! -d $mkl/include ]] || return 0
  echo "Going on without MKL, which needs micromamba and an x86-64 machine."
  mkl=
}
