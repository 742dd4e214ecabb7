// What Linux says of the machine. Where it says nothing, these give zero.
#pragma once

#include <cstddef>

namespace cruller::timing {

/// Nanoseconds so far, summed over this process's threads.
struct CoreUse {
  double running = 0;
  double waiting = 0;  ///< Ready to run, with no core free.
};

CoreUse core_use();
/// The share of the time between two readings that went in waiting.
double waiting_share(const CoreUse& before, const CoreUse& after);

/// The size of the first core's largest cache.
std::size_t host_cache_bytes();

}  // namespace cruller::timing
