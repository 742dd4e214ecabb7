#pragma once

#include <functional>
#include <string>

#include "model/settings.hpp"
#include "opencl/kernel_path.hpp"

namespace cruller {

/// The life of a worker process, the only kind that loads a driver. Returns its exit code. `add_suites`
/// registers the same suites for the run's settings as it did in the supervisor.
int worker_main(const std::string& program, const KernelPath& kernels,
                const std::function<void(const Settings&)>& add_suites);

}  // namespace cruller
