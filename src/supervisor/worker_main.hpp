#pragma once

#include "cli/options.hpp"
#include "opencl/kernel_path.hpp"

namespace cruller {

/// The life of a worker process, the only kind that loads a driver. Returns its exit code.
int worker_main(const Options& options, const KernelPath& kernels);

}  // namespace cruller
