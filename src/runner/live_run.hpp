#pragma once

#include <exception>
#include <vector>

#include "runner/options.hpp"

namespace cruller {

struct LiveRun {
  Run run;
  std::vector<Case> catalog;
  std::exception_ptr error;  ///< What cut the run short, if it was no signal.
};

/// Runs the selected cases, or with `--resume` those that are left. That option also completes `options`
/// from the stored run. Throws a SetupError if the run cannot start.
LiveRun run_live(Options& options);

}  // namespace cruller
