#include "report/benchmark_text.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace cruller {

std::optional<double> copy_rate_of(const Run& run) {
  for (const Result& result : run.results) {
    if (result.measurement && result.measurement->copy_share)
      return result.measurement->value / *result.measurement->copy_share;
  }
  return std::nullopt;
}

std::string figure_text(double value) {
  const double magnitude = value > 0 ? std::floor(std::log10(value)) : 0;
  return format("{:.{}f}", value,
                static_cast<int>(std::clamp(magnitude >= 1 ? 3 - magnitude : 2 - magnitude, 0.0, 12.0)));
}

std::string interval_text(const Measurement& measurement) {
  return format("{} to {}", figure_text(measurement.low), figure_text(measurement.high));
}

std::string share_text(const Measurement& measurement) {
  if (!measurement.copy_share) return {};
  return *measurement.copy_share < 0.01 ? "<1%" : format("{:.0f}%", 100 * *measurement.copy_share);
}

std::string remarks_text(const Measurement& measurement) {
  std::vector<std::string> remarks{
      measurement.size, measurement.launch, measurement.clock.empty() ? "" : measurement.clock + " time",
      measurement.noisy ? "noisy" : "", measurement.verified ? "" : "not verified by the harness"};
  std::erase(remarks, "");
  return join(remarks, "; ");
}

std::string comparison_text(const Comparison& comparison) {
  std::vector<std::string> details;
  if (comparison.speed && comparison.before) {
    details.push_back(
        format("{:.2f}x the speed, was {}", *comparison.speed, figure_text(*comparison.before)));
  }
  if (!comparison.note.empty()) details.push_back(comparison.note);
  return details.empty() ? comparison.verdict : format("{} ({})", comparison.verdict, join(details, "; "));
}

}  // namespace cruller
