#!/usr/bin/env bash
# Compiles every repro.c under a folder, and prints its exit code on the current driver: 1 while its bug is
# there, 0 if not, and 125 if it cannot tell. The second column counts the lines of its kernel sources.
#   scripts/check-reproducers.sh FOLDER [PART_OF_A_DEVICE_NAME]
set -euo pipefail
[[ -d ${1:-} ]] || { sed -n 2,4p "$0" >&2; exit 2; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

while IFS= read -r -d '' source; do
  code=0
  # shellcheck disable=SC2086  # CC may hold options.
  if ${CC:-cc} "$source" -o "$work/repro" -lOpenCL; then
    "$work/repro" "${@:2}" </dev/null >/dev/null 2>&1 || code=$?
  else
    code=uncompiled
  fi
  lines=$(sed '/^#define DEVICE /q' "$source" | grep -c '^    "' || true)
  printf '%s\t%s\t%s\n' "$code" "$lines" "$source"
done < <(find "$1" -name repro.c -print0 | sort -z)
