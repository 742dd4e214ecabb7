// Writes kernels from the pieces in kernels/builtins/templates.cl.
#pragma once

#include <map>
#include <span>
#include <string>

#include "launch/kernel_template.hpp"
#include "opencl/driver_profile.hpp"
#include "opencl/kernel_path.hpp"
#include "suites/rows/layout.hpp"

namespace cruller::rows {

/// The work-items of a group, where a kernel has local memory for each.
constexpr std::size_t local_group = 16;

/// One case of a kernel.
struct KernelSection {
  const Layout* layout;
  const unsigned char* in = nullptr;  ///< For a literal case: the input buffer, from which it is spelled.
  bool timed = false;  ///< The call is repeated, as speed/timed_call.hpp says. It has its kernel to itself.

  /// Fewer than the layout has, if each work-item makes several calls with different literals.
  std::size_t work_items() const;
};

class SourceWriter {
 public:
  explicit SourceWriter(const KernelPath& path, const DriverProfile& driver = {});

  /// A program with a kernel for each list of parts. The parts of one kernel agree on the space of `in`.
  std::string program(std::span<const std::vector<KernelSection>> kernels) const;
  static std::string kernel_name(std::size_t index) { return "sweep" + std::to_string(index); }

  /// A piece with its `$words` filled in. Throws a Failure if the file lacks it.
  std::string fill(std::string_view piece, const TemplateWords& words) const;

 private:
  std::string kernel(std::size_t index, std::vector<KernelSection> sections) const;

  const KernelPath& path_;
  bool vectors_in_functions_;
  std::map<std::string, std::string, std::less<>> pieces_;
};

/// The local memory that a case takes.
std::size_t local_bytes(const Layout& layout);

}  // namespace cruller::rows
