#pragma once

#include "cli/options.hpp"

namespace cruller {

/// The whole run of which the `--merge` files are the shards, with its results sorted by name. Throws a
/// SetupError if a shard is missing or doubled, or if they are not of one release, driver, seed and
/// selection. They must have one baseline too, unless the whole is to be judged by another.
Run merge_shards(const Options& options);

}  // namespace cruller
