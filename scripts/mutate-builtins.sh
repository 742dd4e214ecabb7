#!/usr/bin/env bash
# Plants faults in a driver's built-ins through the fault layer, and checks that the default depth catches all.
# Each fault is in one overload and one lane, and shows only when every argument has one corner value.
#   scripts/mutate-builtins.sh [COUNT [SEED [BUILD_FOLDER]]]     (needs `cmake --preset tests`)
set -euo pipefail
# shellcheck source=scripts/mutation.sh
source "$(dirname "$0")/mutation.sh" "$@"

# A fault at an input whose result the specification leaves open is no fault, so these are defined at every corner.
pools=(
  '^convert/convert_([a-z0-9]+_sat|float|double)'
  '^integer/(abs|add_sat|sub_sat|r?hadd|max|min|clz|popcount|rotate|mul_hi|mad_sat|upsample)'
  '^operator/(bitwise|shift_(left|right)/|logical|equal|not_equal|less|greater|conditional|(add|subtract|multiply|divide)/(float|double))'
  '^(relational/(is|signbit|select|bitselect)|common/(degrees|radians|sign))'
  '^math/(a?(sin|cos|tan)2?h?|cbrt|ceil|copysign|erfc?|exp[0-9m]*|fabs|fdim|floor|fma|fmax|fmin|hypot|i?logb|ldexp|log[0-9p]*|m..mag|nextafter|pow[nr]?|rint|rootn|round|r?sqrt|tgamma|trunc)/'
)
# Prints a line of the fault layer's language for a case.
fault_for() {
  local name=$1 condition='' names=(a b c) index=0 argument element lane
  choose_lane "$name"
  for argument in $(tr _ ' ' <<<"${name##*/}"); do
    element=${names[index++]}
    [[ $argument =~ [0-9]$ ]] && element+=$lane
    add_corner "$element" "$argument"
  done
  # One ulp where the result is exact, and 64 where it may have a bound.
  local bit=1
  [[ $name =~ ^math/|divide|degrees|radians ]] && bit=64
  echo "replace \"/* $name */\" \"if (${condition}1) r$lane = spoiled(r$lane, $bit);\""
}

"$runner" --list | grep -vE 'half|_nan' >"$scratch/all"
for pool in "${pools[@]}"; do
  mapfile -t names < <(grep -E "$pool" "$scratch/all")
  for ((turn = 0; turn < count / 4 + 1; ++turn)); do echo "$turn ${names[RANDOM % ${#names[@]}]}"; done
done | sort -sn | awk '!seen[$2]++ { print $2 }' >"$scratch/drawn"

# Only a case that passes on this driver can show that it catches a fault.
run "$scratch/drawn"
names_with '"status": ?"pass"' >"$scratch/sound"
grep -Fxf "$scratch/sound" "$scratch/drawn" | awk -v count="$count" 'NR <= count' | sort >"$scratch/mutants"
{
  prelude
  while read -r name; do fault_for "$name"; done <"$scratch/mutants"
} >"$scratch/faults"

run_with_faults "$scratch/drawn"
names_with '"status": ?"fail"' >"$scratch/failed"
# A build that the fault broke would fail too, and prove nothing.
names_with '"wrong": ?[1-9]' >"$scratch/caught"
missed=$(comm -23 "$scratch/mutants" "$scratch/caught")
blamed=$(comm -12 "$scratch/sound" "$scratch/failed" | comm -23 - "$scratch/mutants")
for name in $missed; do echo "missed: $(grep -F "/* $name */" "$scratch/faults")"; done
for name in $blamed; do echo "failed without a fault: $name"; done
echo "caught $(comm -12 "$scratch/mutants" "$scratch/caught" | wc -l) of $(wc -l <"$scratch/mutants") faults"
[[ -s $scratch/mutants && -z $missed$blamed ]]
