#!/usr/bin/env bash
# Times piglit's cl-program-tester and utest_run on the same files, and lists those whose verdicts differ.
#   scripts/compare-piglit.sh TESTER FOLDER [UTEST_RUN]
# Show both just one device, as with OCL_ICD_VENDORS=pocl.icd. Each side starts with an empty kernel cache.
set -euo pipefail
if (($# < 2)); then sed -n 2,4p "$0" >&2; exit 2; fi
tester=$(realpath "$1")
runner=$(realpath "${3:-$(dirname "$0")/../build/utests/utest_run}")
cd "$2"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

timed() {
  local TIMEFORMAT="$1: %R s"
  mkdir "$work/$1"
  time XDG_CACHE_HOME=$work/$1 POCL_CACHE_DIR=$work/$1 CUDA_CACHE_PATH=$work/$1 "${@:2}"
}

find . -name '*.cl' -printf '%P\0' -o -name '*.program_test' -printf '%P\0' >"$work/files"
# shellcheck disable=SC2016
timed piglit xargs -0 -a "$work/files" -n1 -P"$(nproc)" sh -c \
  'verdict=$(timeout -s KILL 60 "$0" "$1" 2>&1 | sed -n "s/.*\"result\": \"\([a-z]*\).*/\1/p"); echo "${1%.*} ${verdict:-fail}"' \
  "$tester" >"$work/theirs"
timed cruller "$runner" --piglit . --verbose >"$work/log" || (($? == 1))

# A file fails if any of its cases does, and is skipped only if all are.
awk 'NR == FNR { theirs[$1] = $2; next }
     /^[A-Za-z]+ +piglit\// {
       file = $2; sub(/^piglit\//, "", file); sub(/\/[^\/]*$/, "", file)
       verdict = $1 == "pass" || $1 == "skip" ? $1 : "fail"
       if (ours[file] != "fail" && (ours[file] == "" || verdict != "skip")) ours[file] = verdict
     }
     END { for (file in theirs) if (theirs[file] != ours[file]) print file ": piglit " theirs[file] ", here " ours[file] }' \
  "$work/theirs" "$work/log" | sort
