// The words and numbers of a benchmark's row, the same on the console and on the page.
#pragma once

#include <string>

#include "model/run.hpp"

namespace cruller {

/// The GB/s that the run's shares of the copy rate refer to, if it has any.
std::optional<double> copy_rate_of(const Run& run);

/// With three or four significant digits and no exponent.
std::string figure_text(double value);
/// Such as "21.3 to 22.0".
std::string interval_text(const Measurement& measurement);
/// Such as "97%"; empty if there is none.
std::string share_text(const Measurement& measurement);
/// The size, the launch, the clock and any warning.
std::string remarks_text(const Measurement& measurement);
/// Such as "slower (0.80x the speed, was 21.30)".
std::string comparison_text(const Comparison& comparison);

}  // namespace cruller
