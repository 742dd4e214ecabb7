// Turns repeated runs into a figure. Nothing here touches a device.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "cruller/workload.hpp"
#include "model/measurement.hpp"

namespace cruller::timing {

constexpr std::size_t most_runs_in_batch = 4096;

struct BatchTimer {
  /// Does some runs, waits for them, and gives the seconds that all took.
  std::function<double(std::size_t runs)> time;
  std::function<std::size_t()> largest_batch = [] { return most_runs_in_batch; };
};

struct Batch {
  std::size_t runs = 1;
  double seconds = 0;

  double seconds_each() const { return seconds / static_cast<double>(runs); }
};

/// Grows a batch, from `runs` on, until it lasts about `seconds`. Gives the last one timed.
Batch calibrate(const BatchTimer& timer, double seconds, std::size_t runs = 1);

/// The same, but timed until it holds twice in a row: one stall makes any batch seem long enough.
Batch calibrate_twice(const BatchTimer& timer, double seconds);

/// How many such batches make a sample. A median of single runs would hide a stall in every fourth, so a
/// sample has four runs where the budget allows.
std::size_t batches_in_sample(const Batch& batch, double budget);

/// Searches briefly for the fastest variant, leaves it set up and gives its description.
/// Throws a Skip if the device can use none.
std::string tune(const std::vector<Variant>& variants, const BatchTimer& timer);

/// Draws figures until the interval is tight or `budget` seconds have passed.
Measurement sample(const std::function<double()>& figure, const std::string& unit, double budget);

/// The least time that the device can have spent on work for which the host waited `host_seconds`.
double least_device_seconds(double host_seconds);
/// Whether the device's time for a batch bears out the host's.
bool clocks_agree(double event_seconds, double host_seconds);

}  // namespace cruller::timing
