#include "suites/rows/exhaustive/pipeline.hpp"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

namespace cruller::rows {
namespace {

constexpr std::chrono::milliseconds report_interval(200);

class Pipeline {
 public:
  Pipeline(Stages& stages, PipelineShape shape) : stages_(stages), shape_(shape), jobs_(shape.slots) {
    for (std::size_t slot = 0; slot < shape.slots; ++slot) for_host_.push_back(slot);
    for (std::size_t thread = 0; thread < shape.threads; ++thread) {
      threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
    }
  }

  void drive(const ProgressCallback& progress) {
    using Clock = std::chrono::steady_clock;
    auto reported = Clock::now();
    std::deque<std::size_t> on_device;
    std::unique_lock lock(mutex_);
    while (true) {
      prepared_.wait(
          lock, [&] { return !for_device_.empty() || !on_device.empty() || done_ == shape_.jobs || error_; });
      if (error_) std::rethrow_exception(error_);
      if (done_ == shape_.jobs) return;
      const std::deque<std::size_t> ready = std::exchange(for_device_, {});
      const double fraction = static_cast<double>(done_) / static_cast<double>(shape_.jobs);
      lock.unlock();
      for (const std::size_t slot : ready) {
        stages_.submit(slot);
        on_device.push_back(slot);
      }
      stages_.wait(on_device.front());
      lock.lock();
      for_host_.push_back(on_device.front());
      on_device.pop_front();
      computed_.notify_one();
      if (Clock::now() - reported > report_interval) {
        reported = Clock::now();
        progress(fraction);
      }
    }
  }

 private:
  void serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (computed_.wait(lock, stop, [&] { return !for_host_.empty(); })) {
      const std::size_t slot = for_host_.front();
      for_host_.pop_front();
      const std::optional<std::size_t> next =
          next_job_ < shape_.jobs ? std::optional(next_job_++) : std::nullopt;
      const std::optional<std::size_t> last = std::exchange(jobs_[slot], next);
      lock.unlock();
      std::exception_ptr error;
      try {
        if (last) stages_.judge(slot, *last);
        if (next) stages_.prepare(slot, *next);
      } catch (...) {
        error = std::current_exception();
      }
      lock.lock();
      if (error) error_ = error;
      if (last) ++done_;
      if (next) for_device_.push_back(slot);
      prepared_.notify_one();
    }
  }

  Stages& stages_;
  PipelineShape shape_;
  std::mutex mutex_;
  std::condition_variable_any computed_;
  std::condition_variable prepared_;
  std::vector<std::optional<std::size_t>> jobs_;  ///< Of each slot.
  std::deque<std::size_t> for_host_;
  std::deque<std::size_t> for_device_;
  std::size_t next_job_ = 0;
  std::size_t done_ = 0;
  std::exception_ptr error_;
  std::vector<std::jthread> threads_;  ///< Last, so that they stop before the rest goes.
};

}  // namespace

void run_pipeline(Stages& stages, PipelineShape shape, const ProgressCallback& progress) {
  Pipeline(stages, shape).drive(progress);
}

void run_side_by_side(Stages& stages, std::size_t jobs, std::size_t slots, const ProgressCallback& progress) {
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> done = 0;

  const auto serve = [&](std::size_t slot) {
    try {
      for (std::size_t job = next++; job < jobs; job = next++, ++done) {
        stages.prepare(slot, job);
        stages.submit(slot);
        stages.wait(slot);
        stages.judge(slot, job);
      }
    } catch (...) {
      next = jobs;
      throw;
    }
  };
  std::vector<std::future<void>> threads;
  threads.reserve(slots);
  for (std::size_t slot = 0; slot < slots; ++slot)
    threads.push_back(std::async(std::launch::async, serve, slot));
  std::size_t reported = 0;
  for (std::future<void>& thread : threads) {
    while (thread.wait_for(report_interval) == std::future_status::timeout) {
      if (std::exchange(reported, done.load()) < done)
        progress(static_cast<double>(reported) / static_cast<double>(jobs));
    }
    thread.get();
  }
}

}  // namespace cruller::rows
