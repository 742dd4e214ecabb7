#pragma once

#include "cl/kernel_path.hpp"
#include "runner/options.hpp"

namespace cruller {

/// The life of a worker process, the only kind that loads a driver. Returns its exit code.
int worker_main(const Options& options, const KernelPath& kernels);

}  // namespace cruller
