#pragma once

#include <string>

#include "core/result.hpp"

namespace cruller {

/// The console's line, with its newline, for a result that has a measurement.
std::string benchmark_line(const Result& result);

}  // namespace cruller
