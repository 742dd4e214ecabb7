// The cases that are known to crash or hang.
#pragma once

#include <memory>

#include "model/selection.hpp"
#include "supervisor/run_record.hpp"

namespace cruller {

/// Keeps the known hangs that the user did not ask for from being launched: those of the baseline, and those
/// of the driver's profile. A hanging kernel can take a GPU down.
void hold_back_hangs(const Expectations& expectations, RunRecord& record, const CaseChoice& choice);

/// Skips the listed crashes that the user did not name, for a run that would not survive them.
void skip_known_crashes(const Expectations& expectations, RunRecord& record, const CaseChoice& choice);

/// Runs each listed case alone, which spares its batch the search for it, and records those that end as
/// listed. The others are left to their batches, since they may need their neighbours. May use up `started`.
void confirm_known_crashes(const Expectations& expectations, RunRecord& record, const Settings& settings,
                           std::unique_ptr<Worker>& started);

}  // namespace cruller
