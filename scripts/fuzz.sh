#!/usr/bin/env bash
# Fuzzes a parser with libFuzzer, under AddressSanitizer and UndefinedBehaviorSanitizer.
#   scripts/fuzz.sh piglit|baseline [SECONDS]
# Needs clang and its runtime (libclang-rt-dev). The corpus and any finding stay in build/fuzz.
set -euo pipefail
cd "$(dirname "$0")/.."

case ${1:-} in
  piglit) sources=(src/suites/piglit/{document,words,argument,sections,compare,sharing}.cpp src/numeric/{scalar,random}.cpp) ;;
  baseline) sources=(src/baseline/*.cpp src/model/{result,names,capabilities}.cpp src/platform/{files,interrupt}.cpp) ;;
  *) sed -n 2,4p "$0" >&2; exit 2 ;;
esac
out=build/fuzz/$1
mkdir -p "$out/corpus"
clang++ -std=c++23 -O1 -g1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -Iinclude -Isrc \
  "tests/fuzz/$1_fuzzer.cpp" src/base/{text,cause}.cpp "${sources[@]}" -o "$out/fuzzer"
exec "$out/fuzzer" -max_total_time="${2:-60}" -timeout=5 -artifact_prefix="$out/" "$out/corpus" "tests/fuzz/seeds/$1"
