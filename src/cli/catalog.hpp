#pragma once

#include <vector>

#include "model/suite.hpp"

namespace cruller {

/// The suites that a runner runs under these settings. The supervisor and its workers each call it once,
/// so that a suite has the same index in all of them.
std::vector<Suite*> suites_for(const Settings& settings);

/// Every case of those suites.
inline std::vector<Case> catalog_for(const Settings& settings) { return list_cases(suites_for(settings)); }

}  // namespace cruller
