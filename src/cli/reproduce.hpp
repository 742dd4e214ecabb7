#pragma once

#include <span>

#include "cli/options.hpp"

namespace cruller {

/// Writes a folder under `--repro` for each built-in or pair that fails the run (with `-v`, for each
/// case), and notes it in the result. A C program is kept only if running it shows the same kind of fault.
void write_reproducers(Run& run, std::span<const Case> catalog, const Options& options);

}  // namespace cruller
