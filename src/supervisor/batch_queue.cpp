#include "supervisor/batch_queue.hpp"

#include <algorithm>
#include <utility>

namespace cruller {

BatchQueue::BatchQueue(std::vector<Batch> batches) {
  for (Batch& batch : batches) {
    auto work = std::ranges::find(left_, batch.front().suite, &SuiteWork::suite);
    if (work == left_.end()) work = left_.insert(work, {batch.front().suite});
    work->cost += cost_of(batch);
    work->batches.push_back(std::move(batch));
  }
}

std::optional<Batch> BatchQueue::take(const Suite* current) {
  const std::scoped_lock lock(mutex_);
  if (left_.empty()) return std::nullopt;
  auto work = std::ranges::find(left_, current, &SuiteWork::suite);
  if (work == left_.end()) {
    work = std::ranges::find(left_, 0UZ, &SuiteWork::slots);
    const auto share = [](const SuiteWork& each) { return each.cost / static_cast<double>(each.slots + 1); };
    if (work == left_.end()) work = std::ranges::max_element(left_, {}, share);
    ++work->slots;
  }
  Batch batch = std::move(work->batches.front());
  work->batches.pop_front();
  work->cost -= cost_of(batch);
  if (work->batches.empty()) left_.erase(work);
  return batch;
}

}  // namespace cruller
