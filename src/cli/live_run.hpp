#pragma once

#include <exception>
#include <functional>
#include <vector>

#include "baseline/baseline.hpp"
#include "cli/options.hpp"

namespace cruller {

struct LiveRun {
  /// Takes a further step, unless an earlier one was stopped. An interrupt or an error in the step cuts
  /// the run short, and what has been gathered is still reported.
  void go_on(const std::function<void()>& step);

  Run run;
  std::vector<Case> catalog;
  Baseline baseline;
  bool stopped = false;
  std::exception_ptr error;  ///< What cut the run short, if it was no signal and no wedged device.
};

/// Runs the selected cases, or with `--resume` those that are left. That option also completes `options`
/// from the stored run. Throws a SetupError if the run cannot start.
LiveRun run_live(Options& options);

/// The same for `--search`.
LiveRun search_live(const Options& options);

}  // namespace cruller
