#!/usr/bin/env bash
# Checks each #include under src/ against the table of layers in docs/architecture.md, that only src/platform
# includes system headers, and that the shipped tests and benchmarks include nothing from src/.
#   scripts/check-layers.sh [ROOT]
set -euo pipefail
cd "${1:-$(dirname "$0")/..}"

grep -rE '^#include ' --include='*.[ch]pp' src include utests benchmark examples | awk '
  function layer_of(path, parts) {
    split(path, parts, "/")
    return parts[1] == "suites" ? "suites/" parts[2] : parts[1]
  }
  function refuse(why) { print file ": " why; failed = 1 }

  # A row of the table is: | `layer` | job | `layers` that it may use |
  FILENAME != "-" {
    if (/^## /) in_table = $0 == "## Layers"
    if (in_table && split($0, cells, "|") == 5 && gsub(/[` ]/, "", cells[2])) uses[cells[2]] = cells[4]
    next
  }
  {
    file = substr($1, 1, index($1, ":") - 1)
    header = substr($2, 2, length($2) - 2)
    used = layer_of(header)
    is_private = $2 ~ /^"/ && header ~ /\// && used in uses
    if (file !~ /^src\//) {
      if (is_private) refuse("includes " header ", which is private to the library")
      next
    }
    layer = layer_of(substr(file, 5))
    if (!(layer in uses)) refuse("the table has no layer " layer)
    else if (is_private && used != layer && used != "base" && used != "platform" && !index(uses[layer], "`" used "`"))
      refuse(layer " may not use " used)
    else if (is_private && layer == "base" && used != layer) refuse("base may use nothing")
    else if (layer != "platform" && header ~ /^(sys\/.*|unistd|fcntl|sched|poll|spawn|dlfcn|signal)\.h$/)
      refuse("includes " header "; system calls belong in src/platform")
  }
  END { exit failed }
' docs/architecture.md -
