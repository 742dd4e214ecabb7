#!/usr/bin/env bash
# Installs what is missing, builds, runs the tests and then the image-copy benchmark.
#   scripts/run.sh [ARG...]    The arguments go to utest_run; --device goes to the benchmark too.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

has_driver || build_packages+=(pocl-opencl-icd)
install_missing "${build_packages[@]}"
configure
compile utest_run_man_page benchmark_run_man_page  # With their runners, and all that `cmake --install` needs.

device=()
benchmark=true
previous=
for argument in "$@"; do
  [[ $previous == --device ]] && device=(--device "$argument")
  case $argument in
    --device=*) device=("$argument") ;;
    -l | -l[ai] | --list | --list-devices | -h | --help | --version | --merge* | --diff* | --table*) benchmark=false ;;
  esac
  previous=$argument
done

code=0
"$build/utests/utest_run" --baseline "$root/baselines" "$@" || code=$?
if $benchmark && ((code <= 1 || code == 77)); then
  echo
  "$build/benchmark/benchmark_run" "${device[@]}" benchmark_copy_image_{uchar,ushort,uint}{,_16x4} || benchmark_code=$?
  # A device without images has tested the rest all the same.
  ((${benchmark_code:=0} == 0 || benchmark_code == 77)) || code=$benchmark_code
fi
exit "$code"
