// Evidence that every timed run took place, and ran whole. A right output at the end is none: one run of many
// would leave it. Both checks sample the work, and hold that each sampled part is done by all runs or by
// none. A part that no run does is for the workload's `verify` to find.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "timing/fence.hpp"
#include "timing/memory_view.hpp"

namespace cruller::timing {

/// The driver reported success for work that it did not do. The cause is that of an output which `verify`
/// finds unwritten, since chance decides which of the checks meets such a fault first.
struct LostWork : Failure {
  explicit LostWork(const std::string& message)
      : Failure(message, Cause(FailureKind::wrong_value).add("results", "unwritten")) {}
};

/// The counters on the device to which the first and last work-groups of a kernel add one at each launch.
/// `count_launch` in kernels/benchmark/common.cl is the other half.
class LaunchCounter {
 public:
  explicit LaunchCounter(const Context& context);

  cl_mem buffer() const { return buffer_.get(); }
  void reset() const;
  /// Throws LostWork if a group counted fewer than `launches`, or none counted. The queues must be idle.
  void expect(std::uint64_t launches) const;

 private:
  const Context& context_;
  Memory buffer_;
};

/// Poisons some spots all over a workload's output before runs, and sees which of them are overwritten.
/// Without an output it does nothing. Every call leaves the queue idle.
class OutputWatch {
 public:
  /// Poisons the whole output.
  OutputWatch(const Context& context, const Fence& fence, const Workload& workload);

  /// Throws LostWork unless `runs`, which must wait for its work, overwrites the same spots as earlier ones.
  void watch(const std::function<void()>& runs);
  /// The same for each of some runs that are queued without waiting, as in a batch.
  void audit(const std::function<void()>& run, std::size_t count);

 private:
  using Snapshot = std::vector<std::byte>;  ///< The bytes of all the spots.

  void poison_spots();
  void read_spots(Snapshot& snapshot) const;
  void judge(const Snapshot& snapshot);

  const Fence& fence_;
  std::optional<MemoryView> view_;
  std::span<std::byte> host_;
  std::vector<std::size_t> spots_;  ///< Their offsets in bytes.
  std::size_t spot_bytes_ = 0;
  Snapshot poisoned_;
  std::vector<bool> overwritten_;  ///< By the first runs that were watched.
};

}  // namespace cruller::timing
