#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/cause.hpp"
#include "repro/macros.hpp"
#include "repro/trace.hpp"

namespace cruller::repro {

/// The failure that a program is to show.
struct Subject {
  std::string case_name;
  std::string device_name;
  Cause cause;
  bool is_generated = false;                     ///< Its kernel may be undefined for any other data.
  double timeout = 0;                            ///< Of the run, in seconds.
  std::vector<std::string_view> access_reports;  ///< See `DriverProfile`.
};

/// The part of a trace that a program repeats.
struct Draft {
  std::set<StepIndex> steps;
  std::vector<Check> checks;
  std::optional<StepIndex> failing_call;

  /// A sub-buffer whose parent is used for nothing else becomes a buffer, and so loses its guard zones.
  bool plain_buffers = false;
  bool zero_data = false;
  bool dirty_heap = false;  ///< For a driver that uses memory which it never set.
  /// The kernels that stay beside those that the steps create. None for the whole sources.
  std::optional<Names> other_kernels;
};

/// The options with which the program that a step creates is built.
std::string build_options_of(const Trace& trace, StepIndex creation);

struct CProgram {
  std::string text;
  std::string module;  ///< A copy of the last SPIR-V module in it, if any.
};

/// A C program that needs only OpenCL. `remark` goes into its first comment.
CProgram c_program(const Trace& trace, const Draft& draft, const Subject& subject,
                   std::string_view remark = {});

}  // namespace cruller::repro
