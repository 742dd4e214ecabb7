#pragma once

#include <vector>

#include "cli/options.hpp"

namespace cruller {

/// The suites that a runner runs under these options. The supervisor and its workers each call it once,
/// so that a suite has the same index in all of them.
std::vector<Suite*> suites_for(const Options& options);

/// Every case of those suites.
inline std::vector<Case> catalog_for(const Options& options) { return list_cases(suites_for(options)); }

}  // namespace cruller
