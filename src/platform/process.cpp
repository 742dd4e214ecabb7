#include "platform/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <ranges>
#include <thread>
#include <utility>

#include "base/errors.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "platform/interrupt.hpp"

namespace cruller {
namespace {

constexpr int tick_milliseconds = 50;
/// A process stuck in a GPU driver may outlast SIGKILL; after this it is left behind.
constexpr double seconds_to_die = 10;

pid_t spawn(const std::string& file, const std::vector<std::string>& arguments, int output, int channel) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, channel, channel_descriptor);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all_signals;
  sigfillset(&all_signals);
  posix_spawnattr_setsigdefault(&attributes, &all_signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);

  std::vector<char*> words;
  words.reserve(arguments.size() + 1);
  for (const std::string& argument : arguments) words.push_back(const_cast<char*>(argument.c_str()));
  words.push_back(nullptr);
  pid_t id = 0;
  const int error = posix_spawnp(&id, file.c_str(), &actions, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw SetupError(format("cannot start {}: {}", arguments.front(), std::strerror(error)));
  return id;
}

/// Gives what is there to read to a reader. Closes the descriptor at its end.
bool read_some(Descriptor& from, auto& reader) {
  std::array<char, 65536> block;
  const ssize_t count = from ? read(from.get(), block.data(), block.size()) : 0;
  if (count > 0) reader.append({block.data(), static_cast<std::size_t>(count)});
  if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) from = Descriptor();
  return count > 0;
}

/// Counts the time of a wait that looks at it on every tick. A far longer gap means that this process was
/// suspended, most likely with its children, which then had no time to answer.
class WaitingTime {
 public:
  double seconds() {
    constexpr double longest_gap = 5 * tick_milliseconds * 1e-3;
    return total_ += std::min(std::exchange(since_last_look_, {}).seconds(), longest_gap);
  }

 private:
  Stopwatch since_last_look_;
  double total_ = 0;
};

/// The words of a `cmdline` file of /proc, empty ones too; none if it cannot be read.
std::vector<std::string> command_line_in(const std::string& file) try {
  return std::views::split(read_bytes(file), '\0') | std::ranges::to<std::vector<std::string>>();
} catch (const SetupError&) {
  return {};
}

/// The qemu-user command that this program runs under, if any. qemu hides itself from the process's own
/// files in /proc, but not from those of a thread.
std::vector<std::string> emulator_command() {
  std::vector<std::string> real = command_line_in("/proc/thread-self/cmdline");
  const std::size_t own_words = command_line_in("/proc/self/cmdline").size();
  if (real.size() <= own_words ||
      !std::filesystem::path(real.front()).filename().string().starts_with("qemu-"))
    return {};
  real.resize(real.size() - own_words);
  return real;
}

}  // namespace

std::unique_ptr<Process> Process::of_this_program(std::vector<std::string> arguments) {
  // This path holds even if the file is rebuilt while the program runs.
  constexpr const char* own_executable = "/proc/self/exe";
  static const std::vector<std::string> emulator = emulator_command();
  if (emulator.empty()) return std::make_unique<Process>(own_executable, arguments);
  // Without binfmt_misc, the kernel cannot start a program of another architecture.
  arguments.front() = std::filesystem::read_symlink(own_executable);
  arguments.insert_range(arguments.begin(), emulator);
  return std::make_unique<Process>(emulator.front(), arguments);
}

bool is_on_path(const std::string& program) {
  const char* path = std::getenv("PATH");
  return std::ranges::any_of(split(path != nullptr ? path : "", ":"), [&](const std::string& folder) {
    return access((folder + '/' + program).c_str(), X_OK) == 0;
  });
}

bool Ending::was_killed() const { return signal == SIGKILL || signal == SIGTERM; }

std::string Ending::signal_name() const {
  // Baselines store these names, and only glibc has a function for them.
  constexpr std::pair<int, const char*> names[] = {
      {SIGABRT, "ABRT"}, {SIGALRM, "ALRM"}, {SIGBUS, "BUS"},   {SIGFPE, "FPE"},   {SIGHUP, "HUP"},
      {SIGILL, "ILL"},   {SIGINT, "INT"},   {SIGKILL, "KILL"}, {SIGPIPE, "PIPE"}, {SIGQUIT, "QUIT"},
      {SIGSEGV, "SEGV"}, {SIGSYS, "SYS"},   {SIGTERM, "TERM"}, {SIGTRAP, "TRAP"}, {SIGUSR1, "USR1"},
      {SIGUSR2, "USR2"}, {SIGXCPU, "XCPU"}, {SIGXFSZ, "XFSZ"}};
  for (const auto& [number, name] : names) {
    if (number == signal) return format("SIG{}", name);
  }
  return format("signal {}", signal);
}

std::string Ending::describe() const {
  if (timed_out) return "hung";
  if (signal == 0) return format("exited with code {}", code);
  return format("died of {} ({})", signal_name(), strsignal(signal));
}

Process::Process(const std::string& file, const std::vector<std::string>& arguments) {
  std::array<int, 2> sockets{-1, -1};
  std::array<int, 2> pipe_ends{-1, -1};
  const bool opened = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) == 0 &&
                      pipe2(pipe_ends.data(), O_CLOEXEC) == 0;
  channel_ = Descriptor(sockets[0]);
  output_pipe_ = Descriptor(pipe_ends[0]);
  const Descriptor their_channel(sockets[1]);
  const Descriptor their_output(pipe_ends[1]);
  if (!opened) throw SetupError(format("cannot start {}: {}", arguments.front(), std::strerror(errno)));
  fcntl(channel_.get(), F_SETFL, O_NONBLOCK);
  fcntl(output_pipe_.get(), F_SETFL, O_NONBLOCK);
  id_ = spawn(file, arguments, their_output.get(), their_channel.get());
}

Process::~Process() { kill_and_reap(); }

bool Process::has_exited() const {
  siginfo_t info{};
  return id_ == 0 || waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         info.si_pid != 0;
}

bool Process::read_output() { return read_some(output_pipe_, output_); }

void Process::send(std::string_view message) {
  outgoing_ += framed(message);
  send_some();
}

void Process::send_some() {
  const ssize_t sent = ::send(channel_.get(), outgoing_.data(), outgoing_.size(), MSG_NOSIGNAL);
  if (sent > 0) outgoing_.erase(0, static_cast<std::size_t>(sent));
}

void Process::pump(int milliseconds) {
  std::array<pollfd, 3> watched{
      {{interrupt_descriptor(), POLLIN, 0},
       {output_pipe_.get(), POLLIN, 0},
       {channel_.get(), static_cast<short>(outgoing_.empty() ? POLLIN : POLLIN | POLLOUT), 0}}};
  poll(watched.data(), watched.size(), milliseconds);
  if (watched[0].revents != 0) throw Interrupted{};
  if (watched[1].revents != 0) read_output();
  if ((watched[2].revents & POLLOUT) != 0) send_some();
  if ((watched[2].revents & ~POLLOUT) != 0) read_some(channel_, incoming_);
}

std::optional<std::string> Process::receive(double seconds) {
  WaitingTime silence;
  for (bool last_look = false;;) {
    if (auto message = incoming_.take()) return message;
    if (last_look || !channel_) return std::nullopt;
    // A grandchild may hold the socket open after the child's death.
    last_look = silence.seconds() > seconds || (silence.seconds() > tick_milliseconds * 1e-3 && has_exited());
    pump(last_look ? 0 : tick_milliseconds);
  }
}

Printed Process::take_output() {
  // A pipe holds far less than this, so a grandchild that never stops printing cannot keep us here.
  for (int reads = 0; reads < 64 && !output_.has_marked() && read_output();) ++reads;
  return output_.take();
}

std::optional<int> Process::kill_and_reap() {
  if (id_ == 0) return std::nullopt;
  // The child is not reaped yet, so its group's number cannot have passed to another.
  kill(-id_, SIGKILL);
  kill(id_, SIGKILL);
  WaitingTime waited;
  while (!has_exited() && waited.seconds() < seconds_to_die)
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  int status = 0;
  return waitpid(std::exchange(id_, 0), &status, WNOHANG) > 0 ? std::optional(status) : std::nullopt;
}

Ending Process::end(double seconds) {
  if (channel_) shutdown(channel_.get(), SHUT_WR);
  outgoing_.clear();
  WaitingTime waited;
  // A child whose socket has closed is as good as gone, and gets a moment even past its deadline.
  while (!has_exited() && waited.seconds() < (channel_ ? seconds : std::max(seconds, 1.0))) {
    pump(channel_ ? tick_milliseconds : 0);
    if (!channel_) std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  const bool in_time = has_exited();
  const std::optional<int> status = kill_and_reap();
  if (!in_time || !status) return {.timed_out = true};
  return WIFSIGNALED(*status) ? Ending{.signal = WTERMSIG(*status)} : Ending{.code = WEXITSTATUS(*status)};
}

}  // namespace cruller
