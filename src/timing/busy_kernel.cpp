#include "timing/busy_kernel.hpp"

#include <algorithm>
#include <cmath>

#include "base/stopwatch.hpp"
#include "timing/sampling.hpp"

namespace cruller::timing {
namespace {

// Long beside the cost of a launch and a wait, and short enough to fit in one time slice of a busy host.
constexpr double probe_seconds = 1e-3;
// Over 10 ms on any processor. It ends the search on a driver that cuts long loops short.
constexpr double most_probe_steps = 1 << 24;
// A second or two, so that no launch looks like a hang.
constexpr double most_steps = 1 << 29;
// A busy host is often late to wake, so a sound clock may need many tries to be seen to agree.
constexpr int clock_tries = 40;
constexpr int finish_tries = 8;
constexpr int timing_tries = 6;

std::optional<cl_ulong> nanoseconds_of(TimeStamp stamp) {
  cl_ulong time = 0;
  const cl_int status = clGetEventProfilingInfo(stamp.event.get(), stamp.moment, sizeof time, &time, nullptr);
  return status == CL_SUCCESS ? std::optional(time) : std::nullopt;
}

}  // namespace

Event enqueue_marker(const Context& context) {
  cl_event event = nullptr;
  CRULLER_CL(clEnqueueMarkerWithWaitList, context.queue(), 0, nullptr, &event);
  return Event(event);
}

cl_int execution_status(const Event& event) {
  return query<cl_int>(clGetEventInfo, event.get(), cl_event_info{CL_EVENT_COMMAND_EXECUTION_STATUS});
}

std::optional<double> seconds_between(TimeStamp first, TimeStamp second) {
  const std::optional<cl_ulong> start = nanoseconds_of(first);
  const std::optional<cl_ulong> end = nanoseconds_of(second);
  if (!start || !end || *end < *start) return std::nullopt;
  return static_cast<double>(*end - *start) * 1e-9;
}

BusyKernel::BusyKernel(Context& context, const Fence& fence)
    : context_(context),
      fence_(fence),
      output_(context.create_buffer(CL_MEM_WRITE_ONLY, sizeof(cl_uint))),
      // Not from the context's cache, where it could displace the program under test.
      kernel_(context.create_kernel(
          context.programs().build(context.kernels().source("benchmark/busy.cl")).get(), "keep_busy")) {
  enqueue(1);  // Some drivers compile at the first launch.
  fence.wait();
}

Event BusyKernel::enqueue(double steps) const {
  constexpr std::size_t one = 1;
  set_arguments(kernel_.get(), output_.get(), static_cast<cl_uint>(std::min(steps, most_steps)));
  cl_event event = nullptr;
  context_.launch(kernel_.get(), {&one, 1}, {&one, 1}, &event);
  return Event(event);
}

double BusyKernel::steps_for_probe() const {
  // The quickest of several timings, since stalls would end the search too soon.
  const auto seconds_of = [&](double steps, double short_enough) {
    double quickest = INFINITY;
    for (int tries = 0; tries < timing_tries && quickest >= short_enough; ++tries) {
      const Stopwatch watch;
      enqueue(steps);
      fence_.wait();
      quickest = std::min(quickest, watch.seconds());
    }
    return quickest;
  };
  const double wanted = probe_seconds + 2 * seconds_of(1, 0);
  double steps = 256;
  while (steps < most_probe_steps && seconds_of(steps, wanted) < wanted) steps *= 4;
  return steps;
}

std::optional<double> BusyKernel::rate_by_device_clock() const {
  const double steps = steps_for_probe();
  // The watch starts before the launch, since a host that loses its core in the call would miss part of the
  // kernel, and could then agree with a slow clock. Only the call's own cost is taken off.
  double call_seconds = INFINITY;
  for (int tries = 0; tries < timing_tries; ++tries) {
    const Stopwatch watch;
    enqueue(1);
    call_seconds = std::min(call_seconds, watch.seconds());
  }
  fence_.wait();
  for (int tries = 0; tries < clock_tries; ++tries) {
    const Stopwatch watch;
    const Event launch = enqueue(steps);
    const Event marker = enqueue_marker(context_);
    fence_.wait();
    const double host_seconds = watch.seconds() - call_seconds;
    // Up to the marker, which also shows that a marker waits for the commands before it.
    const std::optional<double> seconds = seconds_between({launch, CL_PROFILING_COMMAND_START}, {marker});
    if (!seconds) break;
    if (clocks_agree(*seconds, host_seconds)) return steps / *seconds;
  }
  return std::nullopt;
}

bool BusyKernel::outlasts_finish() const {
  const double steps = steps_for_probe();
  for (int tries = 0; tries < finish_tries; ++tries) {
    const Event launch = enqueue(steps);
    // Mesa's rusticl 22.3 waits only for the commands that have not been flushed yet.
    if (tries % 2 == 1) CRULLER_CL(clFlush, context_.queue());
    context_.finish();
    const bool running = execution_status(launch) > CL_COMPLETE;
    fence_.wait();
    if (running) return true;
  }
  return false;
}

}  // namespace cruller::timing
