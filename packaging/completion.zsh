#compdef utest_run benchmark_run
# Asks the runner for its options and its cases.

if [[ $PREFIX == -* ]]; then
  _gnu_generic
else
  local -a names
  names=(${(f)"$(_call_program cases $words[1] --list 2>/dev/null)"})
  _multi_parts / names || _files
fi
