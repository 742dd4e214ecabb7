#include "platform/interrupt.hpp"

#include <sys/eventfd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <initializer_list>

namespace cruller {
namespace {

std::atomic<int> caught_signal = 0;

void on_signal(int signal) {
  const int saved = errno;
  caught_signal = signal;
  interrupt();
  errno = saved;
}

}  // namespace

int interrupt_descriptor() {
  static const int descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  return descriptor;
}

void interrupt() { eventfd_write(interrupt_descriptor(), 1); }

void throw_if_interrupted() {
  if (caught_signal != 0) throw Interrupted{};
}

int interrupting_signal() { return caught_signal; }

void catch_interrupts() {
  interrupt_descriptor();
  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGQUIT}) sigaction(signal, &action, nullptr);
  // A run under nohup outlives its terminal.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);  // If our parent ignored it, no child could be waited for.
}

}  // namespace cruller
