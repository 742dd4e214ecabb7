// The parts of the benchmarks' page. Each takes the benchmarks of one run or of several side by side.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/run.hpp"

namespace cruller {

/// What each run has of one benchmark.
struct SideBySide {
  /// Null where a run has no figure.
  const Measurement* figure(std::size_t run) const {
    return results[run] != nullptr && results[run]->measurement ? &*results[run]->measurement : nullptr;
  }
  /// Of the first run that has one.
  const Measurement& first_figure() const;

  std::string name;
  std::vector<const Result*> results;  ///< Null where a run lacks the benchmark.
};

/// The benchmarks that have a figure in any run, in the order of the runs.
std::vector<SideBySide> side_by_side(std::span<const Run> runs);

/// The CSS class that gives a run its colour.
std::string run_class(std::size_t run);
/// The run's number in its colour; nothing if it is the only one.
std::string run_tag(std::size_t run, std::size_t runs);
/// The CSS class for a clear change, or nothing.
std::string_view tone_of(const Comparison& comparison);

/// The figure for each size, as a chart and a table.
std::string curve_html(const SideBySide& benchmark);
/// The table rows' figures, with a line for each overload and a column for each width.
std::string width_grid_html(std::span<const SideBySide> benchmarks);

}  // namespace cruller
