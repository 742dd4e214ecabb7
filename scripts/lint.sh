#!/usr/bin/env bash
# Checks the C++ of some folders with clang-format and clang-tidy; by default all of them, and the layers.
#   scripts/lint.sh [FOLDER...]    Needs the packages that scripts/test.sh installs.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"
install_missing clang-format-22 clang-tidy-22 git
cd "$root"
(($# > 0)) || scripts/check-layers.sh

# clang-tidy needs a command for each file, and cannot read GCC's precompiled headers.
build=$root/build/lint
configure -DCRULLER_TESTS=ON -DCRULLER_UNITY=OFF -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON

# Nearly all of clang-tidy's time goes to the library headers, so it reads a folder as one file. If the
# folder's names clash, it reads the files one by one.
tidy_folder() {
  local files=("$1"/*.cpp) others=() file report
  local tidy=(clang-tidy-22 --quiet -p build/lint --header-filter='(^|/)(src|include|utests|benchmark|tests|examples)/[a-z_/0-9]*\.[ch]pp$'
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
