#pragma once

#include <functional>
#include <optional>
#include <string>

#include "repro/c_program.hpp"

namespace cruller::repro {

/// How a program ran.
struct Execution {
  bool shows_bug = false;
  std::string output;
};

/// Compiles and runs a program. Throws a SetupError if there is no compiler, or it refuses the program.
using Execute = std::function<Execution(const std::string& program)>;

struct Reproducer {
  CProgram program;              ///< Empty if the trace has no call.
  std::string output;            ///< What it printed.
  std::string doubt;             ///< Why it may not show the bug; empty if it was seen to.
  bool may_try_another = false;  ///< Another case of the same cause might give a better one.
};

/// The smallest program that a few trials find to show the failure. It drops only what cannot change the
/// right result, so that a sound driver still passes.
Reproducer reduce(const Trace& trace, const Subject& subject, const Execute& execute);

}  // namespace cruller::repro
