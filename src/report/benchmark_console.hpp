#pragma once

#include <string>

#include "model/run.hpp"

namespace cruller {

/// The console's line, with its newline, for a result that has a measurement.
std::string benchmark_line(const Result& result);

/// What follows those lines: notes on how to read them, and the verdicts of `--compare`.
std::string benchmark_summary(const Run& run);

}  // namespace cruller
