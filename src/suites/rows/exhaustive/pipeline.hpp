// Keeps the device and all the host's cores busy on a long series of jobs.
#pragma once

#include <cstddef>
#include <functional>

namespace cruller::rows {

/// A job passes through these four steps in one slot, which then takes the next job.
class Stages {
 public:
  virtual ~Stages() = default;

  /// On any thread.
  virtual void prepare(std::size_t slot, std::size_t job) = 0;
  /// In `run_pipeline`, these two run on the caller's thread.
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

/// Hears the fraction done on the caller's thread, a few times a second while it grows.
using ProgressCallback = std::function<void(double)>;

/// Any thread takes any slot, and only the caller's enters the driver. Rethrows a step's exception.
void run_pipeline(Stages& stages, PipelineShape shape, const ProgressCallback& progress);

/// Each slot has a thread that takes it through all steps, so that its data stay in one core's caches.
void run_side_by_side(Stages& stages, std::size_t jobs, std::size_t slots, const ProgressCallback& progress);

}  // namespace cruller::rows
