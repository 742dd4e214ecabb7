// The cause of a case's wrong results: on which classes of input they come, how they are wrong, and in which
// lanes. docs/builtins.md lists the words.
#pragma once

#include "base/cause.hpp"
#include "suites/rows/checker.hpp"

namespace cruller::rows {

/// A cause is always taken from the inputs of this seed, so that no lucky input of another can change it.
/// It is the default one, under which a failure needs no further launch. Baselines depend on it.
constexpr std::uint64_t cause_seed = 1;

/// For the findings of one launch that failed.
Cause diagnose(const CaseCalls& calls, const Findings& findings);

/// For a failure that the inputs of `cause_seed` do not show.
Cause rare_cause();

}  // namespace cruller::rows
