// Puts what was found of a case into the words of its result.
#pragma once

#include "model/result.hpp"
#include "numeric/mismatch.hpp"
#include "suites/rows/checker.hpp"

namespace cruller::rows {

Mismatch mismatch_of(const CaseCalls& calls, const Example& example);

/// All but the cause.
Result result_of(const CaseCalls& calls, const Findings& findings);

}  // namespace cruller::rows
