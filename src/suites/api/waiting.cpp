#include "suites/api/waiting.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <ctime>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "platform/threads.hpp"
#include "repro/recorder.hpp"

namespace cruller::api {
namespace {

using namespace std::chrono_literals;
using Pause = std::chrono::microseconds;

constexpr Pause first_pause = 20us;
constexpr Pause longest_pause = 20ms;
/// A CPU driver whose threads all sleep for so long waits for nothing that will come.
constexpr Pause longest_sleep = 500ms;
/// A driver that polls, or another device, gets so long for work that takes a few milliseconds.
constexpr std::chrono::seconds longest_work = 5s;
/// Threads that spin while they wait never fall asleep. They have run whatever was ready by then.
constexpr Pause spinning_time = 10ms;
/// Nothing shows whether another device is at work. A ready command starts well within this time.
constexpr Pause device_latency = 1ms;

Pause processor_time() { return Pause(std::clock() * (Pause(1s).count() / CLOCKS_PER_SEC)); }

/// Tells a stalled driver from a slow one. It adds up pauses and reads no wall clock, so that a suspended
/// process is not taken for either.
class StallDetector {
 public:
  explicit StallDetector(const Device& device) : on_cpu_(is_cpu(device)) {}

  bool is_stalled_after(Pause pause) {
    waited_ += pause;
    if (!on_cpu_) return waited_ > longest_work;
    asleep_ = other_thread_is_busy() ? 0us : asleep_ + pause;
    return asleep_ > longest_sleep || std::min(waited_, processor_time() - start_) > longest_work;
  }

 private:
  bool on_cpu_;
  Pause start_ = processor_time();
  Pause waited_{};
  Pause asleep_{};
};

/// One thread serves all watchdogs in turn, since most of them last for less time than it takes to start one.
class Watcher {
 public:
  struct Watch {
    StallDetector detector;
    Recorder* recorder;
    const Case* each;
    bool is_new = true;  ///< It began during the present pause, which so does not count.
  };

  Watcher() {
    std::thread([this] { run(); }).detach();
  }

  void start(Watch watch) {
    const std::scoped_lock lock(mutex_);
    watch_ = watch;
    started_.notify_one();
  }

  void stop() {
    const std::scoped_lock lock(mutex_);
    watch_.reset();
  }

 private:
  [[noreturn]] void run() {
    for (;; std::this_thread::sleep_for(longest_pause)) {
      std::unique_lock lock(mutex_);
      while (!watch_) started_.wait(lock);
      if (std::exchange(watch_->is_new, false) || !watch_->detector.is_stalled_after(longest_pause)) continue;
      watch_->recorder->abandon(*watch_->each,
                                {.status = Status::timeout, .message = "a call does not return"});
      watch_.reset();
    }
  }

  std::mutex mutex_;
  std::condition_variable started_;
  std::optional<Watch> watch_;
};

/// It is never destroyed, since its thread runs until the process ends.
Watcher& watcher() {
  static auto& only = *new Watcher;
  return only;
}

}  // namespace

void settle(const Device& device) {
  repro::pause();
  await_sleep(device);
}

void await_sleep(const Device& device) {
  if (!is_cpu(device)) std::this_thread::sleep_for(device_latency);
  const Pause start = processor_time();
  // One look may miss a thread that is woken by one which then falls asleep.
  const auto busy_at_either_look = [] {
    const bool at_first = other_thread_is_busy();
    return at_first || other_thread_is_busy();
  };
  for (Pause pause = first_pause; busy_at_either_look() && processor_time() - start < spinning_time;
       pause = std::min(2 * pause, longest_pause))
    std::this_thread::sleep_for(pause);
}

bool eventually(const Device& device, const std::function<bool()>& condition) {
  StallDetector detector(device);
  for (Pause pause = first_pause; !condition(); pause = std::min(2 * pause, longest_pause)) {
    std::this_thread::sleep_for(pause);
    if (detector.is_stalled_after(pause)) return condition();
  }
  return true;
}

Watchdog::Watchdog(const Device& device, Recorder& recorder, const Case& each) {
  watcher().start({StallDetector(device), &recorder, &each});
}

Watchdog::~Watchdog() { watcher().stop(); }

}  // namespace cruller::api
