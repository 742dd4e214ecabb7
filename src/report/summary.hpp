// What the console says of results.
#pragma once

#include <span>
#include <string>

#include "model/run.hpp"

namespace cruller {

std::string describe_device(const DeviceIdentity& device);
/// "Passed", "Failed" or "Untested".
const char* describe_verdict(const Run& run);

/// One line for one result.
std::string result_line(const Result& result);
/// One line for the cases of a built-in or a group.
std::string family_line(std::string_view family, std::span<const Result* const> results);

/// The end of a run: each cause of failure once (with `verbose`, each case), how the run differs from its
/// baseline, and the counts.
std::string summary(const Run& run, bool verbose);

}  // namespace cruller
