#pragma once

#include <string>
#include <vector>

#include "model/run.hpp"

namespace cruller {

/// The whole run of which some result files are the shards, with its results sorted by name. Throws a
/// SetupError if a shard is missing or doubled, or if they are not of one driver, seed and selection.
Run merge_shards(const std::vector<std::string>& files);

}  // namespace cruller
