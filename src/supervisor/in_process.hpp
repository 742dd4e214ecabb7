// `--in-process`, for a debugger, a profiler or an emulator that cannot follow a worker process.
#pragma once

#include "model/settings.hpp"
#include "opencl/kernel_path.hpp"

namespace cruller {

/// Loads the driver here, and makes every later worker run its cases on the calling thread. A crash then ends
/// the run, and nothing ends a hang.
void work_in_this_process(const Settings& settings, const KernelPath& kernels);

}  // namespace cruller
