#include "suites/rows/pack.hpp"

#include <array>
#include <ctime>
#include <thread>

#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "platform/files.hpp"

namespace cruller::rows {
namespace {

/// The cost, as `Overload::cost` counts it, at which a driver's compiler is quickest for each case.
/// Chosen by name and not by a stopwatch, since a rerun must build the very same kernel.
float best_cost(const Device& device) {
  constexpr std::array<std::pair<std::string_view, float>, 5> known{
      {{"Portable Computing Language", largest_pack_cost},
       {"Intel", 600},
       {"NVIDIA", 300},
       {"rusticl", 30},
       {"Oclgrind", 300}}};
  for (const auto& [platform, cost] : known) {
    if (device.platform_name.starts_with(platform)) return cost;
  }
  return 150;
}

/// A bit-by-bit `fmod` of doubles takes up to 2100 turns, and on most inputs far fewer.
constexpr int hang_factor = 2000;

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

/// Counts CPU time, which a busy machine does not stretch. A hang that burns none is left to --timeout.
bool ends_in_proportion(const Context& context, cl_event event, double usual) {
  const Stopwatch stopwatch;
  const double limit = cpu_seconds() + std::max(1.0, hang_factor * usual);
  CRULLER_CL(clFlush, context.queue());
  while (query<cl_int>(clGetEventInfo, event, cl_event_info{CL_EVENT_COMMAND_EXECUTION_STATUS}) >
         CL_COMPLETE) {
    if (stopwatch.seconds() > 0.5 && cpu_seconds() > limit) return false;
    std::this_thread::sleep_for(std::chrono::duration<double>(0.0002 + stopwatch.seconds() / 16));
  }
  return true;
}

}  // namespace

Pack::Pack(std::span<const Trial* const> members) : trials(members.begin(), members.end()) {
  for (const Trial* trial : trials) {
    layouts.emplace_back(*trial->subject, trial->width, trial->items(), Layout::Spacing::shifted, extent);
  }
  in.assign(extent.in, poison_byte);
  for (std::size_t index = 0; index < trials.size(); ++index)
    trials[index]->write_inputs(layouts[index], in.data());
}

std::vector<Part> Pack::parts() const {
  std::vector<Part> all;
  for (const Layout& layout : layouts) all.push_back({&layout, in.data()});
  return all;
}

std::size_t Pack::work_items() const {
  std::size_t most = 0;
  for (const Part& part : parts()) most = std::max(most, part.work_items());
  return most;
}

PackLimit::PackLimit(const Device& device)
    : cost_left_(best_cost(device)),
      most_bytes_(std::min<std::size_t>(64 * mebibyte, device.max_allocation)),
      most_constant_bytes_(std::min<std::size_t>(device.constant_memory, mebibyte)),
      most_local_bytes_(std::min<std::size_t>(device.local_memory / 2, mebibyte / 8)) {}

bool PackLimit::admit(const Trial& trial) {
  const bool first = extent_.out == 0;
  const Overload& overload = trial.subject->overload;
  local_bytes_ +=
      local_bytes(Layout(*trial.subject, trial.width, trial.items(), Layout::Spacing::shifted, extent_));
  // As the runner cuts its batches, so that one batch is one pack.
  const bool affordable = std::exchange(cost_left_, cost_left_ - overload.cost()) > 0;
  return first ||
         (affordable && extent_.in + extent_.out <= most_bytes_ && local_bytes_ <= most_local_bytes_ &&
          (overload.space != Space::constant || extent_.in <= most_constant_bytes_));
}

std::string options_for(const Overload& overload, const Device& device) {
  return overload.needs_newest_language() ? device.newest_language() : "";
}

std::size_t group_size(const Context& context, cl_kernel kernel, std::span<const Layout> layouts) {
  const bool has_local =
      std::ranges::any_of(layouts, [](const Layout& layout) { return local_bytes(layout) > 0; });
  const Device& device = context.device();
  const std::size_t most = kernel == nullptr ? device.max_work_group_size : context.largest_group(kernel);
  return std::bit_floor(
      std::min({has_local ? local_group : work_group, most, device.max_work_item_sizes.front()}));
}

std::vector<unsigned char> outputs_of(const Context& context, cl_kernel kernel, const Pack& pack,
                                      const std::function<void(const std::string&)>& on_hang) {
  const std::size_t global = pack.work_items();
  const std::size_t local = std::min(global, group_size(context, kernel, pack.layouts));
  std::vector<unsigned char> out(pack.extent.out, poison_byte);
  Memory input;
  Memory output;
  const auto start = [&](const std::vector<unsigned char>& in) {
    input = context.create_buffer(CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, in.size(), in.data());
    output = context.create_buffer(CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, out.size(), out.data());
    set_arguments(kernel, input.get(), output.get());
    cl_event event = nullptr;
    context.launch(kernel, {&global, 1}, {&local, 1}, &event);
    return Event(event);
  };
  double usual = 0;
  // The first launch may compile.
  for (int turn = 0; on_hang && turn < 2; ++turn) {
    const double before = cpu_seconds();
    start(std::vector(pack.in.size(), poison_byte));
    context.finish();
    usual = cpu_seconds() - before;
  }
  const Event launched = start(pack.in);
  if (on_hang && !ends_in_proportion(context, launched.get(), usual)) {
    on_hang(
        format("the kernel hangs: it was given up after {} times the CPU time that it takes on other inputs",
               hang_factor));
  }
  context.read(output.get(), 0, out.size(), out.data());
  return out;
}

std::vector<Findings> check_outputs(const Pack& pack, std::vector<unsigned char> out, Checker& checker) {
  std::vector<Findings> findings;
  for (std::size_t index = 0; index < pack.trials.size(); ++index) {
    findings.push_back(checker.check(*pack.trials[index], pack.layouts[index], out.data()));
  }
  return findings;
}

}  // namespace cruller::rows
