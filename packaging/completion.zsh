#compdef utest_run benchmark_run
# Asks the runner for its options and its cases.

local runner=${~words[1]}
local -a names
if [[ $PREFIX == -* ]]; then
  _gnu_generic
elif (($words[(I)--(merge|diff|table)])) ||
  [[ $words[CURRENT-1] == --* && $(_call_program options ${(q)runner} --help) == *$words[CURRENT-1]\ (FILE|PATH|DIR)* ]]; then
  _files
else
  names=(${(f)"$(_call_program cases ${(q)runner} --list)"})
  _multi_parts / names || _files
fi
