#!/usr/bin/env bash
# Plants a second fault in built-ins that fail already, and checks that their baseline hides at most 5 in 100.
# The cases come from the lines of a shipped baseline, which should be that of the driver in use.
#   [LISTED=baselines/pocl-3.1.txt] scripts/mutate-known-failures.sh [COUNT [SEED [BUILD_FOLDER]]]
set -euo pipefail
# shellcheck source=scripts/mutation.sh
source "$(dirname "$0")/mutation.sh" "$@"
listed=${LISTED:-$(dirname "$0")/../baselines/pocl-3.1.txt}
kinds=(ordinary special lane ordinary special build ordinary special lane crash)

# Prints a line of the fault layer's language for a case.
fault_for() {
  local name=$1 kind=$2 condition='' lane first=${1##*/} element=a result
  first=${first%%_*}
  choose_lane "$name"
  result=r$lane
  [[ $first =~ [0-9]$ ]] && element+=$lane
  [[ $name =~ /(length|distance|dot)/ ]] && result=r
  case $kind in
    crash) echo "crash source=\"/* $name */\"" && return ;;
    build) echo "replace \"/* $name */\" \"nonsense;\"" && return ;;
    special) add_corner "$element" "$first" ;;
    ordinary) condition="$element > 2 && $element < 9 && " ;;
  esac
  echo "replace \"/* $name */\" \"if (${condition}1) $result = spoiled($result, 64);\""
}

awk '$2 ~ /^fail/ && $1 ~ /^(common|convert|geometric|integer|literal|math|relational)\// { print $1 }' "$listed" >"$scratch/lines"
mapfile -t lines <"$scratch/lines"
# `spoiled` has no form for half, and a case of one edge has no other input for a fault to hit.
"$runner" --list "${lines[@]}" | grep -vE '/[^/]*half[^/]*$|_(nan|nan_limit|negative_zero|sign_at_poles)$' >"$scratch/all"
while read -r name; do echo "$RANDOM $name"; done <"$scratch/all" >"$scratch/shuffled"
sort -n "$scratch/shuffled" | awk -v count="$count" 'NR <= count + count * 2 / 3 + 2 { print $2 }' >"$scratch/drawn"
run "$scratch/drawn" --write-baseline "$scratch/baseline.txt"
names_with '"cause": ?"wrong value' | grep -Fxf - "$scratch/drawn" | awk -v count="$count" 'NR <= count' >"$scratch/mutants"

run "$scratch/mutants" --baseline "$scratch/baseline.txt" --seed $((RANDOM + 2))
((code == 0)) || { cat "$scratch/log" && echo "the gate failed without a fault" && exit 1; }

turn=0
{
  prelude
  while read -r name; do
    kind=${kinds[turn++ % ${#kinds[@]}]}
    # A literal call has no variable to look at.
    [[ $name == literal/* && $kind =~ ordinary|special ]] && kind=lane
    echo "$name $kind" >>"$scratch/kinds"
    fault_for "$name" "$kind"
  done <"$scratch/mutants"
} >"$scratch/faults"
run_with_faults "$scratch/mutants" --baseline "$scratch/baseline.txt"

# A fault in a value counts only if it was seen as one: a build that it broke would prove nothing.
names_with '"known": ?true|"status": ?"(pass|skip)"' >"$scratch/excused"
names_with '"cause": ?"wrong value' >"$scratch/wrong"
total=0 caught=0
while read -r name kind; do
  ((++total))
  if grep -Fxq "$name" "$scratch/excused" || { [[ ! $kind =~ build|crash ]] && ! grep -Fxq "$name" "$scratch/wrong"; }; then
    echo "missed: $(grep -F "/* $name */" "$scratch/faults")"
  else
    ((++caught))
  fi
done <"$scratch/kinds"
echo "caught $caught of $total second faults"
((code == 1 && 100 * caught >= 95 * total))
