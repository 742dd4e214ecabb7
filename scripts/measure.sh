#!/usr/bin/env bash
# Repeats the timings of docs/speed.md on the default device. Run it on an idle machine, after scripts/run.sh.
#   scripts/measure.sh [PART...]    PART is start, groups, whole, stored, shards, repro or build; default: all.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"
install_missing hyperfine time

utest_run=$build/utests/utest_run
tests=("$utest_run" --baseline "$root/baselines")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch" "$root"/{utests,kernels}/compiler_measured_pair.*' EXIT
results=${RESULTS:-$scratch/results.json} # Written by `whole`; read by `stored`.

empty_cache() {
  rm -rf "$scratch/cache"
  mkdir "$scratch/cache"
  export POCL_CACHE_DIR=$scratch/cache MESA_SHADER_CACHE_DIR=$scratch/cache CUDA_CACHE_PATH=$scratch/cache
}

# once LABEL COMMAND...: one run, with the command's last line.
once() {
  command time -q -o "$scratch/time" -f '%e %U %S %M' "${@:2}" >"$scratch/out" 2>&1 || true
  awk -v label="$1" -v last="$(tail -n 1 "$scratch/out" | cut -c 1-80)" \
    '{ printf "%-28s %7.2f s %7.2f CPU s %5d MiB  %s\n", label, $1, $2 + $3, $4 / 1024, last }' "$scratch/time"
}

# often LABEL COMMAND...: the median of 30 runs.
often() {
  hyperfine -N --warmup 3 --runs 30 --export-csv "$scratch/csv" -n "$1" "$(printf '%q ' "${@:2}")" >/dev/null 2>&1
  awk -F, 'NR == 2 { printf "%-28s %7.1f ms\n", $1, 1000 * $4 }' "$scratch/csv"
}

part_start() {
  cc -O2 "$root/scripts/bare_test.c" -o "$scratch/bare_test" -lOpenCL
  often "list all" "$utest_run" --list
  often "list one built-in" "$utest_run" --list '*/exp/*'
  often "one warm test" "$utest_run" compiler_upsample_int
  often "the same in bare OpenCL" "$scratch/bare_test" "$root/kernels/compiler_upsample_int.cl"
  empty_cache
  once "one cold test" "$utest_run" compiler_upsample_int
  empty_cache
  once "the same in bare OpenCL" "$scratch/bare_test" "$root/kernels/compiler_upsample_int.cl"
}

part_groups() {
  local group
  for group in $("$utest_run" --list | sed 's|[/_].*||' | sort -u); do
    empty_cache
    once "$group cold" "${tests[@]}" "${group}[/_]*"
    once "$group warm" "${tests[@]}" "${group}[/_]*"
  done
}

part_whole() {
  empty_cache
  once "everything cold" "${tests[@]}" --json "$results"
  once "everything warm" "${tests[@]}"
}

# Each report, from the results of a whole run and from ten renamed copies of them.
part_stored() {
  [[ -f $results ]] || part_whole
  {
    head -n 1 "$results"
    for copy in {0..9}; do sed -n "s|^,\?{\"name\":\"\([^\"]*\)\"|,{\"name\":\"\1_$copy\"|p" "$results"; done | sed '1s/^,//'
    echo ']}'
  } >"$scratch/tenfold.json"
  local file size report
  for file in "$results" "$scratch/tenfold.json"; do
    size=$(($(wc -l <"$file") - 2))
    once "merge $size" "$utest_run" --merge "$file"
    for report in json junit html write-baseline; do
      rm -f "$scratch/report"
      once "  with --$report" "$utest_run" --merge "$file" "--$report" "$scratch/report"
    done
    once "diff $size" "$utest_run" --diff "$file" "$file"
  done
  # As a run leaves its file when it is cut short 100 cases before its end.
  { head -n -101 "$results" | sed '1s/"results"/"cut_short":true,&/' && echo ']}'; } >"$scratch/cut.json"
  once "resume the last 100" "$utest_run" --resume "$scratch/cut.json"
}

part_shards() {
  local k
  for k in 1 2 3 4; do
    empty_cache
    once "shard $k/4 cold" "${tests[@]}" --shard "$k/4" --json "$scratch/shard$k.json"
  done
  once "merge them" "$utest_run" --merge "$scratch"/shard?.json --json "$scratch/merged.json"
  [[ ! -f $results ]] || once "diff with the single run" "$utest_run" --diff "$results" "$scratch/merged.json"
}

part_repro() {
  empty_cache
  once "sinpi cold" "$utest_run" 'math/sinpi/*'
  empty_cache
  once "  with --repro" "$utest_run" 'math/sinpi/*' --repro "$scratch/repro"
}

part_build() {
  cmake -S "$root" -B "$scratch/build" -G Ninja >/dev/null
  once "clean build" cmake --build "$scratch/build" --parallel "$(nproc)"
  sed 's/compiler_upsample_int/compiler_measured_pair/' "$root/kernels/compiler_upsample_int.cl" >"$root/kernels/compiler_measured_pair.cl"
  sed 's/compiler_upsample_int/compiler_measured_pair/' "$root/utests/compiler_upsample_int.cpp" >"$root/utests/compiler_measured_pair.cpp"
  once "with a new pair" cmake --build "$scratch/build" --parallel "$(nproc)"
}

(($# > 0)) || set -- start groups whole stored shards repro build
for part in "$@"; do
  declare -F "part_$part" >/dev/null || { echo "no such part: $part" >&2; exit 2; }
  "part_$part"
done
