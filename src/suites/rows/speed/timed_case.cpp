#include "suites/rows/speed/timed_case.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "suites/rows/diagnosis.hpp"
#include "suites/rows/pack.hpp"
#include "suites/rows/speed/ordinary_inputs.hpp"
#include "suites/rows/speed/timed_call.hpp"
#include "suites/rows/wording.hpp"
#include "timing/meter.hpp"

namespace cruller::rows {
namespace {

/// The calls with inputs of their own. The widest fill a quarter of the least constant memory.
constexpr std::size_t block_items = 128;
/// Enough to fill a GPU's compute unit, and to share out among a CPU's threads.
constexpr std::size_t items_per_compute_unit = 1024;

/// A launch lasts at least this long, and this many times as long as one that makes no call.
constexpr double least_launch_seconds = 1e-3;
constexpr double least_launch_factor = 20;
/// A driver that is slow to launch, or a simulator, gets no more than this.
constexpr double enough_launch_seconds = 20e-3;
/// Mesa's llvmpipe leaves any loop after 65535 turns.
constexpr cl_uint most_turns = 1 << 15;

/// Seconds of sampling. There are thousands of rows, and a kernel that touches no memory is steady.
constexpr double row_budget = 0.06;
/// So short a sample of a CPU sees one state of its clock rate and of the other threads on its cores.
constexpr double cpu_drift = 1.4;

CaseCalls ordinary_calls(const Overload& overload, int width, const Environment& environment) {
  const Context& context = environment.context;
  const BuildOptions options = context.programs().options(language_option(context, Language::any));
  require_support(overload, context.device(), options);
  const auto function = std::make_shared<TestedFunction>(overload, FloatRules(context.device(), options));
  // Not the run's seed: the time depends on the inputs, and any two runs should compare.
  const auto inputs = std::make_shared<Inputs>(
      ordinary_inputs(*function, width, block_items, Random(cause_seed, overload.name(width))));
  return {function, inputs, width, cause_seed, block_items};
}

/// A power of two, so that a compiler which unrolls or vectorises the loop leaves no turn to other code.
cl_uint turns_for(const std::function<double(cl_uint turns)>& seconds_of) {
  // A stall only adds time, so a launch is long enough only if it is so thrice.
  const auto quickest = [&](cl_uint turns, double short_enough) {
    double seconds = INFINITY;
    for (int tries = 0; tries < 3 && seconds >= short_enough; ++tries)
      seconds = std::min(seconds, seconds_of(turns));
    return seconds;
  };
  const double wanted =
      std::clamp(least_launch_factor * quickest(0, 0), least_launch_seconds, enough_launch_seconds);
  cl_uint turns = 1;
  double seconds = quickest(turns, wanted);
  do {
    turns *= 2;
    // Twice the turns take at most twice as long, whatever a busy machine makes of them.
    seconds = std::min(2 * seconds, quickest(turns, wanted));
  } while (turns < most_turns && seconds < wanted);
  return turns;
}

}  // namespace

TimedCase::TimedCase(const Overload& overload, int width, const Environment& environment)
    : environment_(environment),
      calls_(ordinary_calls(overload, width, environment)),
      layout_(*calls_.function, width, block_items, Layout::Spacing::dense, sizes_) {
  const Device& device = environment.context.device();
  if (local_bytes(layout_) / local_group * timed_group > device.local_memory)
    throw Skip("the device has too little local memory");
  if (overload.space == Space::constant && sizes_.in > device.constant_memory)
    throw Skip("the device has too little constant memory");
}

Measurement TimedCase::measure(cl_kernel kernel) const {
  Context& context = environment_.context;
  const Device& device = context.device();
  const std::size_t items = device.compute_units * items_per_compute_unit;
  const std::vector<std::size_t> group =
      local_size({.global = {items}, .local = {timed_group}, .group_size = GroupSize::at_most}, device,
                 context.largest_group(kernel));
  Bytes content = poison(sizes_.in);
  calls_.write_inputs(layout_, content.data());
  const Memory in = context.create_buffer(CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizes_.in, content.data());
  const Memory blocks = context.create_buffer(CL_MEM_READ_WRITE, items / block_items * sizes_.out);
  const Memory turns_taken = context.create_buffer(CL_MEM_WRITE_ONLY, items * sizeof(cl_uint));
  const auto set_turns = [&](cl_uint turns) {
    set_arguments(kernel, in.get(), blocks.get(), static_cast<cl_uint>(sizes_.out), turns_taken.get(), turns,
                  cl_uint4{});
  };
  const auto launch = [&] { context.launch(kernel, {&items, 1}, group); };

  const timing::Fence fence(context);
  const cl_uint turns = turns_for([&](cl_uint trial) {
    set_turns(trial);
    const Stopwatch watch;
    launch();
    fence.wait();
    return watch.seconds();
  });
  set_turns(turns);

  const double budget = environment_.settings.sample_seconds;
  const timing::Meter meter{
      .context = context, .budget = budget > 0 ? budget : row_budget, .clock = timing::Clock::host};
  Measurement measurement = meter.measure(
      {.work = {static_cast<double>(items) * turns * calls_.width, "G results/s", "one for each lane"},
       .output = blocks.get(),
       .run = launch,
       .verify =
           [&] {
             verify(blocks.get(), items);
             timing::MemoryView(context, turns_taken.get()).assert_content(content_of([turns](std::uint32_t) {
               return turns;
             }));
           },
       .drift = (device.type & CL_DEVICE_TYPE_CPU) != 0 ? std::optional(cpu_drift) : std::nullopt});
  measurement.launch = format("{} each", count_of(turns, "call"));
  return measurement;
}

void TimedCase::verify(cl_mem blocks, std::size_t items) const {
  Bytes out(items / block_items * sizes_.out);
  environment_.context.read(blocks, 0, out.size(), out.data());
  Checker checker;
  for (std::size_t at = 0; at < out.size(); at += sizes_.out) {
    const auto block = std::span(out).subspan(at, sizes_.out);
    if (at > 0 && std::ranges::equal(block, std::span(out).first(sizes_.out))) continue;
    const Findings findings = checker.check(calls_, layout_, block);
    if (findings.failed()) throw Failure(result_of(calls_, findings).message, diagnose(calls_, findings));
  }
}

}  // namespace cruller::rows
