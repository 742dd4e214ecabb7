#include "timing/sampling.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "timing/host.hpp"
#include "timing/statistics.hpp"
#include "timing/units.hpp"

namespace cruller::timing {
namespace {

// Long enough to tell variants apart, and short enough to try dozens.
constexpr double trial_seconds = 1e-3;
constexpr double search_seconds = 0.3;  // Of timed runs; building a variant does not count.
constexpr std::size_t finalists = 4;
constexpr int final_rounds = 4;
constexpr double noisy_waiting = 0.1;  // A steady load gives a tight interval around a wrong figure.
// Two sound clocks differ by less than this share.
constexpr double clock_tolerance = 0.02;
// Only the host sees the time that it takes to submit work, and to wake and read back after it.
constexpr double submit_and_wake_seconds = 250e-6;

struct TimedVariant {
  const Variant* variant;
  Batch best;
};

}  // namespace

Batch calibrate(const BatchTimer& timer, double seconds, std::size_t runs) {
  for (;;) {
    const Batch batch{runs, timer.time(runs)};
    const auto largest_batch = static_cast<double>(timer.largest_batch());
    if (batch.seconds >= 0.7 * seconds || static_cast<double>(runs) >= largest_batch) return batch;
    // A short timing says little, so grow at most tenfold.
    const double growth = std::min(10.0, seconds / batch.seconds);
    runs = static_cast<std::size_t>(std::min(largest_batch, std::ceil(static_cast<double>(runs) * growth)));
  }
}

Batch calibrate_twice(const BatchTimer& timer, double seconds) {
  Batch batch = calibrate(timer, seconds);
  // A batch far longer than a time slice is not worth a second timing.
  for (std::size_t runs = 0; batch.runs != runs && batch.seconds < 10 * seconds;) {
    runs = batch.runs;
    batch = calibrate(timer, seconds, runs);
  }
  return batch;
}

std::size_t batches_in_sample(const Batch& batch, double budget) {
  const double wanted = std::ceil(4 / static_cast<double>(batch.runs));
  return static_cast<std::size_t>(std::clamp(budget / 4 / batch.seconds, 1.0, wanted));
}

std::string tune(const std::vector<Variant>& variants, const BatchTimer& timer) {
  if (variants.empty()) return {};
  double spent = 0;
  const BatchTimer counted{.time =
                               [&](std::size_t runs) {
                                 const double seconds = timer.time(runs);
                                 spent += seconds;
                                 return seconds;
                               },
                           .largest_batch = timer.largest_batch};
  std::vector<TimedVariant> trials;
  for (const Variant& variant : variants) {
    if (spent >= search_seconds) break;
    std::string description = variant();
    if (description.empty()) continue;
    if (variants.size() == 1) return description;
    timer.time(1);  // Some drivers compile at the first launch.
    trials.push_back({&variant, calibrate(counted, trial_seconds)});
  }
  if (trials.empty()) throw Skip("the device can run no variant of this benchmark");

  const auto rank = [&] {
    std::ranges::stable_sort(trials, {}, [](const TimedVariant& each) { return each.best.seconds_each(); });
  };
  rank();
  // One timing can be unlucky, so the leaders take turns again. A disturbance only adds time: keep the least.
  trials.resize(std::min(trials.size(), finalists));
  for (int round = 0; round < final_rounds && trials.size() > 1 && spent < search_seconds / 3; ++round) {
    for (TimedVariant& trial : trials) {
      (*trial.variant)();
      trial.best.seconds = std::min(trial.best.seconds, counted.time(trial.best.runs));
    }
  }
  rank();
  return (*trials.front().variant)();
}

Measurement sample(const std::function<double()>& figure, const std::string& unit, double budget) {
  const CoreUse before = core_use();
  const Stopwatch watch;
  std::vector<double> figures;
  // Judging sorts the samples, which would dominate if it followed each of very many.
  for (std::size_t next_check = 1;;) {
    figures.push_back(figure());
    if (!std::isfinite(figures.back()) || figures.back() <= 0) {
      throw Failure(
          format("the benchmark gave {} {}; a figure must be finite and above 0", figures.back(), unit));
    }
    if (figures.size() < next_check && watch.seconds() < budget) continue;
    if (enough(figures, watch.seconds(), budget)) break;
    next_check += 1 + figures.size() / 32;
  }
  const double waiting = waiting_share(before, core_use());
  const Estimate estimated = estimate(figures);
  return {.value = estimated.median,
          .low = estimated.low,
          .high = estimated.high,
          .unit = unit,
          .lower_is_better = seconds_in(unit).has_value(),
          .samples = figures.size(),
          .noisy = is_noisy(figures) || waiting > noisy_waiting,
          .waiting = waiting};
}

double least_device_seconds(double host_seconds) {
  return (1 - clock_tolerance) * host_seconds - submit_and_wake_seconds;
}

bool clocks_agree(double event_seconds, double host_seconds) {
  return event_seconds <= (1 + clock_tolerance) * host_seconds &&
         event_seconds >= std::max(least_device_seconds(host_seconds), host_seconds / 2);
}

}  // namespace cruller::timing
