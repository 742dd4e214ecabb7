#pragma once

#include <functional>

#include "model/batches.hpp"
#include "opencl/context.hpp"
#include "supervisor/protocol.hpp"

namespace cruller {

/// The side of a worker that calls OpenCL: it holds the device, and lets suites run their cases on it.
class BatchRunner {
 public:
  /// Takes the replies from `begin` to `give_up`, one at a time. The process ends after a `give_up`.
  using Replies = std::function<void(protocol::Reply reply)>;

  /// Loads the driver. Throws if there is no device that suits the settings.
  BatchRunner(Settings settings, const KernelPath& kernels);

  DeviceIdentity device() const;
  /// Every case gets a `finish`.
  void run(std::span<const Case> batch, const Replies& replies);
  /// Only a crash or a hang matters here: a device that refuses the kernel fails its cases quickly.
  void run_trivial_kernel();

 private:
  Settings settings_;
  Context context_;
};

}  // namespace cruller
