// The state of the host. Where Linux says nothing of it, these give zero.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace cruller::timing {

/// Seconds so far.
struct CoreUse {
  double running = 0;  ///< Summed over this process's threads.
  double waiting = 0;  ///< The same for being ready to run, with no core free.
  double busy = 0;     ///< Summed over the machine's cores, whoever kept them busy.
};

CoreUse core_use();
/// The share of the threads' time between two readings that other processes kept them waiting.
double waiting_share(const CoreUse& before, const CoreUse& after);

/// The size of the first core's largest cache.
std::size_t host_cache_bytes();

/// Copies memory on the host's own threads, with no driver involved. On a shared machine its rate moves by
/// half with the neighbours' load, and so do a CPU device's figures.
class HostCopy {
 public:
  /// `bytes` must be at least 1 MiB.
  HostCopy(std::size_t bytes, std::size_t threads);

  /// GB/s read + written, at this moment.
  double rate();

 private:
  std::vector<std::uint64_t> from_;
  std::vector<std::uint64_t> to_;
  std::size_t threads_;
};

}  // namespace cruller::timing
