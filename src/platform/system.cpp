#include "platform/system.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <utility>

namespace cruller {

std::size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<std::size_t>(CPU_COUNT(&cores)) : 1;
}

bool may_use_every_core() { return std::cmp_equal(usable_cores(), sysconf(_SC_NPROCESSORS_ONLN)); }

std::size_t peak_memory() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<std::size_t>(usage.ru_maxrss) * 1024;
}

std::FILE* console() {
  static std::FILE* const own = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), "w");
  return own != nullptr ? own : stdout;
}

std::optional<std::size_t> terminal_columns() {
  if (isatty(fileno(console())) == 0) return std::nullopt;
  winsize size{};
  return ioctl(fileno(console()), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace cruller
