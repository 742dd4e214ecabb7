#include "supervisor/supervisor.hpp"

#include <mutex>
#include <thread>
#include <unordered_map>

#include "platform/interrupt.hpp"
#include "supervisor/lane.hpp"

namespace cruller {
namespace {

class ResultsByName : public Observer {
 public:
  void finished(Result&& result) override {
    const std::scoped_lock lock(mutex_);
    results_[result.name] = result;
  }
  Result take(const std::string& name) { return std::move(results_.at(name)); }

 private:
  std::mutex mutex_;
  std::unordered_map<std::string, Result> results_;
};

}  // namespace

void in_parallel(std::size_t lanes, const std::function<void(std::size_t)>& work) {
  std::mutex mutex;
  std::exception_ptr first_error;
  const auto guarded = [&](std::size_t lane) {
    try {
      work(lane);
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (!first_error) first_error = std::current_exception();
      interrupt();
    }
  };
  {
    std::vector<std::jthread> others;
    for (std::size_t lane = 1; lane < lanes; ++lane) others.emplace_back(guarded, lane);
    guarded(0);
  }
  if (first_error) std::rethrow_exception(first_error);
}

void supervise(std::vector<Batch> batches, const Options& options, Observer& observer,
               std::unique_ptr<Worker> started) {
  Crew crew{options, observer};
  std::atomic<std::size_t> next = 0;
  in_parallel(std::min(options.settings.workers, batches.size()), [&](std::size_t index) {
    Lane lane(crew, index, index == 0 ? std::move(started) : nullptr);
    for (std::size_t taken = 0; (taken = next++) < batches.size();) lane.run(std::move(batches[taken]));
    lane.close();
  });
}

std::vector<Result> run_afresh(std::span<const Case> cases, const Options& options) {
  ResultsByName collected;
  supervise(make_batches(cases, options.settings), options, collected);
  std::vector<Result> results;
  results.reserve(cases.size());
  for (const Case& each : cases) results.push_back(collected.take(each.name));
  return results;
}

}  // namespace cruller
