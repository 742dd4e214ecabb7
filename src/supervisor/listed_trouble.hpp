// The cases that the baseline lists as a crash or a timeout.
#pragma once

#include <memory>

#include "supervisor/run_record.hpp"

namespace cruller {

/// Skips the listed timeouts that the options do not ask for: a hanging kernel can take a GPU down.
void hold_back_hangs(const Expectations& expectations, RunRecord& record, const Options& options);

/// Runs each listed case alone, which spares its batch the search for it, and records those that end as
/// listed. The others are left to their batches, since they may need the company. May use up `started`.
void confirm_listed_trouble(const Expectations& expectations, RunRecord& record, const Options& options,
                            std::unique_ptr<Worker>& started);

}  // namespace cruller
