#include "measure/host.hpp"

#include <glob.h>

#include <algorithm>
#include <cstdio>
#include <functional>

namespace cruller::timing {
namespace {

void for_each_file(const char* pattern, const std::function<void(std::FILE*)>& read) {
  glob_t found{};
  if (glob(pattern, GLOB_NOSORT, nullptr, &found) == 0) {
    for (std::size_t i = 0; i < found.gl_pathc; ++i) {
      if (std::FILE* file = std::fopen(found.gl_pathv[i], "re")) {
        read(file);
        std::fclose(file);
      }
    }
  }
  globfree(&found);
}

}  // namespace

CoreUse core_use() {
  CoreUse total;
  for_each_file("/proc/self/task/*/schedstat", [&](std::FILE* file) {
    CoreUse thread;
    if (std::fscanf(file, "%lf %lf", &thread.running, &thread.waiting) != 2) return;
    total.running += thread.running;
    total.waiting += thread.waiting;
  });
  return total;
}

double waiting_share(const CoreUse& before, const CoreUse& after) {
  const double running = after.running - before.running;
  const double waiting = after.waiting - before.waiting;
  // A thread that ended takes its times with it.
  return running > 0 && waiting > 0 ? waiting / (running + waiting) : 0;
}

std::size_t host_cache_bytes() {
  std::size_t largest = 0;
  for_each_file("/sys/devices/system/cpu/cpu0/cache/index*/size", [&](std::FILE* file) {
    std::size_t kibibytes = 0;
    if (std::fscanf(file, "%zuK", &kibibytes) == 1) largest = std::max(largest, kibibytes * 1024);
  });
  return largest;
}

}  // namespace cruller::timing
