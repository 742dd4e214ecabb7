#include "sweep/pack.hpp"

#include <array>

#include "base/files.hpp"

namespace cruller::sweep {
namespace {

/// The cost, as `Overload::cost` counts it, at which a driver's compiler is quickest for each case.
/// Chosen by name and not by a stopwatch, since a rerun must build the very same kernel.
float best_cost(const Device& device) {
  if (const char* e = std::getenv("PACK")) return std::stof(e);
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

}  // namespace

Pack::Pack(std::span<const Trial* const> members) : trials(members.begin(), members.end()) {
  for (const Trial* trial : trials) {
    layouts.emplace_back(*trial->subject, trial->width, trial->items(), Layout::Spacing::shifted, extent);
  }
  in.assign(extent.in, poison);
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

std::size_t group_size(const Device& device, cl_kernel kernel, std::span<const Layout> layouts) {
  const bool has_local =
      std::ranges::any_of(layouts, [](const Layout& layout) { return local_bytes(layout) > 0; });
  const auto most = kernel == nullptr
                        ? device.max_work_group_size
                        : query<std::size_t>(clGetKernelWorkGroupInfo, kernel, device.id,
                                             cl_kernel_work_group_info{CL_KERNEL_WORK_GROUP_SIZE});
  return std::bit_floor(
      std::min({has_local ? local_group : work_group, most, device.max_work_item_sizes.front()}));
}

std::vector<unsigned char> outputs_of(const Context& context, cl_kernel kernel, const Pack& pack) {
  std::vector<unsigned char> out(pack.extent.out, poison);
  const Memory input =
      context.create_buffer(CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, pack.in.size(), pack.in.data());
  const Memory output =
      context.create_buffer(CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, out.size(), out.data());
  set_arguments(kernel, input.get(), output.get());
  const std::size_t global = pack.work_items();
  const std::size_t local = std::min(global, group_size(context.device(), kernel, pack.layouts));
  context.launch(kernel, {&global, 1}, {&local, 1});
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

}  // namespace cruller::sweep
