#include "timing/meter.hpp"

#include <algorithm>
#include <utility>

#include "base/stopwatch.hpp"
#include "timing/sampling.hpp"

namespace cruller::timing {
namespace {

// Long enough that waiting for the queue, some 20 microseconds, is lost in it.
constexpr double batch_seconds = 5e-3;
constexpr std::size_t longest_audit = 256;

Event enqueue_marker(cl_command_queue queue) {
  cl_event event = nullptr;
  CRULLER_CL(clEnqueueMarkerWithWaitList, queue, 0, nullptr, &event);
  return Event(event);
}

/// Nothing if the driver keeps no time for it.
std::optional<cl_ulong> end_of(const Event& event) {
  cl_ulong time = 0;
  const cl_int status =
      clGetEventProfilingInfo(event.get(), CL_PROFILING_COMMAND_END, sizeof time, &time, nullptr);
  return status == CL_SUCCESS ? std::optional(time) : std::nullopt;
}

/// Gives the context a queue with profiling, for as long as it lives.
class ProfilingScope {
 public:
  explicit ProfilingScope(const Meter& meter)
      : meter_(meter), other_(meter.context.create_queue(CL_QUEUE_PROFILING_ENABLE)) {
    swap();
  }
  ~ProfilingScope() {
    clFinish(meter_.context.queue());
    swap();
  }

 private:
  void swap() {
    other_ = meter_.context.replace_queue(std::move(other_));
    meter_.queue_replaced();
  }

  const Meter& meter_;
  Queue other_;
};

/// The seconds of one run by the device's clock, if the host's clock bears them out.
std::optional<double> time_by_events(const Meter& meter, const Workload& workload, std::size_t runs) {
  const ProfilingScope scope(meter);
  const Stopwatch total;
  // A new queue is slow at first, and the host may be late to wake: try again while that is cheap.
  do {
    const Stopwatch watch;
    const Event before = enqueue_marker(meter.context.queue());
    for (std::size_t i = 0; i < runs; ++i) workload.run();
    const Event after = enqueue_marker(meter.context.queue());
    meter.context.finish();
    const double host_seconds = watch.seconds();
    const std::optional<cl_ulong> start = end_of(before);
    const std::optional<cl_ulong> end = end_of(after);
    if (!start || !end) break;
    const double seconds = static_cast<double>(*end - *start) * 1e-9;
    if (clocks_agree(seconds, host_seconds)) return seconds / static_cast<double>(runs);
  } while (total.seconds() < 4 * batch_seconds);
  return std::nullopt;
}

}  // namespace

Measurement Meter::measure(const Workload& workload) const {
  if (!workload.run) throw Failure("the workload has no `run`");
  const BatchTimer time = [&](std::size_t runs) {
    alive();
    const Stopwatch watch;
    for (std::size_t i = 0; i < runs; ++i) workload.run();
    context.finish();
    return watch.seconds();
  };
  context.finish();
  std::string launch = tune(workload.variants, time);

  // The host cannot watch its own memory from within a queued batch, so there each run is a batch.
  const bool batched = workload.host_output.empty();
  if (workload.variants.size() < 2) time(1);  // Builds and pages in; a search has done that already.
  const Batch trial = calibrate_twice(time, batched ? batch_seconds : 0);
  const std::size_t runs = trial.runs;
  const std::size_t turns = batches_in_sample(trial, budget);
  OutputWitness witness(context.queue(), workload);
  std::optional<double> event_seconds;
  witness.prepare([&] { event_seconds = time_by_events(*this, workload, runs); });

  const LaunchCounter* launches = counter();
  if (launches != nullptr) launches->reset();
  Measurement measurement = sample(
      [&] {
        Batch all{turns * runs};
        for (std::size_t turn = 0; turn < turns; ++turn) witness.watch([&] { all.seconds += time(runs); });
        return figure_of(workload.work, all.seconds_each());
      },
      workload.work.unit, budget);

  if (launches != nullptr) launches->expect(measurement.samples * turns * runs);
  if (workload.verify) workload.verify();
  if (launches == nullptr && runs > 1) witness.audit(workload.run, std::min(4 * runs, longest_audit));

  measurement.counts = workload.work.counts;
  measurement.size = workload.size;
  measurement.launch = std::move(launch);
  measurement.batch = turns * runs;
  measurement.verified = static_cast<bool>(workload.verify);
  measurement.drift = workload.drift;
  measurement.event_seconds = event_seconds;
  return measurement;
}

}  // namespace cruller::timing
