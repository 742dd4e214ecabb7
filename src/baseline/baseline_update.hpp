#pragma once

#include <string>
#include <vector>

#include "baseline/baseline.hpp"

namespace cruller {

/// A baseline with no entry, whose header fits a device's driver.
Baseline empty_baseline(const DeviceIdentity& device);

/// The text of a baseline that agrees with a run, and keeps what it said of every case that did not run.
/// `catalog` names all existing cases: a glob is written only where it takes in no case that might pass.
std::string updated_baseline(const Baseline& old, const Run& run, const std::vector<std::string>& catalog);

}  // namespace cruller
