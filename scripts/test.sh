#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests of the harness itself on PoCL.
#   scripts/test.sh [CTEST_ARG...]
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

install_missing "${build_packages[@]}" pocl-opencl-icd libgtest-dev libgmock-dev libmpfr-dev libxml2-utils git dpkg-dev file
configure -DCRULLER_TESTS=ON
compile

# The tests plant crashes, hangs and stray writes, which have no place on a GPU.
pocl=/etc/OpenCL/vendors/pocl.icd
if [[ -z ${OCL_ICD_VENDORS:-} && -f $pocl ]]; then
  export OCL_ICD_VENDORS=$pocl
  unset OCL_ICD_FILENAMES
fi
ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure --no-tests=error "$@"
