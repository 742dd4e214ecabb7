// Reads the unit of a workload, so that the figure is right under it.
#pragma once

#include <optional>
#include <string_view>

#include "cruller/workload.hpp"

namespace cruller::timing {

/// The seconds in a unit of time; nothing for any other unit.
std::optional<double> seconds_in(std::string_view unit);

/// How many a second one of a unit of rate stands for: 1e12 for "TFLOP/s". Throws a Failure for a unit that
/// is no rate, or whose first letter may or may not be a prefix.
double rate_of(std::string_view unit);

/// The figure of a run that took `seconds`. Throws like `rate_of`.
double figure_of(const Work& work, double seconds);

}  // namespace cruller::timing
