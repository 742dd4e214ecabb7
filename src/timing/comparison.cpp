#include "timing/comparison.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/text.hpp"
#include "timing/statistics.hpp"

namespace cruller::timing {
namespace {

// Processes on an idle machine differ by a few percent.
constexpr double least_change = 1.10;
// Stored runs cannot be repeated, and one process in a few strays further than `least_change`.
constexpr double least_stored_change = 1.25;
// Four of five, so that neither one unlucky process nor one lucky one decides.
constexpr std::size_t runs_in_all = 5;
constexpr std::size_t dissent_allowed = 1;

/// Above 1 if `now` is the better figure.
double speed_of(const Measurement& before, double now) {
  return before.lower_is_better ? before.value / now : now / before.value;
}

/// The factors by which the machine, and not the driver, may have changed the speed.
std::array<double, 3> machine_factors(const Measurement& before, const Measurement& now) {
  const auto running = [](const Measurement& run) { return std::clamp(1 - run.waiting, 0.01, 1.0); };
  double memory = 1;
  if (before.host_copy.value_or(0) > 0 && now.host_copy.value_or(0) > 0) {
    // A figure far below the memory's rate hardly depends on it.
    const double dependence = std::min(1.0, 2 * before.value / *before.host_copy);
    memory = std::pow(*now.host_copy / *before.host_copy, dependence);
  }
  const bool have_arithmetic = before.host_arithmetic.value_or(0) > 0 && now.host_arithmetic.value_or(0) > 0;
  return {running(now) / running(before), memory,
          have_arithmetic ? *now.host_arithmetic / *before.host_arithmetic : 1};
}

/// -1 if a run is slower beyond doubt, 1 if it is faster, else 0.
int direction_of(const Measurement& before, const Measurement& now, double change = least_change) {
  if (now.low <= before.high && before.low <= now.high) return 0;
  double least = speed_of(before, now.value);
  double most = least;
  for (const double factor : machine_factors(before, now)) (factor > 1 ? least : most) /= factor;
  const double margin = std::max(change, now.drift.value_or(1));
  return most < 1 / margin ? -1 : least > margin ? 1 : 0;
}

/// Whether all five runs must agree, because the figure differs widely between processes. A small drift on a
/// CPU device does not count: it comes mostly from the cores' speed, which `host_arithmetic` allows for.
bool strays_often(const Measurement& run) {
  constexpr double small_drift = 1.5;
  return run.drift && !(run.host_arithmetic && *run.drift < small_drift);
}

/// A benchmark that is no longer measured could have become slower by any factor.
void fail_if_skipped(Result& result, const Measurement& before) {
  if (result.status != Status::skip || result.held_back) return;
  result.status = Status::fail;
  result.cause = Cause().add("compare", "now skipped");
  result.message = format("it gave {:.4g} {} in the earlier run, and is now skipped: {}", before.value,
                          before.unit, result.message);
}

/// One benchmark's figures from several processes, set against the earlier figure.
class FigureSeries {
 public:
  FigureSeries(Measurement before, Result& result)
      : before_(std::move(before)), result_(&result), runs_{*result.measurement} {
    before_.lower_is_better = runs_.front().lower_is_better;
  }

  const std::string& name() const { return result_->name; }

  bool wants_rerun() const {
    if (!result_->measurement || runs_.size() == runs_in_all) return false;
    if (runs_.size() > 1) return possible(-1) || possible(1);
    // A lucky first run must not hide a regression, so half the margin earns a second.
    return direction_of(before_, runs_.front()) != 0 ||
           speed_of(before_, runs_.front().value) < 1 / std::sqrt(least_change);
  }

  void add(Result rerun) {
    if (rerun.measurement) {
      runs_.push_back(*rerun.measurement);
      return;
    }
    rerun.message += "\nThis was a rerun for --compare; the first run gave a figure.";
    *result_ = std::move(rerun);
    fail_if_skipped(*result_, before_);
  }

  void conclude() const {
    if (!result_->measurement) return;
    std::vector<double> figures;
    figures.reserve(runs_.size());
    for (const Measurement& run : runs_) figures.push_back(run.value);
    const double figure = estimate(figures).median;
    Comparison comparison{.verdict = std::string(Comparison::unclear),
                          .before = before_.value,
                          .speed = speed_of(before_, figure),
                          .reruns = {figures.begin() + 1, figures.end()}};
    if (runs_.size() == runs_in_all && possible(1)) {
      comparison.verdict = Comparison::faster;
    } else if (runs_.size() == runs_in_all && possible(-1)) {
      comparison.verdict = Comparison::slower;
      result_->message = format("{:.2f}x the earlier speed: {:.4g} {} over {} processes, against {:.4g}",
                                *comparison.speed, figure, before_.unit, runs_in_all, before_.value);
    } else if (std::abs(std::log(*comparison.speed)) > std::log(least_change)) {
      comparison.note = "noise or the machine's load can explain it";
    }
    result_->measurement->comparison = std::move(comparison);
  }

 private:
  /// Whether nearly all the runs so far point one way.
  bool possible(int direction) const {
    const auto dissents = [&](const Measurement& run) { return direction_of(before_, run) != direction; };
    const std::size_t allowed = strays_often(runs_.front()) ? 0 : dissent_allowed;
    return static_cast<std::size_t>(std::ranges::count_if(runs_, dissents)) <= allowed;
  }

  Measurement before_;
  Result* result_;
  std::vector<Measurement> runs_;
};

/// Why two figures do not compare; empty if they do.
std::string obstacle(const Measurement* before, const Measurement& now) {
  if (before == nullptr || !std::isfinite(before->value) || before->value <= 0) return "no earlier figure";
  if (lowercase(before->unit) != lowercase(now.unit)) return "it was in " + before->unit;
  if (!before->size.empty() && before->size != now.size) return "its size was " + before->size;
  return {};
}

/// By name. Looking up any other name gives null.
std::map<std::string_view, const Measurement*> figures_in(const Run& run) {
  std::map<std::string_view, const Measurement*> figures;
  for (const Result& result : run.results) {
    if (result.measurement) figures.emplace(result.name, &*result.measurement);
  }
  return figures;
}

Comparison stored_comparison(const Measurement* before, const Measurement& now) {
  if (std::string note = obstacle(before, now); !note.empty())
    return {.verdict = std::string(Comparison::incomparable), .note = std::move(note)};
  const int direction = direction_of(*before, now, least_stored_change);
  return {.verdict = std::string(direction < 0   ? Comparison::slower
                                 : direction > 0 ? Comparison::faster
                                                 : Comparison::unclear),
          .before = before->value,
          .speed = speed_of(*before, now.value)};
}

}  // namespace

void compare_stored(std::vector<Run>& runs) {
  auto first = figures_in(runs.front());
  for (Run& run : runs) {
    for (Result& result : run.results) {
      if (!result.measurement) continue;
      result.measurement->comparison.reset();
      if (&run != &runs.front())
        result.measurement->comparison = stored_comparison(first[result.name], *result.measurement);
    }
  }
}

void compare(const Run& earlier, std::vector<Result>& results, const Rerun& rerun) {
  auto earlier_figures = figures_in(earlier);
  std::vector<FigureSeries> all;
  for (Result& result : results) {
    const Measurement* before = earlier_figures[result.name];
    if (before != nullptr) fail_if_skipped(result, *before);
    if (!result.measurement) continue;
    if (std::string note = obstacle(before, *result.measurement); !note.empty()) {
      result.measurement->comparison =
          Comparison{.verdict = std::string(Comparison::incomparable), .note = std::move(note)};
    } else {
      all.emplace_back(*before, result);
    }
  }
  // In rounds, which spreads each benchmark's reruns over time.
  for (;;) {
    std::vector<FigureSeries*> open;
    std::vector<std::string> names;
    for (FigureSeries& series : all) {
      if (!series.wants_rerun()) continue;
      open.push_back(&series);
      names.push_back(series.name());
    }
    if (open.empty()) break;
    std::vector<Result> again = rerun(names);
    for (std::size_t i = 0; i < open.size(); ++i) open[i]->add(std::move(again.at(i)));
  }
  for (const FigureSeries& series : all) series.conclude();
}

}  // namespace cruller::timing
