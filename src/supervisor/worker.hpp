// The supervisor's side of one worker process.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "cli/options.hpp"
#include "model/batches.hpp"
#include "platform/process.hpp"

namespace cruller {

/// Hears how a run goes. The calls come from several threads; a `lane` stands for one of them.
class Observer {
 public:
  virtual ~Observer() = default;

  /// The cases that a lane's worker is at. `waiting` says that the worker starts once this returns.
  virtual void working_on(std::size_t /*lane*/, std::span<const Case> /*cases*/, bool /*waiting*/) {}
  virtual void advanced(std::size_t /*lane*/, double /*fraction*/) {}
  /// A second result for a case replaces the first.
  virtual void finished(Result&& /*result*/) {}
  /// Whatever was to be learnt from a worker's exit after these cases has been reported.
  virtual void exit_checked(std::span<const Case> /*cases*/) {}
  virtual void offered(const std::string& /*name*/, const std::string& /*c_program*/) {}
  virtual void building(const std::string& /*options*/, const std::string& /*source*/) {}
  virtual void incident(Incident&& /*incident*/) {}
};

/// Why a worker could not go on.
struct Trouble {
  Status status = Status::crash;
  std::string message;
  std::string output;
  double seconds = 0;
  bool killed = false;  ///< By somebody else's signal, which says little about the case.
};

class Worker {
 public:
  /// Starts the process, and does not wait for it.
  explicit Worker(const Options& options);

  /// Waits until it has a device, and gives its answer. Throws a SetupError if it gets none.
  const std::string& greeting();

  struct Attempt {
    std::optional<Trouble> trouble;
    Batch finished;
    Batch suspects;  ///< Under way when the trouble came.
    Batch untouched;
  };
  /// After trouble the worker is gone.
  Attempt run(std::span<const Case> batch, Observer& observer, std::size_t lane);

  /// Lets it release the driver and exit.
  std::optional<Trouble> stop();

  /// Whether it has grown so large that a fresh one should take over.
  bool is_bloated() const;
  /// Whether it ended by `Recorder::abandon`.
  bool has_retired() const { return process_ == nullptr; }

 private:
  void start();
  Trouble trouble_of(const Ending& ending, std::string_view when);

  const Options& options_;
  std::unique_ptr<Process> process_;
  std::optional<std::string> greeting_;
  bool on_oclgrind_ = false;
  std::size_t peak_kibibytes_ = 0;
};

}  // namespace cruller
