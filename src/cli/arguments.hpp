// Options written back as arguments, in one spelling and without the defaults, as a result file stores them.
#pragma once

#include <string>
#include <vector>

#include "model/selection.hpp"
#include "model/settings.hpp"

namespace cruller {

std::vector<std::string> selection_arguments(const CaseChoice& choice);
std::vector<std::string> settings_arguments(const Settings& settings);

/// Those of a run's settings that can change a verdict, so without the choice of device and the timeout.
std::vector<std::string> decisive_settings(std::vector<std::string> settings);

}  // namespace cruller
