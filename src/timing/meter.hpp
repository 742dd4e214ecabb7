// The measuring core: from a workload to a verified figure.
#pragma once

#include <functional>

#include "cruller/workload.hpp"
#include "model/measurement.hpp"
#include "opencl/context.hpp"
#include "timing/witness.hpp"

namespace cruller::timing {

constexpr double default_budget = 0.5;

struct Meter {
  /// Runs go to its queue, which for the warm-up is replaced by one with profiling.
  Context& context;
  std::function<void()> queue_replaced = [] {};
  double budget = default_budget;  ///< Seconds of sampling.
  /// The counter that the workload's kernel adds to, or null. Asked for once the variant is chosen.
  std::function<const LaunchCounter*()> counter = [] { return nullptr; };
  std::function<void()> alive = [] {};  ///< Called between batches.

  /// Throws a Failure, and gives no figure, if the output is wrong or a run was lost.
  Measurement measure(const Workload& workload) const;
};

}  // namespace cruller::timing
