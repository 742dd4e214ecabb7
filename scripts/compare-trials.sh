#!/usr/bin/env bash
# Measures how far --compare can be trusted on this machine. Each round takes a fresh earlier run, and compares
# it with the same build and then with a driver that runs every fourth launch twice, so takes 25% longer.
#   scripts/compare-trials.sh ROUNDS FILTER...
# Choose benchmarks that launch kernels. FAULT plants another slowdown, in the words of tests/README.md.
# It needs the build that scripts/test.sh makes, or one named by BUILD.
set -euo pipefail

[[ $# -ge 2 && $1 =~ ^[1-9][0-9]*$ ]] || { sed -n '2,6s/^# //p' "$0" >&2; exit 2; }
rounds=$1
shift
build=$(realpath "${BUILD:-$(dirname "$0")/../build}")
layer=$build/tests/libcruller_faults.so
[[ -f $layer ]] || { echo "$layer is missing: run scripts/test.sh first" >&2; exit 2; }
# The lead-in before each batch, which calls no get_ function, must not count among the four.
fault=${FAULT:-repeat 4 source=get_}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Prints each benchmark's verdict. Exit code 1 is only a regression, which is what is being counted.
compare() {
  "$build/benchmark/benchmark_run" --compare "$scratch/earlier.json" "$@" >"$scratch/out" || [[ $? == 1 ]]
  sed -nE 's/^([^ ]+) +(slower|faster|no clear change|not comparable) \(.*/\1: \2/p' "$scratch/out"
}

"$build/benchmark/benchmark_run" --json "$scratch/earlier.json" "$@" >/dev/null
for ((round = 1; round <= rounds; ++round)); do
  OPENCL_LAYERS=$layer CRULLER_FAULTS=$fault compare "$@" | sed 's/^/planted, /'
  compare --json "$scratch/earlier.json" "$@" | sed 's/^/same build, /'
done | sort | uniq -c
