#pragma once

#include <deque>
#include <string>
#include <string_view>

namespace cruller {

/// What a process printed for one case.
struct Printed {
  std::string text;   ///< Its start and its end, if there was much.
  std::string alarm;  ///< The first line, wherever it stood, that reads as Oclgrind's report of a bad access.
};

/// Cuts a process's output at the protocol's marks, in bounded memory.
class OutputLog {
 public:
  void append(std::string_view bytes);

  bool has_marked() const { return !marked_.empty(); }
  /// Up to the next mark, or else all that is left.
  Printed take();

 private:
  void add_to_open(std::string_view text);

  std::deque<Printed> marked_;
  Printed open_;
  std::string unscanned_;  ///< Might be the start of a mark.
};

}  // namespace cruller
