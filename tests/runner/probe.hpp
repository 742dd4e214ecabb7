#pragma once

#include <gmock/gmock.h>

#include "platform/files.hpp"
#include "support/command.hpp"
#include "support/scratch.hpp"

namespace cruller::testing {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

/// The runner of tests/probes.
inline Outcome probe_run(const Words& arguments, const Words& variables = {}) {
  return run_suite("tests/probe_run", arguments, variables);
}

/// The same without a `--json` file of its own.
inline Outcome probe_command(Words arguments, const Words& variables = {}) {
  arguments.insert(arguments.begin(), binary_path("tests/probe_run"));
  return run_command(arguments, variables);
}

}  // namespace cruller::testing
