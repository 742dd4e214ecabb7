// The files that a run reads and writes.
#pragma once

#include <span>

#include "baseline/baseline.hpp"
#include "cli/options.hpp"

namespace cruller {

/// Removes the reports of an earlier run, which would stand for this one if it cannot start. Spares any
/// file that this run reads.
void remove_earlier_reports(const Options& options);

/// Refuses now the files that could not be written after the run, or would replace one that it reads.
void check_reports(const Options& options);

/// The baseline that `--baseline` gives for the run's device, or an empty one. Notes it in the run.
Baseline choose_baseline(const Options& options, Run& run, std::span<const Case> catalog);

/// Writes every report asked for, then throws if any of them failed.
void write_reports(const Run& run, const Options& options, std::span<const Case> catalog);

}  // namespace cruller
