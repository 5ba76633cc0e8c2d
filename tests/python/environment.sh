# shellcheck shell=bash disable=SC2034,SC2154
# What the Python checks share. Set $root, then source this.

python_shelf=$root/build-checks/python
extension_build=$python_shelf/build
export OMP_WAIT_POLICY=passive PYTHONDONTWRITEBYTECODE=1 PYTHONNOUSERSITE=1

# use_python NAME PACKAGE... sets $programs to the bin folder of an environment with those packages of conda-forge.
use_python() {
  local prefix=$python_shelf/$1 packages=("${@:2}")
  programs=$prefix/bin
  [[ $(cat "$prefix/packages" 2>/dev/null) != "${packages[*]}" ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "Skipped: micromamba is needed, to install ${packages[*]}"
    exit 77
  fi
  rm -rf "$prefix"
  micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "${packages[@]}"
  echo "${packages[*]}" >"$prefix/packages"
}

# These two have the same Python, so that one extension serves both.
use_test_python() {
  use_python tests python=3.13 nanobind=2.12 meson-python pip numpy scipy matplotlib-base pytest mypy ruff
}

use_real_codes() {
  use_python real-codes python=3.13 gpaw=26.7 gpaw-data pyscf=2.14 pytest
  export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,sm
}

# configure_extension FOLDER BUILD [OPTION...] configures the extension alone, for BUILD's libferry.
configure_extension() {
  local output
  output=$(PATH=$programs:$PATH meson setup --reconfigure --clearcache "$1" "$root" -Dcore=false \
    -Dauto_features=disabled -Dopenmp=enabled -Dpython=enabled -Dwerror=true \
    -Dpkg_config_path="$2/meson-uninstalled" -Dcpp_link_args="-Wl,-rpath,$2/core" "${@:3}" 2>&1) && return 0
  echo "$output"
  return 1
}

# use_extension [BUILD] makes `import ferry` give a package over that finished build's libferry.
use_extension() {
  local site=$python_shelf/site
  use_test_python
  configure_extension "$extension_build" "$(realpath "${1:-$root/build}")" -Dpython.platlibdir="$site"
  "$programs/ninja" --quiet -C "$extension_build" python-package
  rm -rf "$site"
  "$programs/meson" install -C "$extension_build" --quiet --no-rebuild --tags python-runtime
  export PYTHONPATH=$site
}
