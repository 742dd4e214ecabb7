#pragma once

#include <string>

#include "model/run.hpp"

namespace cruller {

/// A test suite for each group. A known failure is a skip; whatever else fails the run is there as a
/// failure or an error, so that a CI server agrees with the exit code.
std::string junit_report(const Run& run);

}  // namespace cruller
