#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace cruller {

/// A child prints this to end one piece of its output.
constexpr std::string_view output_mark{"\0\x1e<end of case>\x1e\0", 17};

/// One piece of a process's output.
struct Printed {
  std::string text;          ///< Its start and its end, if there was much.
  std::string watched_line;  ///< The first line that was watched for, wherever it stood.
};

/// Cuts a process's output at the marks, in bounded memory.
class OutputLog {
 public:
  void watch_for(std::string_view line_start) { watched_.push_back('\n' + std::string(line_start)); }
  void append(std::string_view bytes);

  bool has_marked() const { return !marked_.empty(); }
  /// Up to the next mark, or else all that is left.
  Printed take();

 private:
  void add_to_open(std::string_view text);

  std::vector<std::string> watched_;
  std::deque<Printed> marked_;
  Printed open_;
  std::string unscanned_;  ///< Might be the start of a mark.
};

}  // namespace cruller
