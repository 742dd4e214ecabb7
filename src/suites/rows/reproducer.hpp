// Offers stand-alone programs for a failing case, from the faithful to the smallest.
#pragma once

#include "suites/rows/examiner.hpp"

namespace cruller::rows {

/// Before a pack runs. They check nothing: they show a crash or a hang.
void offer_for_crash(const Environment& environment, const SourceWriter& writer,
                     std::span<Candidate* const> group);

/// Offers nothing for a case that passed.
void offer_for_failure(const Environment& environment, const SourceWriter& writer,
                       const Candidate& candidate);

}  // namespace cruller::rows
