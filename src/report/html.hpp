#pragma once

#include <string>

#include "model/run.hpp"

namespace cruller {

/// One self-contained page for a run of tests: a grid of built-ins by type and width, with search.
std::string html_report(const Run& run);

}  // namespace cruller
