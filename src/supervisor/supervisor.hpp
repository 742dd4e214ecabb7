// Runs batches on parallel workers. The process that does so never calls OpenCL.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "supervisor/worker.hpp"

namespace cruller {

/// Calls `work` for each lane, the first on this thread. An error stops the others, and is thrown again.
void in_parallel(std::size_t lanes, const std::function<void(std::size_t lane)>& work);

/// Returns when every case has a result and every worker is gone. Throws Interrupted, or the first
/// error of any lane. `started` is a worker that is there already.
void supervise(std::vector<Batch> batches, const Options& options, Observer& observer,
               std::unique_ptr<Worker> started = nullptr);

/// Runs cases in fresh workers, apart from the run's own record, and gives their results in order.
std::vector<Result> run_afresh(std::span<const Case> cases, const Options& options);

}  // namespace cruller
