#pragma once

#include <vector>

#include "model/suite.hpp"

namespace cruller {

/// The suites that a runner runs under these settings. The supervisor and its workers each call it once,
/// so that a suite has the same index in all of them.
std::vector<Suite*> suites_for(const Settings& settings);

/// Every listed case of those suites, and then each other generated case that one of `names` stands for.
std::vector<Case> catalog_for(const Settings& settings, std::span<const std::string> names = {});

/// Appends the generated cases that the catalog lacks. Throws a SetupError if a name's edits do not fit.
void add_generated(std::vector<Case>& catalog, std::span<const std::string> names);

}  // namespace cruller
