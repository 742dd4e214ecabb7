#include "cli/benchmark_threads.hpp"

#include <sched.h>
#include <unistd.h>

#include <cstdlib>

namespace cruller {

void pin_driver_threads(const Options& options) {
  if (options.kind != Kind::benchmark || options.settings.workers != 1) return;
  // PoCL counts cores from 0, so it would escape a narrower choice of them.
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0 || CPU_COUNT(&cores) != sysconf(_SC_NPROCESSORS_ONLN))
    return;
  setenv("POCL_AFFINITY", "1", /*replace=*/0);
}

}  // namespace cruller
