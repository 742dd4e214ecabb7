#include "suites/rows/pack.hpp"

#include <ranges>
#include <utility>

#include "base/text.hpp"
#include "opencl/driver_profile.hpp"
#include "platform/files.hpp"

namespace cruller::rows {
namespace {

/// Drivers that offer more get no quicker with it.
constexpr std::size_t most_pack_bytes = 64 * mebibyte;
constexpr std::size_t most_constant_bytes = mebibyte;
constexpr std::size_t most_local_bytes = mebibyte / 8;

Layout layout_of(const CaseCalls& calls, BufferSizes& used) {
  return {*calls.function, calls.width, calls.room(), Layout::Spacing::shifted, used};
}

}  // namespace

Pack::Pack(std::span<const CaseCalls* const> members) : cases(std::from_range, members) {
  BufferSizes sizes;
  for (const CaseCalls* calls : cases) layouts.push_back(layout_of(*calls, sizes));
  Bytes in = poison(sizes.in);
  std::vector<KernelSection> all;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    cases[index]->write_inputs(layouts[index], in.data());
    all.push_back({&layouts[index]});
  }
  launch = launch_range(all);
  launch.arguments.emplace_back(BufferArgument{std::move(in)});
  launch.arguments.emplace_back(BufferArgument{poison(sizes.out), Direction::out});
}

std::vector<KernelSection> Pack::sections() const {
  std::vector<KernelSection> all;
  all.reserve(layouts.size());
  for (const Layout& layout : layouts)
    all.push_back({&layout, std::get<BufferArgument>(launch.arguments.front()).content.data()});
  return all;
}

Bytes Pack::run(const Context& context, cl_kernel kernel) const {
  return std::move(cruller::run(context, kernel, launch).back());
}

std::vector<Findings> Pack::check(const Bytes& out, Checker& checker) const {
  // The bytes before the first result are next to one case, but any may have written them.
  const std::optional<std::size_t> before = first_written(out, 0, layouts.front().results.front().at);
  std::vector<Findings> findings;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    findings.push_back(checker.check(*cases[index], layouts[index], out));
    if (before) findings.back().stray = before;
  }
  return findings;
}

PackLimit::PackLimit(const Device& device)
    : device_(&device), cost_left_(profile_of(device.platform_name).pack_cost) {}

void PackLimit::require_room(const CaseCalls& calls) const {
  const auto require = [](std::size_t bytes, std::size_t most, std::string_view memory) {
    if (bytes > most) throw Skip(format("needs {} bytes of {}, and the device has {}", bytes, memory, most));
  };
  BufferSizes sizes;
  require(local_bytes(layout_of(calls, sizes)), device_->local_memory, "local memory");
  require(std::max(sizes.in, sizes.out), device_->max_allocation, "memory in one buffer");
  if (calls.function->overload.space == Space::constant)
    require(sizes.in, device_->constant_memory, "constant memory");
}

bool PackLimit::admit(const CaseCalls& calls) {
  const bool first = sizes_.out == 0;
  const Overload& overload = calls.function->overload;
  local_bytes_ += local_bytes(layout_of(calls, sizes_));
  // As the runner cuts its batches, so that one batch is one pack.
  const bool affordable = std::exchange(cost_left_, cost_left_ - overload.cost()) > 0;
  const auto fits = [](std::size_t bytes, std::size_t most, std::size_t offered) {
    return bytes <= std::min(most, offered);
  };
  // Half of the local memory is left for padding and for the driver's own use.
  return first || (affordable && fits(sizes_.in + sizes_.out, most_pack_bytes, device_->max_allocation) &&
                   fits(local_bytes_, most_local_bytes, device_->local_memory / 2) &&
                   (overload.space != Space::constant ||
                    fits(sizes_.in, most_constant_bytes, device_->constant_memory)));
}

std::string language_option(const Context& context, Language needed) {
  // The specification bounds unsafe math only from OpenCL C 2.0 on, and a driver's default is 1.x.
  return needed == Language::newest || context.programs().options().unsafe_math()
             ? context.device().newest_language()
             : "";
}

void require_support(const Overload& overload, const Device& device, const BuildOptions& options) {
  if (const std::string missing = overload.missing_from(device); !missing.empty()) throw Skip(missing);
  if (overload.needs_newest_language() && options.language() != 0 && options.language() < 200)
    throw Skip("needs OpenCL C 2.0 or newer, and the build options name an older one");
}

std::vector<Kernel> build_kernels(const Context& context, const SourceWriter& writer,
                                  std::span<const std::vector<KernelSection>> kernels) {
  const Overload& overload = kernels.front().front().layout->function->overload;
  const Program program = context.programs().build(
      writer.program(kernels),
      language_option(context, overload.needs_newest_language() ? Language::newest : Language::any) +
          (overload.style == CallStyle::unoptimised ? " -cl-opt-disable" : ""));
  std::vector<Kernel> made;
  made.reserve(kernels.size());
  for (std::size_t index = 0; index < kernels.size(); ++index)
    made.push_back(context.create_kernel(program.get(), SourceWriter::kernel_name(index)));
  return made;
}

Launch launch_range(std::span<const KernelSection> sections) {
  std::size_t items = 0;
  std::size_t group = work_group;
  for (const KernelSection& section : sections) {
    items = std::max(items, section.work_items());
    if (local_bytes(*section.layout) > 0) group = local_group;
  }
  return {.global = {items}, .local = {std::min(items, group)}, .group_size = GroupSize::at_most};
}

}  // namespace cruller::rows
