#pragma once

#include "platform/process.hpp"
#include "supervisor/protocol.hpp"
#include "supervisor/worker.hpp"

namespace cruller {

/// A worker that is this executable again, in `worker_main`.
class WorkerProcess : public Worker {
 public:
  /// Starts the process, and does not wait for it.
  explicit WorkerProcess(Settings settings);

  /// Waits until it has a device, and gives its `ready`. Throws a SetupError if it gets none.
  const protocol::Reply& greeting();

  DeviceIdentity device() override { return greeting().device.value(); }
  Attempt run(std::span<const Case> batch, Observer& observer, std::size_t slot) override;
  std::optional<WorkerFailure> check_device() override;
  std::optional<WorkerFailure> stop() override;
  bool is_bloated() const override;

 private:
  enum class Stage { start, run, exit };

  void start();
  WorkerFailure failure_of(const Ending& ending, Stage stage);

  Settings settings_;
  std::unique_ptr<Process> process_;
  std::optional<protocol::Reply> greeting_;
  double peak_memory_ = 0;
};

}  // namespace cruller
