#include "platform/cores.hpp"

#include <glob.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <functional>

#include "base/stopwatch.hpp"

namespace cruller {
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
    total.running += thread.running * 1e-9;
    total.waiting += thread.waiting * 1e-9;
  });
  for_each_file("/proc/stat", [&](std::FILE* file) {
    // Linux measures idle time exactly, but only samples the rest.
    double idle = 0;
    double blocked = 0;
    if (std::fscanf(file, "cpu %*f %*f %*f %lf %lf", &idle, &blocked) != 2) return;
    static const Stopwatch clock;
    total.busy = static_cast<double>(sysconf(_SC_NPROCESSORS_ONLN)) * clock.seconds() -
                 (idle + blocked) * core_use_tick;
  });
  return total;
}

std::size_t host_cache_bytes() {
  std::size_t largest = 0;
  for_each_file("/sys/devices/system/cpu/cpu0/cache/index*/size", [&](std::FILE* file) {
    std::size_t kibibytes = 0;
    if (std::fscanf(file, "%zuK", &kibibytes) == 1) largest = std::max(largest, kibibytes * 1024);
  });
  return largest;
}

}  // namespace cruller
