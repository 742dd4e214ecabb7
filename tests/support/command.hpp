// Runs the built programs as a user would.
#pragma once

#include <string>
#include <vector>

#include "model/run.hpp"

namespace cruller::testing {

using Words = std::vector<std::string>;

std::string source_path(const std::string& relative);
std::string binary_path(const std::string& relative);

struct Outcome {
  /// Throws if the run has no such result.
  const Result& operator[](const std::string& name) const;
  /// The names of the results with a status.
  Words with(Status status) const;

  int code = 0;  ///< 128 + N after signal N.
  std::string out;
  std::string err;
  Run run;  ///< Empty unless `run_suite` ran it and it wrote its JSON.
};

/// `variables` are like "NAME=value".
Outcome run_command(const Words& command, const Words& variables = {});

/// The variables that plant faults, which are lines of the language in tests/README.md.
Words planted(const std::string& faults);

/// Runs a runner, given by its path under the build folder, and loads its `--json` file.
Outcome run_suite(const std::string& runner, Words arguments, const Words& variables = {});

inline Outcome utest_run(const Words& arguments, const Words& variables = {}) {
  return run_suite("utests/utest_run", arguments, variables);
}
inline Outcome benchmark_run(const Words& arguments, const Words& variables = {}) {
  return run_suite("benchmark/benchmark_run", arguments, variables);
}

}  // namespace cruller::testing
