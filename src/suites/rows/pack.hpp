// Cases that share a kernel: how many fit, how the kernel is built, and its launch.
#pragma once

#include "launch/launch.hpp"
#include "suites/rows/checker.hpp"
#include "suites/rows/source.hpp"

namespace cruller::rows {

struct Pack {
  explicit Pack(std::span<const CaseCalls* const> members);

  std::vector<KernelSection> sections() const;
  Bytes& input() { return std::get<BufferArgument>(launch.arguments.front()).content; }
  /// Runs the pack's kernel, and gives its output buffer.
  Bytes run(const Context& context, cl_kernel kernel) const;
  /// Judges each case.
  std::vector<Findings> check(const Bytes& out, Checker& checker) const;

  std::vector<const CaseCalls*> cases;
  std::vector<Layout> layouts;
  Launch launch;  ///< Its arguments are the input and the output buffer.
};

/// In the unit of `Overload::cost`. No driver's packs are larger.
constexpr float largest_pack_cost = 1500;

/// What can go into one kernel on a device.
class PackLimit {
 public:
  explicit PackLimit(const Device& device);

  /// Throws a Skip if a case does not fit the device even alone.
  void require_room(const CaseCalls& calls) const;
  /// Counts a case in, unless the pack is full. The first always fits.
  bool admit(const CaseCalls& calls);

 private:
  const Device* device_;
  float cost_left_;
  BufferSizes sizes_;
  std::size_t local_bytes_ = 0;
};

enum class Language { any, newest };

/// The option for the language that a case is built in, if it needs one. The user's own wins over it.
std::string language_option(const Context& context, Language needed);

/// Throws a Skip if the device or the build options leave the overload out.
void require_support(const Overload& overload, const Device& device, const BuildOptions& options);

/// Builds one program, with a kernel for each list of sections.
std::vector<Kernel> build_kernels(const Context& context, const SourceWriter& writer,
                                  std::span<const std::vector<KernelSection>> kernels);

/// The range of a kernel's work-items, with no arguments yet.
Launch launch_range(std::span<const KernelSection> sections);

}  // namespace cruller::rows
