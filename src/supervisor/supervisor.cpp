#include "supervisor/supervisor.hpp"

#include <mutex>
#include <thread>
#include <unordered_map>

#include "platform/interrupt.hpp"
#include "supervisor/batch_queue.hpp"
#include "supervisor/worker_slot.hpp"

namespace cruller {
namespace {

class ResultsByName : public Observer {
 public:
  void finished(Result&& result) override {
    const std::scoped_lock lock(mutex_);
    results_[result.name] = result;
  }
  void incident(Incident&& incident) override {
    const std::scoped_lock lock(mutex_);
    incidents_.push_back(std::move(incident));
  }

  Rerun take(std::span<const Case> cases) {
    Rerun rerun{.incidents = std::move(incidents_)};
    for (const Case& each : cases) rerun.results.push_back(std::move(results_.at(each.name)));
    return rerun;
  }

 private:
  std::vector<Incident> incidents_;
  std::mutex mutex_;
  std::unordered_map<std::string, Result> results_;
};

}  // namespace

void in_parallel(std::size_t slots, const std::function<void(std::size_t)>& work) {
  std::mutex mutex;
  std::exception_ptr first_error;
  const auto guarded = [&](std::size_t slot) {
    try {
      work(slot);
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (!first_error) first_error = std::current_exception();
      interrupt();
    }
  };
  {
    std::vector<std::jthread> others;
    for (std::size_t slot = 1; slot < slots; ++slot) others.emplace_back(guarded, slot);
    guarded(0);
  }
  if (first_error) std::rethrow_exception(first_error);
}

Supervision supervision_for(const Settings& settings, Observer& observer) {
  return {settings, observer, [&settings] { return start_worker(settings); }};
}

void supervise(std::vector<Batch> batches, const Settings& settings, Observer& observer,
               std::unique_ptr<Worker> started) {
  Supervision supervision = supervision_for(settings, observer);
  const std::size_t slots = std::min(settings.workers, batches.size());
  BatchQueue queue(std::move(batches));
  in_parallel(slots, [&](std::size_t index) {
    WorkerSlot slot(supervision, index, index == 0 ? std::move(started) : nullptr);
    const Suite* suite = nullptr;
    while (observer.wants_more()) {
      std::optional<Batch> batch = queue.take(suite);
      if (!batch) break;
      suite = batch->front().suite;
      slot.run(*std::move(batch));
    }
    slot.close();
  });
}

Rerun run_afresh(std::span<const Case> cases, const Settings& settings) {
  ResultsByName collected;
  supervise(make_batches(cases, settings), settings, collected);
  return collected.take(cases);
}

}  // namespace cruller
