#include "timing/sampling.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "timing/host.hpp"
#include "timing/statistics.hpp"

namespace cruller::timing {
namespace {

constexpr double largest_batch = 4096;
constexpr double trial_seconds = 1e-3;
constexpr double search_seconds = 0.3;  // Of timed runs; building a variant does not count.
constexpr std::size_t finalists = 4;
constexpr int final_rounds = 4;
constexpr double noisy_waiting = 0.1;  // A steady load gives a tight interval around a wrong figure.

struct Trial {
  const Variant* variant;
  Batch best;
};

}  // namespace

Batch calibrate(const BatchTimer& time, double seconds, std::size_t runs) {
  for (;;) {
    const Batch batch{runs, time(runs)};
    if (batch.seconds >= 0.7 * seconds || static_cast<double>(runs) >= largest_batch) return batch;
    // A short timing says little, so grow at most tenfold.
    const double growth = std::min(10.0, seconds / batch.seconds);
    runs = static_cast<std::size_t>(std::min(largest_batch, std::ceil(static_cast<double>(runs) * growth)));
  }
}

Batch calibrate_twice(const BatchTimer& time, double seconds) {
  Batch batch = calibrate(time, seconds);
  // A batch far longer than a time slice is not worth a second timing.
  for (std::size_t runs = 0; batch.runs != runs && batch.seconds < 10 * seconds;) {
    runs = batch.runs;
    batch = calibrate(time, seconds, runs);
  }
  return batch;
}

std::size_t batches_in_sample(const Batch& batch, double budget) {
  const double wanted = std::ceil(4 / static_cast<double>(batch.runs));
  return static_cast<std::size_t>(std::clamp(budget / 4 / batch.seconds, 1.0, wanted));
}

std::string tune(const std::vector<Variant>& variants, const BatchTimer& time) {
  if (variants.empty()) return {};
  double spent = 0;
  const BatchTimer counted = [&](std::size_t runs) {
    const double seconds = time(runs);
    spent += seconds;
    return seconds;
  };
  std::vector<Trial> trials;
  for (const Variant& variant : variants) {
    if (spent >= search_seconds) break;
    std::string description = variant();
    if (description.empty()) continue;
    if (variants.size() == 1) return description;
    time(1);  // Some drivers compile at the first launch.
    trials.push_back({&variant, calibrate(counted, trial_seconds)});
  }
  if (trials.empty()) throw Skip("the device can run no variant of this benchmark");

  const auto rank = [&] {
    std::stable_sort(trials.begin(), trials.end(), [](const Trial& a, const Trial& b) {
      return a.best.seconds_each() < b.best.seconds_each();
    });
  };
  rank();
  // One timing can be unlucky, so the leaders take turns again. A disturbance only adds time: keep the least.
  trials.resize(std::min(trials.size(), finalists));
  for (int round = 0; round < final_rounds && trials.size() > 1 && spent < search_seconds / 3; ++round) {
    for (Trial& trial : trials) {
      (*trial.variant)();
      trial.best.seconds = std::min(trial.best.seconds, counted(trial.best.runs));
    }
  }
  rank();
  return (*trials.front().variant)();
}

std::optional<double> seconds_in(std::string_view unit) {
  if (unit == "s") return 1;
  if (unit == "ms") return 1e-3;
  if (unit == "us") return 1e-6;
  if (unit == "ns") return 1e-9;
  return std::nullopt;
}

double figure_of(const Work& work, double seconds) {
  const std::optional<double> unit = seconds_in(work.unit);
  return unit ? seconds / *unit : work.amount / seconds / 1e9;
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

bool clocks_agree(double event_seconds, double host_seconds) {
  constexpr double submit_and_wake = 100e-6;  // Which only the host sees.
  return event_seconds <= 1.02 * host_seconds &&
         event_seconds >= std::max(0.95 * host_seconds - submit_and_wake, host_seconds / 2);
}

}  // namespace cruller::timing
