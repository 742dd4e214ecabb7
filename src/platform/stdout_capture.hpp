#pragma once

#include <string>

#include "platform/files.hpp"

namespace cruller {

/// Sends standard output to a file in memory while it lives. Throws a SetupError if it cannot.
class StdoutCapture {
 public:
  StdoutCapture();
  StdoutCapture(const StdoutCapture&) = delete;
  StdoutCapture& operator=(const StdoutCapture&) = delete;
  ~StdoutCapture();

  /// The first `limit` bytes of what has been printed.
  std::string text(std::size_t limit) const;

 private:
  Descriptor file_;
  Descriptor saved_;
};

}  // namespace cruller
