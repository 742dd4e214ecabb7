#!/usr/bin/env bash
# Checks the C++ of some folders with clang-format and clang-tidy; by default all of them, and the layers.
#   scripts/lint.sh [FOLDER...]    Needs the packages that scripts/test.sh installs.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"
install_missing "${lint_packages[@]}"
cd "$root"
(($# > 0)) || scripts/check-layers.sh

# clang-tidy needs a command for each file, and cannot read GCC's precompiled headers.
build=$root/build/lint
configure -DCRULLER_TESTS=ON -DCRULLER_UNITY=OFF -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON

# Nearly all of clang-tidy's time goes to the library headers. So they are precompiled, with options that then
# hold for every file, and a folder is read as one file. If its names clash, its files are read one by one.
printf '#include <%s>\n' bits/stdc++.h gmock/gmock.h >"$build/libraries.hpp"
clang++-22 -x c++-header -std=gnu++23 -O0 -DNDEBUG -ffp-contract=off -fno-math-errno -fno-trapping-math -fpch-instantiate-templates \
  "$build/libraries.hpp" -o "$build/libraries.pch"
tidy_folder() {
  local files=("$1"/*.cpp) others=() file report
  local tidy=(clang-tidy-22 --quiet -p build/lint --header-filter='(^|/)(src|include|utests|benchmark|tests|examples)/[a-z_/0-9]*\.[ch]pp$'
    --extra-arg-before={-include-pch,"$PWD/build/lint/libraries.pch"} --extra-arg={-O0,-fno-PIC,-fPIE,-fno-math-errno,-fno-trapping-math,-ffp-contract=off}
    --extra-arg=-Wno-error --extra-arg=-Wno-ignored-optimization-argument)
  for file in "${files[@]:1}"; do others+=(--extra-arg=-include "--extra-arg=$PWD/$file"); done
  report=$("${tidy[@]}" "${others[@]}" "${files[0]}" 2>&1) && return
  if [[ $report == *clang-diagnostic-error* ]]; then
    echo "$1 does not compile as one file, so it is slower to check"
    report=$("${tidy[@]}" "${files[@]}" 2>&1) && return
  fi
  echo "$report"
  return 1
}
export -f tidy_folder

mapfile -t sources < <(git ls-files --cached --others --exclude-standard -- "$@" | grep -E '\.[ch]pp$')
clang-format-22 --dry-run --Werror "${sources[@]}"
printf '%s\n' "${sources[@]}" | sed -n 's|/[^/]*\.cpp$||p' | sort -u |
  xargs -d '\n' -n 1 -P "$(nproc)" bash -c 'tidy_folder "$0"'
