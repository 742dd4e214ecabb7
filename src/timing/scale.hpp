// How much work suits a device, and the copy rate that other figures are set against.
#pragma once

#include <cstddef>

#include "opencl/context.hpp"

namespace cruller::timing {

/// By how much the work shrinks on a slow device.
constexpr std::size_t slow_factor = 1024;

/// Whether the device copies less than 100 MB/s, as simulators do.
bool is_slow(Context& context);

/// A power of two beyond every cache, of which the device can hold four. It depends on no timing but `slow`,
/// so that two runs compare like with like.
std::size_t bytes_beyond_caches(const Device& device, bool slow);

/// The GB/s, read plus written, of the fastest kernel copy between two buffers. Throws if it is wrong.
double copy_rate(Context& context, std::size_t bytes, double budget);

}  // namespace cruller::timing
