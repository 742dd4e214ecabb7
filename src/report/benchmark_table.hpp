#pragma once

#include <string>
#include <vector>

#include "model/run.hpp"

namespace cruller {

/// A row for each benchmark with a figure and a column for each run, with any comparison beside the figure.
/// Empty if no run has a figure.
std::string figure_table(const std::vector<Run>& runs);

}  // namespace cruller
