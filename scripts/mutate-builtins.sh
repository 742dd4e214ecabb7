#!/usr/bin/env bash
# Plants COUNT faults of each kind in a driver's built-ins through the fault layer, and counts those that the
# default depth catches. Each is in one overload and one lane.
#   corner   shows only when every argument has one corner value. All must be caught.
#   literal  shows only with one literal as one operand, on some of the other's values. All must be caught.
#   window   shows only in 1/64 or 1/1024 of one binade of one argument. 98 in 100 must be caught.
#   [KINDS='literal window'] scripts/mutate-builtins.sh [COUNT [SEED [BUILD_FOLDER]]]   (needs `cmake --preset tests`)
set -euo pipefail
# shellcheck source=scripts/mutation.sh
source "$(dirname "$0")/mutation.sh" "$@"

# A fault at an input whose result the specification leaves open is no fault, so these are defined at every corner.
conversions='convert_([a-z0-9]+_sat|float|double)'
integers='(abs|add_sat|sub_sat|r?hadd|max|min|clz|popcount|rotate|mul_hi|mad_sat|upsample)[a-z_]*/u?(char|short|int|long)'
operators='(bitwise|shift_(left|right)/|logical|equal|not_equal|less|greater|conditional|(add|subtract|multiply|divide)/(float|double))'
relations='(is|signbit|select|bitselect|degrees|radians|sign)'
approximated='(a?(sin|cos|tan)2?h?|cbrt|erfc?|exp[0-9m]*|hypot|log[0-9p]*|pow[nr]?|rootn|r?sqrt|tgamma)/'
exact='(ceil|copysign|fabs|fdim|floor|fma|fmax|fmin|i?logb|ldexp|m..mag|nextafter|rint|round|trunc)/'
# The forms with a scalar beside vectors get no dense inputs.
reals='(float|double)(_(float|double|int))*$|(float|double)[0-9]+(_(float|double|int)[0-9]+)*$'
declare -A pools=(
  [corner]="^convert/$conversions ^integer/$integers ^operator/$operators ^(relational|common)/$relations ^math/($approximated|$exact)"
  [literal]="^literal/(divide|modulo)/u?(char|short|int|long).*_2nd$ $(printf '^literal/%s.*_(1st|2nd|3rd)$ ' \
    "$integers" "$operators" "$relations" "($approximated|$exact)")"
  [window]="^convert/${conversions}[^/]*/($reals) ^math/$exact($reals) $(printf "^math/$approximated(%s) " "$reals" "$reals" "$reals")"
)
declare -A least_percent=([corner]=100 [literal]=100 [window]=98)

# Sets `picked` to one of its arguments.
pick() { local words=("$@") && picked=${words[RANDOM % $#]}; }

# Each of these three appends to `condition` for the case `name`, whose arguments have `types` and `elements`.
corner() {
  for index in "${!types[@]}"; do add_corner "${elements[index]}" "${types[index]}"; done
}

literal() {
  local position=$((${name: -3:1} - 1)) values='1 2 3 7' more='4 5 8 10 16 32' other
  other=$((position == 0 ? 1 : 0))
  [[ ${types[position]} == u* ]] || { values+=' -1' && more+=' -2'; }
  [[ ${types[position]} =~ float|double ]] && values='-0 1 -1 2 3 0.5 -0.5 inf nan' more='-2 4 7 10 0.25 -inf'
  # The other vectors get fewer literals.
  [[ ${name##*/} =~ (char|short|long|double)4 || $name =~ ^literal/${approximated}float4 ]] || values+=" $more"
  [[ $name =~ (divide|modulo)/u?(char|short|int|long) ]] && corners_defined=0 || values+=' 0'
  # shellcheck disable=SC2086
  pick $values
  marker="/* $picked */ $marker"
  if ((corners_defined && ${#types[@]} == 2 && RANDOM % 2)); then
    add_corner "${elements[other]}" "${types[other]}"
  else
    local type=${types[other]%%[0-9]*}
    condition="as_${unsigned[${type#u}]}(${elements[other]}) % 7 == $((RANDOM % 7)) && "
  fi
}

window() {
  local index=$((RANDOM % ${#types[@]})) fraction=23 bias=127 reach=16 parts=64 sign=$((RANDOM % 2)) exponent
  [[ ${types[index]} == int* ]] && index=0
  local type=${types[index]%%[0-9]*}
  [[ $type == double ]] && fraction=52 bias=1023
  [[ $name =~ /$approximated ]] && reach=32
  ((${#types[@]} > 1)) || reach=$((bias == 127 ? 126 : 64))
  exponent=$((RANDOM % (2 * reach) - reach))
  if [[ $name =~ /$approximated ]] && ((RANDOM % 2)); then
    # Here each of these functions has a result to compute.
    parts=1024 sign=0 exponent=$((-1 - RANDOM % 3))
    [[ $name == */acosh/* ]] && exponent=$((RANDOM % 8))
  fi
  local width=$(((1 << fraction) / parts)) start
  start=$((sign * (2 * bias + 2) + bias + exponent << fraction | ((1 << fraction) - width) / 32768 * RANDOM))
  printf -v condition 'as_%s(%s) - 0x%xUL < 0x%xUL && ' "${unsigned[$type]}" "${elements[index]}" "$start" "$width"
}

# Prints a line of the fault layer's language for a case.
fault_for() {
  local kind=$1 name=$2 condition='' marker="/* $2 */" names=(a b c) types=() elements=() corners_defined=1 type lane
  choose_lane "$name"
  for type in $(tr _ ' ' <<<"${name##*/}"); do
    [[ $type == [0-9]* ]] && continue
    elements+=("${names[${#types[@]}]}")
    types+=("$type")
    [[ $type =~ [0-9]$ ]] && elements[-1]+=$lane
  done
  "$kind"
  # One ulp where the result is exact, and 64 where it may have a bound.
  local bit=1
  [[ $name =~ /($approximated|divide/(float|double)|degrees|radians) ]] && bit=64
  echo "replace \"$marker\" \"if (${condition}1) r$lane = spoiled(r$lane, $bit); /* $name */\""
}

# Says whether enough faults of a kind are caught, and no other case is blamed.
try_kind() {
  local kind=$1 patterns pool names turn name missed blamed caught total
  read -ra patterns <<<"${pools[$kind]}"
  for pool in "${patterns[@]}"; do
    mapfile -t names < <(grep -E "$pool" "$scratch/all")
    for ((turn = 0; turn < count / 3 + 1; ++turn)); do echo "$turn ${names[RANDOM % ${#names[@]}]}"; done
  done >"$scratch/turns"
  sort -sn "$scratch/turns" | awk -v most=$((count + count / 4 + 2)) '!seen[$2]++ && n++ < most { print $2 }' >"$scratch/drawn"

  # Only a case that passes on this driver can show that it catches a fault.
  run "$scratch/drawn"
  names_with '"status": ?"pass"' >"$scratch/sound"
  grep -Fxf "$scratch/sound" "$scratch/drawn" | awk -v count="$count" 'NR <= count' | sort >"$scratch/mutants"
  {
    prelude
    while read -r name; do fault_for "$kind" "$name"; done <"$scratch/mutants"
  } >"$scratch/faults"

  run_with_faults "$scratch/sound"
  # A build that the fault broke would fail too, and prove nothing.
  names_with '"wrong": ?[1-9]' >"$scratch/caught"
  missed=$(comm -23 "$scratch/mutants" "$scratch/caught")
  blamed=$(names_with '"status": ?"fail"' | comm -23 - "$scratch/mutants")
  for name in $missed; do echo "missed: $(grep -F "/* $name */" "$scratch/faults")"; done
  for name in $blamed; do echo "failed without a fault: $name"; done
  caught=$(comm -12 "$scratch/mutants" "$scratch/caught" | wc -l) total=$(wc -l <"$scratch/mutants")
  echo "caught $caught of $total $kind faults"
  [[ -z $blamed ]] && ((total > 0 && 100 * caught >= least_percent[$kind] * total))
}

"$runner" --list | grep -vE 'half|_nan|_as_' >"$scratch/all"
status=0
for kind in ${KINDS:-corner literal window}; do try_kind "$kind" || status=1; done
exit $status
