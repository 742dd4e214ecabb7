#pragma once

#include <span>
#include <vector>

#include "model/run.hpp"
#include "model/suite.hpp"

namespace cruller {

/// Cases of one suite that a worker is handed together.
using Batch = std::vector<Case>;

/// Keeps the order. The cuts depend on the cases and the settings alone, so a rerun packs alike.
std::vector<Batch> make_batches(std::span<const Case> cases, const Settings& settings);

/// At most `parts` batches of about equal size, from cases of one suite.
std::vector<Batch> split_evenly(std::span<const Case> cases, std::size_t parts);

/// One shard's cases, in order. Whole batches are dealt out, so that packing survives.
std::vector<Batch> batches_of_shard(std::vector<Batch> all, Shard shard);

float cost_of(std::span<const Case> cases);
std::vector<std::string> names_of(std::span<const Case> cases);

}  // namespace cruller
