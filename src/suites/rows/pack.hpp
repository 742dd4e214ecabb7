// Cases that share a kernel, and how one such kernel is run.
#pragma once

#include <functional>

#include "opencl/context.hpp"
#include "suites/rows/source.hpp"
#include "suites/rows/trial.hpp"

namespace cruller::rows {

struct Pack {
  explicit Pack(std::span<const Trial* const> members);

  std::vector<Part> parts() const;
  std::size_t work_items() const;

  std::vector<const Trial*> trials;
  std::vector<Layout> layouts;
  Extent extent;
  std::vector<unsigned char> in;
};

/// In the unit of `Overload::cost`.
constexpr float largest_pack_cost = 1500;

/// What can go into one kernel on a device.
class PackLimit {
 public:
  explicit PackLimit(const Device& device);

  /// Counts a trial in, unless the pack is full. The first always fits.
  bool admit(const Trial& trial);

 private:
  float cost_left_;
  Extent extent_;
  std::size_t local_bytes_ = 0;
  std::size_t most_bytes_;
  std::size_t most_constant_bytes_;
  std::size_t most_local_bytes_;
};

std::string options_for(const Overload& overload, const Device& device);

/// The size of the work-groups in which a kernel for some layouts runs. `kernel` may be null.
std::size_t group_size(const Context& context, cl_kernel kernel, std::span<const Layout> layouts);

/// Launches the kernel of a pack and waits for it. Given `on_hang`, it first times the kernel on harmless
/// inputs, and calls that with a message if the real ones take out of all proportion.
std::vector<unsigned char> outputs_of(const Context& context, cl_kernel kernel, const Pack& pack,
                                      const std::function<void(const std::string&)>& on_hang = {});
/// Judges each trial of a pack.
std::vector<Findings> check_outputs(const Pack& pack, std::vector<unsigned char> out, Checker& checker);

}  // namespace cruller::rows
