// Failures that look like one bug, so that each report shows a bug once.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/result.hpp"

namespace cruller {

/// Equal for the failures of one bug. A build error or an API error is known by its cause alone. Any
/// other cause says too little for that, and counts within one built-in, pair or generated suite, in all its
/// types.
std::string bug_of(const Result& result);

/// The results with the same `bug_of`, as indexes into `results`, of those for which `wanted` holds. Groups
/// and their members come in the order of the results.
std::vector<std::vector<std::size_t>> failure_groups(std::span<const Result> results,
                                                     bool (*wanted)(const Result&));

}  // namespace cruller
