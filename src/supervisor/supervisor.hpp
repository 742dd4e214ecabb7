// The supervisor runs batches on parallel workers, and never calls OpenCL itself.
//
// Each worker has a slot and a thread (`WorkerSlot`). The slot hands the worker one batch at a time, and
// passes its results to an `Observer`. If the worker crashes or falls silent, `CrashSearch` finds the guilty
// cases in fresh workers, and the slot goes on with a new one.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "supervisor/crash_search.hpp"

namespace cruller {

/// Calls `work` for each slot, the first on this thread. An error stops the others, and is thrown again.
void in_parallel(std::size_t slots, const std::function<void(std::size_t slot)>& work);

/// With the workers of `start_worker`.
Supervision supervision_for(const Settings& settings, Observer& observer);

/// Returns when every case has a result, or the observer wants no more, and every worker is gone. Throws
/// Interrupted, DeviceWedged, or the first error of any slot. `started` is a worker that is there already.
void supervise(std::vector<Batch> batches, const Settings& settings, Observer& observer,
               std::unique_ptr<Worker> started = nullptr);

struct Rerun {
  std::vector<Result> results;  ///< In the order of the cases.
  std::vector<Incident> incidents;
};

/// Runs cases in fresh workers, apart from the run's own record.
Rerun run_afresh(std::span<const Case> cases, const Settings& settings);

}  // namespace cruller
