#pragma once

#include <memory>
#include <set>

#include "supervisor/crash_search.hpp"

namespace cruller {

/// Into how many parts suspects are split: many, since each further level may cost a whole timeout.
constexpr std::size_t suspect_parts = 32;

/// Runs batches one after another on a worker. When that dies or hangs, it runs the cases that were under
/// way in ever smaller parts, and goes on with the rest in a new worker.
class WorkerSlot {
 public:
  WorkerSlot(Supervision& supervision, std::size_t index, std::unique_ptr<Worker> started = nullptr)
      : supervision_(supervision), index_(index), search_(supervision, index), worker_(std::move(started)) {}

  /// Every case gets a result.
  void run(Batch batch);
  /// Runs a case in a worker that has at most skipped others, and lets that exit. Gives the result in place
  /// of reporting it; nothing if somebody else killed the worker.
  std::optional<Result> try_alone(const Case& each);
  /// Notes finished cases whose worker was lost. `close` sees whether a worker can exit after them.
  void check_exit_later(std::span<const Case> cases);
  /// Lets the worker exit, which may go wrong too.
  void close();

 private:
  Worker& worker();
  bool needs_own_exit(const Case& each) const;
  void stop_worker();
  bool rerun_suspects(const Batch& suspects);

  Supervision& supervision_;
  std::size_t index_;
  CrashSearch search_;
  std::unique_ptr<Worker> worker_;
  Batch history_;         ///< What the present worker has finished.
  Batch exit_unchecked_;  ///< Finished cases after which no worker has been seen to exit well.
  std::set<std::string> damaging_;
  bool has_seen_failure_ = false;
};

}  // namespace cruller
