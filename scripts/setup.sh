# Sourced by the other scripts: installs what is missing, and builds.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build

# GCC 16 and CMake 4.4 are newer than the distributions' packages, so they must be there already.
build_packages=(ninja-build ocl-icd-opencl-dev opencl-c-headers
  libcli11-dev nlohmann-json3-dev libpugixml-dev libstb-dev)
test_packages=(pocl-opencl-icd libgtest-dev libgmock-dev libmpfr-dev libxml2-utils git dpkg-dev file
  oclgrind chromium qemu-user clang-15 llvm-spirv-15 spirv-tools)
lint_packages=(clang-22 clang-format-22 clang-tidy-22 libclang-rt-22-dev llvm-22 git)

# install_missing PACKAGE...
install_missing() {
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get. If the build fails, install its equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing: ${missing[*]}" >&2
  if ((EUID != 0)); then
    command -v sudo >/dev/null || { echo "That needs root, and there is no sudo." >&2; exit 2; }
    as_root=(sudo)
  fi
  # An unrelated repository that is down must not stop the installation.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null || exit 2
}

# Mesa's files do not count, since they are often there with no device behind them. Nor does a file whose
# library is gone, as after `apt-get remove`.
has_driver() {
  [[ -z ${OCL_ICD_VENDORS:-}${OCL_ICD_FILENAMES:-} ]] || return 0
  local file library
  for file in /etc/OpenCL/vendors/*.icd; do
    [[ -f $file && $file != */mesa.icd && $file != */rusticl.icd ]] || continue
    library=$(tr -d '\r' <"$file")
    [[ -f $library || $(/sbin/ldconfig -p) == *$'\t'"$library "* ]] && return 0
  done
  return 1
}

# configure [CMAKE_ARG...]
configure() {
  local generator=()
  [[ -f $build/CMakeCache.txt ]] || ! command -v ninja >/dev/null || generator=(-G Ninja)
  cmake -S "$root" -B "$build" "${generator[@]}" --log-level=WARNING "$@" >&2 || exit 2
}

# compile [TARGET...]
compile() {
  cmake --build "$build" --parallel "$(nproc)" ${1:+--target "$@"} >&2 || exit 2
}
