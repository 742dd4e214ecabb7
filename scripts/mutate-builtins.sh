#!/usr/bin/env bash
# Plants faults in a driver's built-ins through the fault layer, and checks that the default depth catches all.
# Each fault is in one overload and one lane, and shows only when every argument has one corner value.
#   scripts/mutate-builtins.sh [COUNT [SEED [BUILD_FOLDER]]]     (needs `cmake --preset tests`)
set -euo pipefail
count=${1:-200}
RANDOM=${2:-1}
build=$(realpath "${3:-$(dirname "$0")/../build}")
runner=$build/utests/utest_run
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# A fault at an input whose result the specification leaves open is no fault, so these are defined at every corner.
pools=(
  '^convert/convert_([a-z0-9]+_sat|float|double)'
  '^integer/(abs|add_sat|sub_sat|r?hadd|max|min|clz|popcount|rotate|mul_hi|mad_sat|upsample)'
  '^operator/(bitwise|shift_(left|right)/|logical|equal|not_equal|less|greater|conditional|(add|subtract|multiply|divide)/(float|double))'
  '^(relational/(is|signbit|select|bitselect)|common/(degrees|radians|sign))'
  '^math/(a?(sin|cos|tan)2?h?|cbrt|ceil|copysign|erfc?|exp[0-9m]*|fabs|fdim|floor|fma|fmax|fmin|hypot|i?logb|ldexp|log[0-9p]*|m..mag|nextafter|pow[nr]?|rint|rootn|round|r?sqrt|tgamma|trunc)/'
)
declare -A unsigned=([char]=uchar [short]=ushort [int]=uint [long]=ulong [float]=uint [double]=ulong)
declare -A corners=(
  [char]='0 1 0x7f 0x80 0xff'
  [short]='0 1 0x7fff 0x8000 0xffff'
  [int]='0 1 0x7fffffff 0x80000000 0xffffffff'
  [long]='0 1 0x7fffffffffffffff 0x8000000000000000 0xffffffffffffffff'
  [float]='0 0x80000000 1 0x00800000 0x3f800000 0xbf800000 0x7f7fffff 0x7f800000 0xff800000 0x7fc00000'
  [double]='0 0x8000000000000000 1 0x0010000000000000 0x3ff0000000000000 0x7fefffffffffffff 0xfff0000000000000 0x7ff8000000000000'
)

# Prints a line of the fault layer's language for a case.
fault_for() {
  local name=$1 width=1 condition='' names=(a b c) index=0 argument values element type
  for argument in $(tr _ ' ' <<<"${name##*/}"); do
    [[ $argument =~ ([0-9]+)$ ]] && width=${BASH_REMATCH[1]}
  done
  local lane=''
  ((width == 1)) || printf -v lane '.s%x' $((RANDOM % width))
  for argument in $(tr _ ' ' <<<"${name##*/}"); do
    element=${names[index++]}
    [[ $argument =~ [0-9]$ ]] && element+=$lane
    type=${argument%%[0-9]*}
    type=${type#u}
    read -ra values <<<"${corners[$type]}"
    condition+="as_${unsigned[$type]}($element) == ${values[RANDOM % ${#values[@]}]}UL && "
  done
  # One ulp where the result is exact, and 64 where it may have a bound.
  local bit=1
  [[ $name =~ ^math/|divide|degrees|radians ]] && bit=64
  echo "replace \"/* $name */\" \"if (${condition}1) r$lane = spoiled(r$lane, $bit);\""
}

# The names of the cases with a status, from a run of all those in a file.
run() {
  local cases
  mapfile -t cases <"$2"
  "$runner" --json "$scratch/run.json" "${cases[@]}" >"$scratch/log" || (($? == 1)) || { cat "$scratch/log" >&2 && exit 2; }
  grep -E "\"status\": ?\"$1\"" "$scratch/run.json" | sed -E 's/.*"name": ?"([^"]*)".*/\1/' | sort
}

"$runner" --list | grep -vE 'half|_nan' >"$scratch/all"
for pool in "${pools[@]}"; do
  mapfile -t names < <(grep -E "$pool" "$scratch/all")
  for ((turn = 0; turn < count / 4 + 1; ++turn)); do echo "$turn ${names[RANDOM % ${#names[@]}]}"; done
done | sort -sn | awk '!seen[$2]++ { print $2 }' >"$scratch/drawn"

# Only a case that passes on this driver can show that it catches a fault.
run pass "$scratch/drawn" >"$scratch/sound"
grep -Fxf "$scratch/sound" "$scratch/drawn" | awk -v count="$count" 'NR <= count' | sort >"$scratch/mutants"
{
  echo "prepend \"$(grep -v '^//' "$(dirname "$0")/../tests/rows/kernels/spoiled.cl" | tr '\n' ' ')\" source=sweep0"
  while read -r name; do fault_for "$name"; done <"$scratch/mutants"
} >"$scratch/faults"

OPENCL_LAYERS=$build/tests/libcruller_faults.so CRULLER_FAULTS=@$scratch/faults run fail "$scratch/drawn" >"$scratch/failed"
# A build that the fault broke would fail too, and prove nothing.
grep -E '"wrong": ?[1-9]' "$scratch/run.json" | sed -E 's/.*"name": ?"([^"]*)".*/\1/' | sort >"$scratch/caught"
missed=$(comm -23 "$scratch/mutants" "$scratch/caught")
blamed=$(comm -12 "$scratch/sound" "$scratch/failed" | comm -23 - "$scratch/mutants")
for name in $missed; do echo "missed: $(grep -F "/* $name */" "$scratch/faults")"; done
for name in $blamed; do echo "failed without a fault: $name"; done
echo "caught $(comm -12 "$scratch/mutants" "$scratch/caught" | wc -l) of $(wc -l <"$scratch/mutants") faults"
[[ -s $scratch/mutants && -z $missed$blamed ]]
