# shellcheck shell=bash disable=SC2034
# What the two mutation scripts share. They source it with their arguments: COUNT, SEED and BUILD_FOLDER.
count=${1:-200}
RANDOM=${2:-1}
build=$(realpath "${3:-$(dirname "$0")/../build}")
runner=$build/utests/utest_run
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

declare -A unsigned=([char]=uchar [short]=ushort [int]=uint [long]=ulong [float]=uint [double]=ulong)
declare -A corners=(
  [char]='0 1 0x7f 0x80 0xff'
  [short]='0 1 0x7fff 0x8000 0xffff'
  [int]='0 1 0x7fffffff 0x80000000 0xffffffff'
  [long]='0 1 0x7fffffffffffffff 0x8000000000000000 0xffffffffffffffff'
  [float]='0 0x80000000 1 0x00800000 0x3f800000 0xbf800000 0x7f7fffff 0x7f800000 0xff800000 0x7fc00000'
  [double]='0 0x8000000000000000 1 0x0010000000000000 0x3ff0000000000000 0x7fefffffffffffff 0xfff0000000000000 0x7ff8000000000000'
)

# Sets `lane` to the suffix of a random lane of a case's widest argument, or to nothing for scalars.
choose_lane() {
  local width=1 argument
  for argument in $(tr _ ' ' <<<"${1##*/}"); do
    [[ $argument =~ ([0-9]+)$ ]] && width=${BASH_REMATCH[1]}
  done
  lane=''
  ((width == 1)) || printf -v lane '.s%x' $((RANDOM % width))
}

# Appends to `condition` that an element of a type, such as uint4, has a random corner value.
add_corner() {
  local type=${2%%[0-9]*} values
  type=${type#u}
  read -ra values <<<"${corners[$type]}"
  condition+="as_${unsigned[$type]}($1) == ${values[RANDOM % ${#values[@]}]}UL && "
}

# Prints the fault that defines `spoiled` for the others.
prelude() {
  echo "prepend \"$(grep -v '^//' "$(dirname "$0")/../tests/rows/kernels/spoiled.cl" | tr '\n' ' ')\" source=sweep0"
}

# Runs the cases in a file, with any further options, and sets `code` to the exit code.
run() {
  local cases
  mapfile -t cases <"$1"
  code=0
  "$runner" --json "$scratch/run.json" "${@:2}" "${cases[@]}" >"$scratch/log" || code=$?
  ((code <= 1)) || { cat "$scratch/log" >&2 && exit 2; }
}

run_with_faults() { OPENCL_LAYERS=$build/tests/libcruller_faults.so CRULLER_FAULTS=@$scratch/faults run "$@"; }

# The names of the last run's results that match a pattern.
names_with() { sed -nE "\\%$1%s/.*\"name\": ?\"([^\"]*)\".*/\\1/p" "$scratch/run.json" | sort; }
