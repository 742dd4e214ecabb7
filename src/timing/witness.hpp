// Evidence that timed runs took place. A right output at the end is none: one run of many would leave it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "opencl/context.hpp"
#include "timing/memory.hpp"

namespace cruller::timing {

/// The driver reported success for work that it did not do.
struct LostWork : Failure {
  using Failure::Failure;
};

/// A number on the device to which a kernel adds one at each launch.
class LaunchCounter {
 public:
  explicit LaunchCounter(const Context& context);

  cl_mem buffer() const { return buffer_.get(); }
  void reset() const;
  /// Throws LostWork if it holds less than `launches`. The queues must be idle.
  void expect(std::uint64_t launches) const;

 private:
  const Context& context_;
  Memory buffer_;
};

/// Watches one spot of a workload's output: poisoned before a run, it must be overwritten after it.
/// Without an output it does nothing. Every call leaves the queue idle.
class OutputWitness {
 public:
  OutputWitness(cl_command_queue queue, const Workload& workload);

  /// Finds a spot that `runs` overwrites, and poisons all the output.
  void prepare(const std::function<void()>& runs);
  /// Throws LostWork unless `runs`, which must wait for its work, overwrites the spot.
  void watch(const std::function<void()>& runs);
  /// The same for each of some runs that are queued without waiting, as in a batch.
  void audit(const std::function<void()>& run, std::size_t count);

 private:
  void spoil(Rows::Spot spot);
  bool overwritten(Rows::Spot spot);
  void finish() const;

  cl_command_queue queue_;
  std::optional<Rows> rows_;
  std::span<std::byte> host_;
  std::optional<Rows::Spot> spot_;
  std::vector<std::byte> poison_;  ///< A spot's worth.
};

}  // namespace cruller::timing
