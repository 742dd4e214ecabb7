// How busy the host is, which a figure from a shared machine must be read beside.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "platform/cores.hpp"

namespace cruller::timing {

/// The share of the threads' time between two readings that other processes kept them waiting.
double waiting_share(const CoreUse& before, const CoreUse& after);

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

/// The 10^9 operations a second of one core at this moment, as the mean over as many threads. It falls by
/// up to half while another virtual machine has the other thread of the same core.
double host_arithmetic_rate(std::size_t threads);

}  // namespace cruller::timing
