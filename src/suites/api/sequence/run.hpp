#pragma once

#include "model/suite.hpp"
#include "suites/api/sequence/plan.hpp"

namespace cruller::api::sequence {

/// Makes a plan's calls. Throws a Failure at the first departure from the model, or a Skip.
void run_plan(Plan plan, const Environment& environment, const Case& each);

}  // namespace cruller::api::sequence
