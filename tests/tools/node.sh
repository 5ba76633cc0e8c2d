# shellcheck shell=bash
# What this node has, by the system's account and not by ferry's.

# has_instruction_set NAME takes a value of FERRY_SIMD.
has_instruction_set() {
  local feature features
  case $1 in
  avx512) features=(avx2 fma bmi2 avx512f avx512vl avx512dq avx512bw) ;;
  avx2) features=(avx2 fma bmi2) ;;
  sse4) features=(sse4_2) ;;
  neon) features=(asimd) ;;
  *) return 0 ;;
  esac
  for feature in "${features[@]}"; do
    grep -qw "$feature" /proc/cpuinfo || return 1
  done
}

# widest_instruction_set NAME... prints the first of those that the processor has, or scalar.
widest_instruction_set() {
  local name
  for name in avx512 avx2 sse4 neon; do
    [[ " $* " == *" $name "* ]] && has_instruction_set "$name" && echo "$name" && return
  done
  echo scalar
}

# has_driver BACKEND. A test may set $system to a folder that stands for /.
has_driver() {
  case $1 in
  cuda) [[ -e ${system:-}/dev/nvidiactl ]] ;;
  hip) [[ -e ${system:-}/dev/kfd ]] ;;
  opencl) compgen -G "${system:-}/etc/OpenCL/vendors/*.icd" >/dev/null ;;
  esac
}
