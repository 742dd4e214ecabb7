// The measuring core: from a workload to a verified figure.
//
// A benchmark hands over a Workload, whose `run` enqueues the work once. A BatchClock times batches of runs.
// With it, `tune` picks the fastest variant and `calibrate` finds how many runs make a batch. The output is
// then poisoned, and `sample` turns one batch after another into figures until their median is certain
// enough. An OutputWatch and a LaunchCounter check that all those runs took place, and the workload's
// `verify` checks what they wrote. Only then is there a Measurement.
#pragma once

#include <functional>

#include "cruller/workload.hpp"
#include "model/measurement.hpp"
#include "opencl/context.hpp"
#include "timing/batch_clock.hpp"
#include "timing/lost_work.hpp"

namespace cruller::timing {

constexpr double default_budget = 0.5;

struct Meter {
  /// Runs go to its queue, which may be replaced meanwhile by one with profiling.
  Context& context;
  std::function<void()> queue_replaced = [] {};
  double budget = default_budget;  ///< Seconds of sampling.
  Clock clock = Clock::best;
  /// The counter that the workload's kernel adds to, or null. Asked for once the variant is chosen.
  std::function<const LaunchCounter*()> counter = [] { return nullptr; };
  std::function<void()> alive = [] {};  ///< Called between batches.

  /// Throws a Failure, and gives no figure, if the output is wrong or a run was lost or cut short.
  Measurement measure(const Workload& workload) const;
};

}  // namespace cruller::timing
