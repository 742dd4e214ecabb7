// A kernel that does nothing but take time, and what it shows of a driver's clock and waits.
#pragma once

#include <optional>

#include "opencl/context.hpp"
#include "timing/fence.hpp"

namespace cruller::timing {

/// Completes once all that is now in the context's queue has ended.
Event enqueue_marker(const Context& context);
cl_int execution_status(const Event& event);

struct TimeStamp {
  const Event& event;
  cl_profiling_info moment = CL_PROFILING_COMMAND_END;
};

/// By the device's clock. Nothing if the driver keeps no times, or they run backwards.
std::optional<double> seconds_between(TimeStamp first, TimeStamp second);

class BusyKernel {
 public:
  /// Throws if the kernel does not build.
  BusyKernel(Context& context, const Fence& fence);

  /// One step takes a few processor cycles.
  Event enqueue(double steps) const;

  /// The steps in a second, or nothing unless the device's clock agrees with the host's on it. The context's
  /// queue must have profiling.
  std::optional<double> rate_by_device_clock() const;
  /// Whether `clFinish` is seen to return while the kernel is still running.
  bool outlasts_finish() const;

 private:
  /// Enough for a launch of a few milliseconds.
  double steps_for_probe() const;

  const Context& context_;
  const Fence& fence_;
  Memory output_;
  Kernel kernel_;
};

}  // namespace cruller::timing
