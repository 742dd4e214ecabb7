// The reports that only benchmarks have.
#pragma once

#include <span>
#include <string>

#include "model/run.hpp"

namespace cruller {

/// A row for each benchmark, as RFC 4180 has it.
std::string benchmark_csv(const Run& run);

/// One page that needs no script and no other file. Several runs stand side by side.
std::string benchmark_html(std::span<const Run> runs);

}  // namespace cruller
