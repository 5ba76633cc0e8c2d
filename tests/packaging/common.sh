# shellcheck shell=bash disable=SC2034
# What the checks of this folder share. Each takes the project's main build as its argument.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(cd "$here/../.." && pwd)
# shellcheck source=tests/tools/setup.sh
source "$root/tests/tools/setup.sh"

build=$(realpath "${1:-$root/build}")
shelf=$root/build-checks/packaging
work=$shelf/$(basename "$0")
strict=(-Wall -Wextra -pedantic -Werror)
rm -rf "$work"
mkdir -p "$work"
cd "$work"

unset LD_LIBRARY_PATH "${!FERRY_@}"
export OMP_WAIT_POLICY=passive OMPI_MCA_plm=isolated OMPI_MCA_ess_singleton_isolated=1 \
  OMPI_MCA_pml=ob1 OMPI_MCA_btl=self UCX_TLS=self,sm
trap 'echo "$0, line $LINENO: failed: $BASH_COMMAND"' ERR

# quietly COMMAND... shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) && return 0
  echo "$output"
  return 1
}

# use_prefixes PREFIX... makes pkg-config look there.
use_prefixes() {
  PKG_CONFIG_PATH=$(find "$@" -name pkgconfig -printf '%p:')
  export PKG_CONFIG_PATH
}

# consume PACKAGES SOURCE COMPILER... builds a consumer as ./program with pkg-config's flags, and runs it.
consume() {
  local flags
  read -ra flags < <(pkg-config --cflags --libs "$1")
  "${@:3}" "${strict[@]}" "$here/consumer/$2" "${flags[@]}" -o program
  ./program
}

consume_core() {
  consume ferry native.c cc -std=c99
  consume ferry operators.c cc -std=c99
  consume ferry bands.cpp c++ -std=c++20 -fopenmp
  consume 'ferry-cp2k ferry-yaxt' drop_in.c cc -std=c99
}

# conform PREFIX [FILTER...] runs the main build's conformance suite, not rebuilt, on the core there.
conform() {
  LD_LIBRARY_PATH=$(dirname "$(find "$1" -name libferry.so)") quietly "$build/tests/conformance/conformance" "${@:2}"
}
