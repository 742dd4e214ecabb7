#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests of the harness itself on PoCL.
#   scripts/test.sh [CTEST_ARG...]
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

install_missing "${build_packages[@]}" "${test_packages[@]}"
configure -DCRULLER_TESTS=ON
compile

# The tests plant crashes, hangs and stray writes, which have no place on a GPU.
pocl=/etc/OpenCL/vendors/pocl.icd
if [[ -z ${OCL_ICD_VENDORS:-} && -f $pocl ]]; then
  export OCL_ICD_VENDORS=$pocl
  unset OCL_ICD_FILENAMES
fi
# They do so through a layer, which the loader that comes with CUDA would ignore.
loader=$(dpkg-query -L ocl-icd-libopencl1 2>/dev/null | grep '/libOpenCL.so.1$' || true)
if [[ -n $loader ]]; then
  mkdir -p "$build/loader"
  ln -sf "$loader" "$build/loader/"
  export LD_LIBRARY_PATH=$build/loader${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
fi
ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure --no-tests=error "$@"
