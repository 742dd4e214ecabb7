#include "timing/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace cruller::timing {
namespace {

// Processes differ by more than the first, so a tighter interval tells nothing. Beyond the second, an
// interval takes up most of the change that a comparison looks for.
constexpr double tight_spread = 0.01;
constexpr double noisy_spread = 0.03;
constexpr std::size_t samples_to_stop_early = 10;
constexpr std::size_t samples_wanted = 5;
constexpr std::size_t samples_needed = 3;
constexpr double patience_seconds = 10;  // After which `samples_needed` will do.

/// How many of the lowest samples, and of the highest, lie outside the interval.
std::size_t outside_interval(std::size_t count) {
  const auto n = static_cast<double>(count);
  double tail = 0;  // Of the binomial distribution: the chance that at most k samples lie below the median.
  for (std::size_t k = 0;; ++k) {
    const auto below = static_cast<double>(k);
    tail += std::exp(std::lgamma(n + 1) - std::lgamma(below + 1) - std::lgamma(n - below + 1) - n * M_LN2);
    if (tail > 0.025) return k == 0 ? 0 : k - 1;
  }
}

}  // namespace

Estimate estimate(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  const std::size_t count = samples.size();
  const std::size_t outside = outside_interval(count);
  return {(samples[(count - 1) / 2] + samples[count / 2]) / 2, samples[outside],
          samples[count - 1 - outside]};
}

bool enough(const std::vector<double>& samples, double seconds, double budget) {
  if (seconds >= budget)
    return samples.size() >= (seconds >= patience_seconds ? samples_needed : samples_wanted);
  // A short burst of samples can agree closely and still all fall in one disturbance.
  if (seconds < budget / 6 || samples.size() < samples_wanted) return false;
  const double spread = estimate(samples).spread();
  return seconds >= 0.4 * budget ? spread <= noisy_spread
                                 : spread <= tight_spread && samples.size() >= samples_to_stop_early;
}

bool is_noisy(const std::vector<double>& samples) {
  return samples.size() < samples_wanted || estimate(samples).spread() > noisy_spread;
}

}  // namespace cruller::timing
