// Benchmarks as pairs. A body that calls `measure` runs once, and timing::Meter makes its figure. A classic
// body times itself, and is repeated for a median. Either figure then gets the copy rates that it is read
// beside.
#include "cruller/benchmark.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "opencl/call_table.hpp"
#include "platform/files.hpp"
#include "suites/pairs/state.hpp"
#include "timing/busy_kernel.hpp"
#include "timing/host.hpp"
#include "timing/meter.hpp"
#include "timing/sampling.hpp"
#include "timing/scale.hpp"

double time_subtract(const timeval* later, const timeval* earlier, timeval* difference) {
  if (timercmp(later, earlier, <)) return -1;
  timeval span{};
  timersub(later, earlier, &span);
  if (difference != nullptr) *difference = span;
  return static_cast<double>(span.tv_sec) * 1e3 + static_cast<double>(span.tv_usec) / 1e3;
}

namespace cruller {
namespace pairs {
namespace {

constexpr double classic_budget = 1;

/// What the running benchmark has asked for so far.
struct BenchmarkState {
  std::optional<Measurement> last;  ///< Set if the body has called `measure`.
  std::optional<timing::LaunchCounter> counter;
  bool counting = false;  ///< Whether the counter was asked for since the last measurement.
  std::optional<timing::Fence> after_finish;  ///< Set if the driver's `clFinish` returns early.
};

std::atomic<BenchmarkState*> running_benchmark = nullptr;

struct BenchmarkScope : BenchmarkState {
  BenchmarkScope() { running_benchmark = this; }
  ~BenchmarkScope() { running_benchmark = nullptr; }
};

BenchmarkState& benchmark_state() {
  if (running_benchmark == nullptr)
    throw Failure("only a benchmark can measure: see MAKE_BENCHMARK_FROM_FUNCTION");
  return *running_benchmark;
}

/// Found out once in a worker.
bool finish_returns_early() {
  static const bool early = [] {
    try {
      const timing::Fence fence(context());
      return timing::BusyKernel(context(), fence).outlasts_finish();
    } catch (const BuildError&) {
      return false;  // Transfers can be measured without a working compiler.
    } catch (const Skip&) {
      return false;
    }
  }();
  return early;
}

// A benchmark's own waits are part of what it times, so on such a driver they are made to hold.
[[maybe_unused]] const bool finish_is_mended = [] {
  call_table().clFinish = [](cl_command_queue commands) {
    const cl_int status = driver_calls().clFinish(commands);
    const BenchmarkState* benchmark = running_benchmark;
    if (status != CL_SUCCESS || benchmark == nullptr || !benchmark->after_finish) return status;
    // A queue of the test's own context cannot read the fence's buffer.
    if (query<cl_context>(clGetCommandQueueInfo, commands, cl_command_queue_info{CL_QUEUE_CONTEXT}) == ctx)
      benchmark->after_finish->read_through(commands);
    return status;
  };
  return true;
}();

double budget_or(double usual) {
  const double given = environment().settings.sample_seconds;
  return given > 0 ? given : usual;
}

/// Restarts the timeout, which then bounds one run however many there are.
void show_life() {
  // Each call wakes the supervisor, which would take a core from the benchmark.
  static Stopwatch since_last;
  if (since_last.seconds() < 0.25) return;
  since_last = {};
  environment().recorder.advance(0);
}

Measurement measure_within(const Workload& workload, double budget) {
  BenchmarkState& benchmark = benchmark_state();
  state().did_work = true;
  if (queue != context().queue())
    throw Failure("measure() times the harness's queue, but `queue` was changed");
  const timing::Meter meter{.context = context(),
                            .queue_replaced = [] { queue = context().queue(); },
                            .budget = budget,
                            .counter = [&] { return benchmark.counting ? &*benchmark.counter : nullptr; },
                            .alive = show_life};
  Measurement measurement = meter.measure(workload);
  benchmark.counting = false;
  return measurement;
}

/// Measured once in a worker. A device that cannot build our copy, or copies wrongly, has none; but one that
/// loses launches fails the benchmark, since no figure from it can be trusted.
std::optional<double> device_copy_rate() {
  static std::optional<double> rate;
  try {
    if (!rate) rate = timing::copy_rate(context(), large_bytes(), budget_or(timing::default_budget));
  } catch (const timing::LostWork& lost) {
    throw Failure(format("while measuring the device's buffer-copy rate: {}", lost.what()), lost.cause);
  } catch (const Failure&) {
    return std::nullopt;
  }
  return rate;
}

/// What `--compare` needs to tell a slower driver from a busier machine. Only a CPU device has one.
std::optional<double> host_copy_rate() {
  const Device& facts = context().device();
  if ((facts.type & CL_DEVICE_TYPE_CPU) == 0 || large_bytes() < mebibyte) return std::nullopt;
  static timing::HostCopy copy(large_bytes(), facts.compute_units);
  return copy.rate();
}

void run_benchmark(const std::function<double()>& body, const std::string& unit, Result& result) {
  BenchmarkScope benchmark;
  if (finish_returns_early()) {
    benchmark.after_finish.emplace(context());
    result.message = "clFinish returns early on this driver, so a blocking read follows each one";
  }
  const double returned = body();
  if (!state().missing_capability.empty() && !state().did_work) return;
  clean_up();

  if (benchmark.last) {
    // Reporting the measurement in silence would drop whatever the body did to it.
    if (returned != benchmark.last->value) {
      throw Failure(
          format("a benchmark that calls measure() must return its last figure, {}, and not {}; "
                 "to scale it, change the workload's amount or unit",
                 benchmark.last->value, returned));
    }
    result.measurement = benchmark.last;
  } else {
    // The first call has served as the warm-up.
    const auto repeat = [&] {
      show_life();
      const double figure = body();
      clean_up();
      return figure;
    };
    result.measurement = timing::sample(repeat, unit, budget_or(classic_budget));
  }
  if (result.measurement->unit != "GB/s" && result.measurement->unit != "GB/S") return;
  result.measurement->host_copy = host_copy_rate();
  show_life();
  if (const auto rate = device_copy_rate())
    result.measurement->copy_share = result.measurement->value / *rate;
}

}  // namespace
}  // namespace pairs

bool add_benchmark(std::string name, std::function<double()> body, std::string unit, Inclusion inclusion) {
  pairs::add_pair({.name = std::move(name),
                   .kind = Kind::benchmark,
                   .body = [body = std::move(body), unit = std::move(unit)](
                               Result& result) { pairs::run_benchmark(body, unit, result); },
                   .tier = inclusion == Inclusion::extra ? Tier::extra : Tier::usual});
  return true;
}

double measure(const Workload& workload) {
  Measurement measurement = pairs::measure_within(workload, pairs::budget_or(timing::default_budget));
  return pairs::benchmark_state().last.emplace(std::move(measurement)).value;
}

double measure_curve(const std::vector<std::size_t>& sizes,
                     const std::function<Workload(std::size_t bytes)>& workload) {
  if (sizes.empty()) throw Failure("a curve needs at least one size");
  std::vector<CurvePoint> curve;
  Measurement last;
  for (const std::size_t& bytes : sizes) {
    const double share = &bytes == &sizes.back() ? 1 : 0.2;
    last = pairs::measure_within(workload(bytes), share * pairs::budget_or(timing::default_budget));
    curve.push_back({bytes, last.value, last.low, last.high});
  }
  last.curve = std::move(curve);
  return pairs::benchmark_state().last.emplace(std::move(last)).value;
}

cl_mem launch_counter() {
  pairs::BenchmarkState& benchmark = pairs::benchmark_state();
  if (!benchmark.counter) benchmark.counter.emplace(pairs::context());
  benchmark.counting = true;
  return benchmark.counter->buffer();
}

}  // namespace cruller
