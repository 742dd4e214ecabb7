#pragma once

#include <span>

#include "cli/options.hpp"

namespace cruller {

/// Writes a folder under `--repro` for each group of failures with one cause, and notes it in their results.
void write_reproducers(Run& run, std::span<const Case> catalog, const Options& options);

}  // namespace cruller
