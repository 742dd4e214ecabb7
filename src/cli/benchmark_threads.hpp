#pragma once

#include "cli/options.hpp"

namespace cruller {

/// Asks PoCL, through the workers' environment, to keep each of its threads on a core of its own. Linux
/// otherwise leaves two on one core for the whole life of some processes, which costs them a third.
void pin_driver_threads(const Options& options);

}  // namespace cruller
