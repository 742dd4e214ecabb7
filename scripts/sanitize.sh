#!/usr/bin/env bash
# A quick pass under AddressSanitizer and UndefinedBehaviorSanitizer: a sample of every suite on PoCL, with
# failures and crashes among them, through every report. Needs the packages that scripts/test.sh installs.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"
install_missing "${lint_packages[@]}"
cd "$root"

cmake --preset sanitize --log-level=WARNING
cmake --build build-sanitize --parallel "$(nproc)" --target utest_run

out=build-sanitize/sample
mkdir -p "$out"
export OCL_ICD_VENDORS=pocl.icd
# The driver's own crashes must reach the supervisor as signals.
export ASAN_OPTIONS=handle_segv=0:handle_sigfpe=0:log_path=$PWD/$out/finding
export UBSAN_OPTIONS=log_path=$PWD/$out/finding
export LSAN_OPTIONS=suppressions=\'$PWD/tests/driver_leaks.supp\':print_suppressions=0
rm -f "$out"/finding.* "$out/known.txt"

# run ARG...    The driver's bugs give exit code 1, and a sanitizer leaves a file.
run() {
  build-sanitize/utests/utest_run "$@" >"$out/log" || (($? == 1)) || { cat "$out/log"; exit 1; }
  tail -n 1 "$out/log"
}
run compiler_mix compiler_printf_doubles 'compiler_async_uniform*' 'math/sinpi/float*' 'integer/upsample/int*' \
  'memory/vstore_half4/*' literal/sinh/float literal/pow/float_float_2nd 'random/*/0' 'api/clEnqueueReadBuffer/*' 'api/sequence/*_0' \
  'image/*/image2d_R_UNORM_INT8*' \
  --json "$out/results.json" --repro "$out/repro" --write-baseline "$out/known.txt"
run --piglit examples/piglit
run --merge "$out/results.json" --baseline "$out/known.txt" --junit "$out/results.xml" --html "$out/results.html"
run --diff "$out/results.json" "$out/results.json"
! cat "$out"/finding.* 2>/dev/null
