#pragma once

#include <vector>

namespace cruller::timing {

struct Estimate {
  double median = 0;
  double low = 0;
  double high = 0;

  /// Half the interval's width, as a share of the median.
  double spread() const { return (high - low) / (2 * median); }
};

/// The median of at least one sample, and the order statistics that enclose the true median with 95%
/// confidence whatever the distribution. Fewer than six samples cannot reach that, and give their range.
Estimate estimate(std::vector<double> samples);

/// Whether enough has been sampled: the interval is tight, or `budget` seconds have passed. What
/// counts as tight goes from 1% early on to 3% later.
bool enough(const std::vector<double>& samples, double seconds, double budget);

/// Whether a figure should carry a warning.
bool is_noisy(const std::vector<double>& samples);

}  // namespace cruller::timing
