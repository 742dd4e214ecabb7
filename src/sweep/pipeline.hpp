// Keeps the device and all the host's cores busy on a long series of jobs.
#pragma once

#include <cstddef>
#include <functional>

namespace cruller::sweep {

/// A job passes through these four steps in one slot, which then takes the next job.
class Stages {
 public:
  virtual ~Stages() = default;

  /// On any thread.
  virtual void prepare(std::size_t slot, std::size_t job) = 0;
  /// These two run on the caller's thread alone, so no driver is ever entered by two threads.
  virtual void submit(std::size_t slot) = 0;
  virtual void wait(std::size_t slot) = 0;
  /// On any thread.
  virtual void judge(std::size_t slot, std::size_t job) = 0;
};

struct PipelineShape {
  std::size_t jobs;
  std::size_t slots;
  std::size_t threads;
};

/// Reports the fraction done on the caller's thread, a few times a second. Rethrows a step's exception.
void run_pipeline(Stages& stages, PipelineShape shape, const std::function<void(double)>& progress);

}  // namespace cruller::sweep
