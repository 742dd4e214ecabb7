// Times batches of runs. A GPU can finish a short launch sooner than the host can enqueue the next, and the
// host's clock would then measure the host. So a batch is enqueued while a lead-in kernel keeps the device
// busy, and the device's clock times it from the end of the lead-in to a marker after the last run.
#pragma once

#include <array>
#include <cmath>
#include <functional>
#include <optional>

#include "cruller/workload.hpp"
#include "timing/busy_kernel.hpp"

namespace cruller::timing {

enum class Clock {
  best,  ///< The device's, if it is sound and the host has no part in the work.
  host,  ///< For launches so long that both would agree. It saves building and probing the lead-in.
};

class BatchClock {
 public:
  /// While the device's clock is in use the context has a queue with profiling. `queue_replaced` hears of
  /// each change.
  BatchClock(Context& context, const Fence& fence, const Workload& workload, Clock clock,
             std::function<void()> queue_replaced);
  BatchClock(const BatchClock&) = delete;
  BatchClock& operator=(const BatchClock&) = delete;
  ~BatchClock();

  /// Does some runs, waits for them and gives their seconds. The first batch is timed by the host, and shows
  /// whether the device can time the others.
  double time(std::size_t runs);
  /// The most runs that a batch should have.
  std::size_t largest_batch() const;
  bool on_device() const { return lead_in_.has_value(); }
  /// A batch may be done more than once, so this can exceed what was asked for.
  std::uint64_t runs_done() const { return runs_done_; }

 private:
  struct DeviceTiming {
    double by_events = 0;
    double least = 0;  ///< That the host's clock allows.
  };

  void enqueue(std::size_t runs);
  double enqueue_seconds_each() const;
  double host_seconds(std::size_t runs);
  std::optional<DeviceTiming> time_on_device(std::size_t runs);
  void try_device_clock();
  void leave_device_clock();

  Context& context_;
  const Fence& fence_;
  const Workload& workload_;
  std::function<void()> queue_replaced_;

  /// Whether the host's part belongs in the figure: it is a time, or a run does more than enqueue device
  /// work.
  bool counts_host_;
  bool tried_device_clock_ = false;
  std::uint64_t runs_done_ = 0;
  Queue plain_queue_;  ///< While the context has the one with profiling.
  std::optional<BusyKernel> lead_in_;
  double steps_a_second_ = 0;
  /// Of one run, in the last two batches.
  std::array<double, 2> recent_enqueue_seconds_{INFINITY, INFINITY};
};

}  // namespace cruller::timing
