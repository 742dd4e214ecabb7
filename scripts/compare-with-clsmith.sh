#!/usr/bin/env bash
# Counts kernels a CPU second beside CLSmith, on the first device and with an empty kernel cache.
#   scripts/compare-with-clsmith.sh CLSMITH_FOLDER [PROGRAMS [BUILD_FOLDER]]
# CLSMITH_FOLDER holds CLSmith, cl_launcher and the headers that its programs include.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
clsmith=$(realpath "${1:?the folder with CLSmith and cl_launcher}")
programs=${2:-20}
runner=$(realpath "${3:-$root/build}")/utests/utest_run
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export POCL_CACHE_DIR=$scratch/cache MESA_SHADER_CACHE_DIR=$scratch/cache

# rate LABEL COUNT COMMAND...
rate() {
  local TIMEFORMAT='%U %S'
  { time "${@:3}" >log 2>&1 || true; } 2>&1 |
    awk -v label="$1" -v count="$2" '{ printf "%-8s %d kernels in %.1f CPU seconds: %.2f a second\n", label, count, $1 + $2, count / ($1 + $2) }'
}

# A program that crashes, or is stopped after 8 s, counts as run.
run_clsmith() {
  for ((seed = 1; seed <= programs; ++seed)); do
    "$clsmith/CLSmith" --seed "$seed" -o program.cl
    timeout 8 "$clsmith/cl_launcher" -f program.cl -p 0 -d 0 -i "$clsmith" || true
  done
}

names=()
for theme in $("$runner" --list 'random/*' | cut -d/ -f2 | uniq); do
  for ((number = 1000; number < 1000 + programs; ++number)); do names+=("random/$theme/$number"); done
done
# Reducing a failure is part of Cruller's time.
rate Cruller "${#names[@]}" "$runner" --device 0 --baseline "$root/baselines" "${names[@]}"
tail -n 1 log
rate CLSmith "$programs" run_clsmith
