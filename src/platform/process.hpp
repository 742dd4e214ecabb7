#pragma once

#include <sys/types.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "platform/channel.hpp"
#include "platform/files.hpp"
#include "platform/output_log.hpp"

namespace cruller {

/// Whether `Process` would find a program of this name.
bool is_on_path(const std::string& program);

/// How a process ended.
struct Ending {
  bool timed_out = false;
  int signal = 0;
  int code = 0;

  bool clean() const { return !timed_out && signal == 0 && code == 0; }
  /// Whether the signal is one that another process sends, such as the kernel when memory runs out.
  bool was_killed() const;
  /// Such as "SIGSEGV".
  std::string signal_name() const;
  /// Such as "died of SIGSEGV (Segmentation fault)".
  std::string describe() const;
};

/// A child in a process group of its own, with its output captured and a socket as its descriptor 3.
/// The whole group is killed when this is destroyed. Every wait may throw Interrupted, and counts no time
/// in which this process was suspended.
class Process {
 public:
  /// Looks `file` up in PATH. Throws a SetupError if it cannot be started.
  Process(const std::string& file, const std::vector<std::string>& arguments);
  /// Starts this program again, under the same qemu-user if there is one. The first argument is its name.
  static std::unique_ptr<Process> of_this_program(std::vector<std::string> arguments);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Never blocks: what does not fit in the socket goes out while `receive` waits.
  void send(std::string_view message);
  /// The next message. Nothing if the child has ended or stays silent that long.
  std::optional<std::string> receive(double seconds);

  /// What it printed before its next mark, or else so far.
  Printed take_output();
  void watch_output_for(std::string_view line_start) { output_.watch_for(line_start); }

  /// Closes the socket, waits that long for the child to end, and kills what is left.
  Ending end(double seconds);

 private:
  bool has_exited() const;
  /// Moves what can be moved, waiting a short while at most.
  void pump(int milliseconds);
  void send_some();
  bool read_output();
  std::optional<int> kill_and_reap();

  pid_t id_ = 0;
  Descriptor channel_;
  Descriptor output_pipe_;
  std::string outgoing_;
  MessageReader incoming_;
  OutputLog output_;
};

}  // namespace cruller
