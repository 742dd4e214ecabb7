#pragma once

#include "supervisor/run_record.hpp"

namespace cruller {

/// Runs unexpected failures again in fresh workers, and marks as flaky those that then pass. A case that the
/// baseline lists as flaky gets more chances, and is a steady failure if it takes none.
void find_flakes(RunRecord& record, const Settings& settings);

/// `--repeat`: runs the cases that have passed until each has had so many rounds. One that then fails is
/// flaky.
void repeat_passes(RunRecord& record, const Settings& settings, std::uint64_t rounds);

}  // namespace cruller
