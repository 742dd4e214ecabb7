#include "timing/meter.hpp"

#include <algorithm>
#include <utility>

#include "timing/host.hpp"
#include "timing/sampling.hpp"
#include "timing/units.hpp"

namespace cruller::timing {
namespace {

// Long enough that waiting for the queue, some 30 microseconds, is lost in it.
constexpr double batch_seconds = 5e-3;
// A fault in one run of ten, which would raise the figure by as much, escapes this many once in 850 times.
constexpr std::size_t longest_audit = 64;

std::optional<double> arithmetic_beside(const Device& device) {
  if ((device.type & CL_DEVICE_TYPE_CPU) == 0) return std::nullopt;
  return host_arithmetic_rate(device.compute_units);
}

}  // namespace

Measurement Meter::measure(const Workload& workload) const {
  if (!workload.run) throw Failure("the workload has no `run`");
  figure_of(workload.work, 1);  // Refuses a unit before any time is spent.
  const Fence fence(context);
  fence.wait();
  BatchClock batch_clock(context, fence, workload, clock, queue_replaced);
  const BatchTimer timer{.time =
                             [&](std::size_t runs) {
                               alive();
                               return batch_clock.time(runs);
                             },
                         .largest_batch = [&] { return batch_clock.largest_batch(); }};
  std::string launch = tune(workload.variants, timer);

  // The host cannot watch its own memory from within a queued batch, so there each run is a batch.
  const bool batched = workload.host_output.empty();
  if (workload.variants.size() < 2) timer.time(1);  // Builds and pages in; a search has done that already.
  const Batch calibrated = calibrate_twice(timer, batched ? batch_seconds : 0);
  const std::size_t runs = calibrated.runs;
  const std::size_t turns = batches_in_sample(calibrated, budget);

  const std::optional<double> arithmetic_before = arithmetic_beside(context.device());
  OutputWatch output(context, fence, workload);
  const LaunchCounter* launches = counter();
  if (launches != nullptr) launches->reset();
  const std::uint64_t runs_before = batch_clock.runs_done();
  Measurement measurement = sample(
      [&] {
        Batch all{turns * runs};
        for (std::size_t turn = 0; turn < turns; ++turn)
          output.watch([&] { all.seconds += timer.time(runs); });
        return figure_of(workload.work, all.seconds_each());
      },
      workload.work.unit, budget);

  // Cores that were slow at only one end of the sampling excuse nothing.
  measurement.host_arithmetic = std::max(arithmetic_before, arithmetic_beside(context.device()));

  if (launches != nullptr) launches->expect(batch_clock.runs_done() - runs_before);
  if (workload.verify) workload.verify();
  // One whole run in a batch overwrites every spot, so the runs of a batch must also be watched one by one.
  if (runs > 1) output.audit(workload.run, std::min(4 * runs, longest_audit));

  measurement.counts = workload.work.counts;
  measurement.size = workload.size;
  measurement.launch = std::move(launch);
  measurement.batch = turns * runs;
  measurement.verified = static_cast<bool>(workload.verify);
  measurement.drift = workload.drift;
  measurement.clock = batch_clock.on_device() ? "device" : "host";
  // The figure of a rate is inversely proportional to the time.
  if (batch_clock.on_device()) measurement.event_seconds = figure_of(workload.work, 1) / measurement.value;
  return measurement;
}

}  // namespace cruller::timing
