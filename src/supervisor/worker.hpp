// The supervisor's side of one worker.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "model/batches.hpp"

namespace cruller {

/// Hears how a run goes. The calls come from several threads, one for each slot that holds a worker.
class Observer {
 public:
  virtual ~Observer() = default;

  /// The slot's worker starts on these cases once this returns.
  virtual void handing_out(std::size_t slot, std::span<const Case> cases) { working_on(slot, cases); }
  virtual void working_on(std::size_t /*slot*/, std::span<const Case> /*cases*/) {}
  virtual void advanced(std::size_t /*slot*/, double /*fraction*/) {}
  /// Asked before each new batch.
  virtual bool wants_more() { return true; }
  /// A second result for a case replaces the first.
  virtual void finished(Result&& /*result*/) {}
  virtual void incident(Incident&& /*incident*/) {}
};

/// Why a worker could not go on.
struct WorkerFailure {
  Result result;        ///< What a case gets if it is to blame.
  bool killed = false;  ///< By somebody else's signal, which says little about the case.
};

/// Runs cases on the device. After a failure it is of no more use.
class Worker {
 public:
  virtual ~Worker() = default;

  /// Waits until it has a device. Throws a SetupError if it gets none.
  virtual DeviceIdentity device() = 0;

  struct Attempt {
    std::optional<WorkerFailure> failure;
    Batch finished;
    Batch suspects;  ///< Under way when the failure came.
    Batch untouched;
    Batch damaging;  ///< The finished cases that failed in a way which may have damaged the worker.
  };
  virtual Attempt run(std::span<const Case> batch, Observer& observer, std::size_t slot) = 0;

  /// Builds and runs a trivial kernel, only to see whether the worker survives that.
  virtual std::optional<WorkerFailure> check_device() = 0;
  /// Lets it release the driver and exit.
  virtual std::optional<WorkerFailure> stop() = 0;
  /// Whether it has grown so large that a fresh one should take over.
  virtual bool is_bloated() const = 0;
};

/// A new process, unless `work_in_this_process` has been called.
std::unique_ptr<Worker> start_worker(const Settings& settings);

}  // namespace cruller
