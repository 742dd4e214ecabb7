// What Linux says of the machine's cores. Where it says nothing, these give zero.
#pragma once

#include <cstddef>

namespace cruller {

/// Seconds so far.
struct CoreUse {
  double running = 0;  ///< Summed over this process's threads.
  double waiting = 0;  ///< The same for being ready to run, with no core free.
  double busy = 0;     ///< Summed over the machine's cores, whoever kept them busy.
};

/// The resolution of `CoreUse::busy`, in seconds.
constexpr double core_use_tick = 0.01;

CoreUse core_use();

/// The size of the first core's largest cache.
std::size_t host_cache_bytes();

}  // namespace cruller
