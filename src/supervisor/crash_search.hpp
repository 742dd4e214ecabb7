// Finds the cases to blame for a worker that crashed or hung. The rule is the same throughout: a case is
// blamed only for a failure that came again in a fresh worker. One that never comes again is an incident.
#pragma once

#include <atomic>
#include <functional>
#include <stdexcept>

#include "supervisor/worker.hpp"

namespace cruller {

/// What all the slots of a run share.
struct Supervision {
  const Settings& settings;
  Observer& observer;
  std::function<std::unique_ptr<Worker>()> start_worker;
  std::atomic<int> bad_exits = 0;  ///< How many cases have been blamed for one.
  std::atomic<int> lost_work = 0;  ///< Since the device was last seen to work, in the cost of a crash.
};

/// Not even a trivial kernel runs, so there is no point in going on.
struct DeviceWedged : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class CrashSearch {
 public:
  CrashSearch(Supervision& supervision, std::size_t slot) : supervision_(supervision), slot_(slot) {}

  /// Call it for each worker that is lost. Throws DeviceWedged.
  void note_lost_worker(const WorkerFailure& failure);

  /// Runs a suspect alone and gives it its result. Says whether the worker failed again.
  bool fails_alone(const Case& suspect);
  /// For a failure that no suspect shows alone: blames the smallest set that shows it, or reports an
  /// incident. `earlier` are the cases that the worker had finished.
  void blame_set(const WorkerFailure& failure, const Batch& earlier, const Batch& suspects);
  /// For a worker that ran these cases well, and then ended badly.
  void blame_exit(const WorkerFailure& failure, const Batch& cases);

  /// Runs cases as `-j1` with their names would, only to see whether the worker lives and exits.
  std::optional<WorkerFailure> replay(std::span<const Case> cases);

 private:
  bool bisect_exit(std::span<const Case> cases);
  /// Blames a small set and gives nothing, or else says why it did not.
  std::optional<std::string> search_set(const WorkerFailure& failure, const Batch& earlier,
                                        const Batch& suspects);
  void blame(const Case& guilty, Result result, const Batch& set = {});
  void report_incident(const WorkerFailure& failure, const std::string& circumstances, const Batch& during);

  Supervision& supervision_;
  std::size_t slot_;
};

/// Passes on where a worker stands, and keeps its last result to itself.
class QuietObserver : public Observer {
 public:
  explicit QuietObserver(Observer& real) : real_(real) {}
  void handing_out(std::size_t slot, std::span<const Case> cases) override { real_.handing_out(slot, cases); }
  void working_on(std::size_t slot, std::span<const Case> cases) override { real_.working_on(slot, cases); }
  void finished(Result&& result) override { last = std::move(result); }

  Result last;

 private:
  Observer& real_;
};

}  // namespace cruller
