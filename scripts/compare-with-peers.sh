#!/usr/bin/env bash
# Times the table rows beside the Khronos CTS and piglit, on the default device.
#   scripts/compare-with-peers.sh CTS_FOLDER [ROW...]
# CTS_FOLDER holds test_conversions, test_bruteforce, test_half, test_integer_ops and test_commonfns. The rows
# are those below; all by default. RATIO=N stops an exhaustive run of the CTS once it has taken N times as long
# as ours, and PIGLIT names piglit's folder.
set -euo pipefail
cts=$(realpath "${1:?the folder with the executables of the CTS}")
runner=$(realpath "$(dirname "$0")/../build/utests/utest_run")
baselines=$(dirname "$0")/../baselines
piglit=${PIGLIT:-/usr/lib/x86_64-linux-gnu/piglit}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Runs a command with an empty kernel cache.
timed() {
  local label=$1 status=0 cache start=$EPOCHREALTIME
  shift
  cache=$(mktemp -d -p "$scratch")
  POCL_CACHE_DIR=$cache CUDA_CACHE_PATH=$cache MESA_SHADER_CACHE_DIR=$cache \
    timeout -k 2 -s INT "${limit:-0}" "$@" >"$scratch/log" 2>&1 || status=$?
  seconds=$(awk "BEGIN { print $EPOCHREALTIME - $start }")
  awk -v label="$label" -v seconds="$seconds" -v status="$status" -v last="$(tail -1 "$scratch/log")" \
    'BEGIN { printf "%-34s %7.1f s  %s\n", label, seconds, status == 124 || status == 137 ? "stopped" : last }'
}

# NAME, our filter, then the CTS's program and arguments.
deep() {
  timed "$1, Cruller" "$runner" --exhaustive --baseline "$baselines" "$2" --exclude "${EXCLUDE:-literal/*}"
  limit=$(awk "BEGIN { print ${RATIO:-0} * $seconds }") timed "$1, CTS" "$cts/$3" "${@:4}"
}

row() {
  case $1 in
    all) timed "all rows, Cruller" "$runner" --baseline "$baselines" '*/*' --exclude 'image/*' ;;
    upsample)
      timed "upsample (36), Cruller" "$runner" 'integer/upsample/*'
      timed "upsample (36), CTS" "$cts/test_integer_ops" integer_upsample
      timed "upsample (30), piglit" bash -c 'for file in "$0"/generated_tests/cl/builtin/int/*-upsample-*.cl; do
        "$0"/bin/cl-program-tester "$file"; done' "$piglit"
      ;;
    mix)
      timed "mix (22), Cruller" "$runner" 'common/mix/*'
      timed "mix (22), CTS" "$cts/test_commonfns" mix mixf
      ;;
    int-to-float) EXCLUDE='*_rt*' deep "$1" 'convert/convert_float*/int*' test_conversions -a float_int ;;
    int_sat_rte) deep "$1" 'convert/convert_int*_sat_rte/float*' test_conversions -a int_sat_rte_float ;;
    ushort_sat_rtn) deep "$1" 'convert/convert_ushort*_sat_rtn/float*' test_conversions -a ushort_sat_rtn_float ;;
    vstore_half_rtz) deep "$1" 'memory/vstore_half*_rtz/float*' test_half -d vstore_half_rtz ;;
    mul_hi) deep "$1" 'integer/mul_hi/short*' test_integer_ops integer_mul_hi ;;
    exp-alone | sin-alone)
      cc -O2 "$(dirname "$0")/bare_stream.c" -o "$scratch/bare_stream" -lOpenCL
      timed "$1" "$scratch/bare_stream" "${1%-alone}"
      ;;
    exp | sin | log1p | tanpi) deep "$1" "math/$1/float*" test_bruteforce -d -r "$1" ;;
    *) echo "no such row: $1" >&2 && exit 2 ;;
  esac
}

shift
(($# > 0)) || set -- all upsample mix int-to-float int_sat_rte ushort_sat_rtn vstore_half_rtz mul_hi \
  exp exp-alone log1p tanpi sin sin-alone
for name; do row "$name"; done
