// One case of a table row as a benchmark.
#pragma once

#include "model/suite.hpp"
#include "suites/rows/checker.hpp"
#include "suites/rows/source.hpp"

namespace cruller::rows {

class TimedCase {
 public:
  /// Throws a Skip if the device cannot run it.
  TimedCase(const Overload& overload, int width, const Environment& environment);

  KernelSection section() const { return {.layout = &layout_, .timed = true}; }
  /// `kernel` is that of the section. Throws a Failure, and gives no figure, if a result is wrong.
  Measurement measure(cl_kernel kernel) const;

 private:
  void verify(cl_mem blocks, std::size_t items) const;

  const Environment& environment_;
  CaseCalls calls_;
  BufferSizes sizes_;  ///< Of the input, and of one block of the output.
  Layout layout_;
};

}  // namespace cruller::rows
