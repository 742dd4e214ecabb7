// `--compare`.
#pragma once

#include <optional>

#include "cli/live_run.hpp"

namespace cruller {

/// The run to compare with, if any. Call it before the new run, which may write to the same file.
/// Throws a SetupError if none of the selected benchmarks has a figure in it.
std::optional<Run> load_earlier_run(const Options& options);

/// Adds the comparisons to a whole run, rerunning in fresh workers what seems to have changed.
void compare_with(const Run& earlier, LiveRun& live, const Options& options);

}  // namespace cruller
