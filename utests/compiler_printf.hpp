// Catches what the kernels of the printf tests write.
#pragma once

#include "compiler_support.hpp"

namespace compiler_support {

/// What `kernel(in, done, more...)` prints over the range that is set. Each work-item must set its `done`.
template <class In, class... More>
std::string output_of_kernel(const std::vector<In>& in, const More&... more) {
  constexpr cl_int not_run = -1000;
  std::vector<cl_int> done(globals[0], not_run);
  std::string text = cruller::printed_by([&] { done = run_kernel(in, done, more...); });
  for (const cl_int mark : done) OCL_ASSERTM(mark != not_run, "the kernel did not run");
  return text;
}

/// Gives `text`, but skips if it is empty because the driver's stream, which is its own choice, is not
/// stdout.
std::string from_stdout(std::string text);

}  // namespace compiler_support
