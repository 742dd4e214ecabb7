#include "timing/batch_clock.hpp"

#include <algorithm>
#include <atomic>
#include <string_view>
#include <utility>

#include "base/stopwatch.hpp"
#include "opencl/call_table.hpp"
#include "timing/sampling.hpp"
#include "timing/units.hpp"

namespace cruller::timing {
namespace {

// A driver holds only so many commands before it makes the host wait for the device.
constexpr double most_runs_ahead = 512;
// A slow host gets smaller batches, so that the lead-in stays short.
constexpr double most_enqueue_seconds = 10e-3;
// A driver may pass commands on in a thread of its own, whose time no call shows. NVIDIA's takes 8 us each.
constexpr double hidden_submit_seconds = 15e-6;
constexpr double shortest_lead_in = 200e-6;
// No processor is faster. A lead-in that the driver lost seems so, and would make the next last a second.
constexpr double most_steps_a_second = 2e9;
// A host that wakes late cannot bear the device's time out, so the batch is done again.
constexpr int batch_tries = 4;

/// Finds out whether some runs do nothing but put work for the device into one queue. A transfer, a wait or a
/// build gives the host a part in the work.
class DeviceWorkObserver : public CallObserver {
 public:
  explicit DeviceWorkObserver(cl_command_queue queue) : queue_(queue), previous_(observe_calls(this)) {}
  DeviceWorkObserver(const DeviceWorkObserver&) = delete;
  DeviceWorkObserver& operator=(const DeviceWorkObserver&) = delete;
  ~DeviceWorkObserver() override { observe_calls(previous_); }

  bool saw_only_device_work() const { return device_work_ && !host_work_; }

  void before(ApiCall& call) override {
    if (previous_ != nullptr) previous_->before(call);
    const auto is_any = [&](std::initializer_list<std::string_view> prefixes) {
      return std::ranges::any_of(prefixes,
                                 [&](std::string_view each) { return call.function.starts_with(each); });
    };
    if (is_any({"clEnqueueNDRangeKernel", "clEnqueueTask", "clEnqueueCopy", "clEnqueueFill",
                "clEnqueueSVMMemFill"})) {
      (call.arguments.front() == reinterpret_cast<std::uintptr_t>(queue_) ? device_work_ : host_work_) = true;
    } else if (!is_any({"clSetKernel", "clGet", "clFlush", "clEnqueueMarker", "clEnqueueBarrier",
                        "clRetainEvent", "clReleaseEvent"})) {
      host_work_ = true;
    }
  }

  void after(const ApiCall& call) override {
    if (previous_ != nullptr) previous_->after(call);
  }

 private:
  cl_command_queue queue_;
  std::atomic<bool> device_work_ = false;
  std::atomic<bool> host_work_ = false;
  CallObserver* previous_;
};

}  // namespace

BatchClock::BatchClock(Context& context, const Fence& fence, const Workload& workload, Clock clock,
                       std::function<void()> queue_replaced)
    : context_(context),
      fence_(fence),
      workload_(workload),
      queue_replaced_(std::move(queue_replaced)),
      counts_host_(clock == Clock::host || seconds_in(workload.work.unit) || !workload.host_output.empty()) {}

BatchClock::~BatchClock() { leave_device_clock(); }

double BatchClock::time(std::size_t runs) {
  for (int tries = 1; on_device(); ++tries) {
    const std::optional<DeviceTiming> timing = time_on_device(runs);
    if (!timing) {
      leave_device_clock();
      fence_.wait();
    } else if (timing->by_events >= timing->least || tries == batch_tries) {
      // An event that completes early must not shorten the batch.
      return std::max(timing->by_events, timing->least);
    }
  }
  const double seconds = host_seconds(runs);
  if (!counts_host_ && !std::exchange(tried_device_clock_, true)) try_device_clock();
  return seconds;
}

std::size_t BatchClock::largest_batch() const {
  if (!on_device()) return most_runs_in_batch;
  return static_cast<std::size_t>(
      std::clamp(most_enqueue_seconds / enqueue_seconds_each(), 1.0, most_runs_ahead));
}

void BatchClock::enqueue(std::size_t runs) {
  std::optional<DeviceWorkObserver> observer;
  if (!counts_host_) observer.emplace(context_.queue());
  const Stopwatch watch;
  for (std::size_t i = 0; i < runs; ++i) workload_.run();
  runs_done_ += runs;
  recent_enqueue_seconds_ = {recent_enqueue_seconds_[1], watch.seconds() / static_cast<double>(runs)};
  counts_host_ = !observer || !observer->saw_only_device_work();
}

// The lesser of two, since one batch may have met a stall or a compilation.
double BatchClock::enqueue_seconds_each() const { return std::ranges::min(recent_enqueue_seconds_); }

double BatchClock::host_seconds(std::size_t runs) {
  const Event start = counts_host_ ? nullptr : enqueue_marker(context_);
  Stopwatch watch;
  enqueue(runs);
  // A driver that submits nothing before a flush has yet to begin, so the enqueueing can be left out here
  // too.
  if (const Stopwatch now; !counts_host_ && execution_status(start) == CL_QUEUED) watch = now;
  // An output in the host's memory is its own evidence, and a read would double the time of a small transfer.
  if (workload_.host_output.empty()) {
    fence_.wait();
  } else {
    context_.finish();
  }
  return watch.seconds();
}

std::optional<BatchClock::DeviceTiming> BatchClock::time_on_device(std::size_t runs) {
  steps_a_second_ = std::min(steps_a_second_, most_steps_a_second);
  // Enqueueing can take twice as long while the device is busy.
  const double each = 2 * enqueue_seconds_each() + hidden_submit_seconds;
  const double steps = steps_a_second_ * (shortest_lead_in + each * static_cast<double>(runs));
  const Event lead_in = lead_in_->enqueue(steps);
  const Stopwatch watch;
  CRULLER_CL(clFlush, context_.queue());
  enqueue(runs);
  const Event end = enqueue_marker(context_);
  fence_.wait();
  const double host = watch.seconds();

  const std::optional<double> lead = seconds_between({lead_in, CL_PROFILING_COMMAND_START}, {lead_in});
  const std::optional<double> batch = seconds_between({lead_in}, {end});
  if (counts_host_ || !lead || !batch) return std::nullopt;
  // A device speeds up under load, so the rate is followed, but only gradually in case of one wrong time.
  steps_a_second_ = std::clamp(steps / *lead, steps_a_second_ / 2, steps_a_second_ * 2);
  return DeviceTiming{.by_events = *batch, .least = least_device_seconds(host - *lead)};
}

void BatchClock::try_device_clock() {
  plain_queue_ = context_.replace_queue(context_.create_queue(CL_QUEUE_PROFILING_ENABLE));
  queue_replaced_();
  try {
    steps_a_second_ = lead_in_.emplace(context_, fence_).rate_by_device_clock().value_or(0);
  } catch (const BuildError&) {  // NOLINT(bugprone-empty-catch): the driver's commands need no compiler.
  } catch (const Skip&) {        // NOLINT(bugprone-empty-catch)
  }
  if (steps_a_second_ == 0) leave_device_clock();
}

void BatchClock::leave_device_clock() {
  if (!plain_queue_) return;
  clFinish(context_.queue());
  lead_in_.reset();
  context_.replace_queue(std::move(plain_queue_));
  queue_replaced_();
}

}  // namespace cruller::timing
