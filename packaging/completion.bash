# shellcheck shell=bash
# Completion for utest_run and benchmark_run. It asks the runner for its options and its cases.
# For a runner of your own: complete -o default -F _cruller my_tests

_cruller() {
  local runner=${1/#\~/$HOME} word=$2 previous=$3 options
  options=$("$runner" --help 2>/dev/null | grep -E '^ +-') || return
  COMPREPLY=()
  if [[ $word == -* ]]; then
    mapfile -t COMPREPLY < <(grep -oE -- '^ +(-[[:alnum:]], ?)?--[[:alnum:]-]+' <<<"$options" |
      grep -oE -- '--.*' | _cruller_starting "$word")
  elif [[ $previous =~ ^--?[[:alnum:]-]+$ ]] &&
    grep -E -- "^ +([^ ]*, ?)?$previous(,[^ ]*)? [A-Z]" <<<"$options" | grep -qv ' FILTER'; then
    return # The option takes a value, and the shell offers files.
  else
    # One level of the names at a time, as with folders.
    mapfile -t COMPREPLY < <("$runner" --list 2>/dev/null | _cruller_starting "$word" |
      sed -E "s|^(.{${#word}}[^/]*/).*|\\1|" | sort -u)
    if [[ ${COMPREPLY[0]-} == */ ]]; then compopt -o nospace 2>/dev/null || true; fi
  fi
}

_cruller_starting() { PREFIX=$1 awk 'substr($0, 1, length(ENVIRON["PREFIX"])) == ENVIRON["PREFIX"]'; }

complete -o default -F _cruller utest_run benchmark_run
