#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <vector>

#include "model/batches.hpp"

namespace cruller {

/// Deals batches to the slots. A slot needs a new worker for each suite, and a driver may start its processes
/// only one at a time. So a slot stays with its suite to the end, and the slots spread over the suites.
class BatchQueue {
 public:
  explicit BatchQueue(std::vector<Batch> batches);

  /// The next batch of the suite that the slot was at, which is null at first. If there is none, the slot
  /// goes to the first suite that has no slot yet, or else to the one with the most work for each slot.
  std::optional<Batch> take(const Suite* current);

 private:
  struct SuiteWork {
    const Suite* suite;
    std::deque<Batch> batches;
    double cost = 0;
    std::size_t slots = 0;
  };

  std::mutex mutex_;
  std::vector<SuiteWork> left_;
};

}  // namespace cruller
