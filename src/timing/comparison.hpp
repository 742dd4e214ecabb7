// Tells a real change from the drift between processes. Nothing here touches a device.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/run.hpp"

namespace cruller::timing {

/// Runs the named benchmarks in a fresh process, and gives their results in order.
using Rerun = std::function<std::vector<Result>(const std::vector<std::string>& names)>;

/// Gives each figure in `results` its comparison with the earlier run. A figure that seems to have changed is
/// rerun until the change is confirmed or in doubt; if a rerun fails, that failure replaces it. A
/// benchmark that had a figure and is now skipped becomes a failure.
void compare(const Run& earlier, std::vector<Result>& results, const Rerun& rerun);

/// Sets the figures of the later runs against those of the first, in place of any comparisons that they had.
/// None can be repeated, so only a larger change is clear.
void compare_stored(std::vector<Run>& runs);

}  // namespace cruller::timing
