#include "timing/host.hpp"

#include <glob.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <functional>
#include <thread>

#include "base/stopwatch.hpp"
#include "timing/statistics.hpp"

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

constexpr double tick = 0.01;  // The unit of /proc/stat.
constexpr std::size_t piece = 1 << 16;

/// Not memcpy, whose stores may bypass the caches as a kernel's do not.
void copy_piece(const std::uint64_t* __restrict from, std::uint64_t* __restrict to) {
  for (std::size_t i = 0; i < piece; ++i) to[i] = from[i] + 1;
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
    total.busy =
        static_cast<double>(sysconf(_SC_NPROCESSORS_ONLN)) * clock.seconds() - (idle + blocked) * tick;
  });
  return total;
}

double waiting_share(const CoreUse& before, const CoreUse& after) {
  const double running = after.running - before.running;
  // The threads also wait for each other, which is the driver's own doing.
  const double others = after.busy - before.busy - running - tick;
  const double waiting = std::min(after.waiting - before.waiting, others);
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

HostCopy::HostCopy(std::size_t bytes, std::size_t threads)
    : from_(bytes / sizeof(std::uint64_t), 1), to_(from_.size()), threads_(threads) {}

double HostCopy::rate() {
  constexpr std::size_t passes = 5;
  const std::size_t pieces = from_.size() / piece;
  // One pass follows another without a pause, so that starting the threads is not timed.
  std::atomic<std::size_t> next = 0;
  std::vector<double> starts(passes + 1);
  const Stopwatch watch;
  const auto work = [&] {
    for (std::size_t ticket = 0; (ticket = next++) <= passes * pieces;) {
      if (ticket % pieces == 0) starts[ticket / pieces] = watch.seconds();
      if (ticket < passes * pieces)
        copy_piece(&from_[ticket % pieces * piece], &to_[ticket % pieces * piece]);
    }
  };
  {
    std::vector<std::jthread> others;
    for (std::size_t i = 1; i < threads_; ++i) others.emplace_back(work);
    work();
  }
  std::vector<double> seconds;
  for (std::size_t pass = 0; pass < passes; ++pass) seconds.push_back(starts[pass + 1] - starts[pass]);
  return 2.0 * static_cast<double>(pieces * piece * sizeof(std::uint64_t)) / estimate(seconds).median / 1e9;
}

}  // namespace cruller::timing
