#include "measure/comparison.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "measure/statistics.hpp"

namespace cruller::timing {
namespace {

constexpr double least_change = 1.10;
constexpr std::size_t runs_to_confirm = 5;

/// One benchmark's figures from several processes, set against the earlier figure.
class Evidence {
 public:
  Evidence(const Measurement& before, Result& result)
      : before_(&before), result_(&result), runs_{*result.measurement} {}

  const std::string& name() const { return result_->name; }
  bool wants_rerun() const {
    return result_->measurement && runs_.size() < runs_to_confirm && in_suspicion();
  }

  void add(Result rerun) {
    if (rerun.measurement) {
      runs_.push_back(*rerun.measurement);
      return;
    }
    rerun.message += "\nThis was a rerun for --compare; the first run gave a figure.";
    *result_ = std::move(rerun);
  }

  void conclude() const {
    if (!result_->measurement) return;
    Comparison comparison{.verdict = std::string(Comparison::unclear), .before = before_->value};
    std::vector<double> speeds;
    for (const Measurement& run : runs_) speeds.push_back(speed_of(run.value));
    comparison.speed = estimate(speeds).median;
    for (std::size_t i = 1; i < runs_.size(); ++i) comparison.reruns.push_back(runs_[i].value);
    if (runs_.size() == runs_to_confirm && in_suspicion()) {
      comparison.verdict = *comparison.speed < 1 ? Comparison::slower : Comparison::faster;
    }
    result_->measurement->comparison = std::move(comparison);
  }

 private:
  double speed_of(double value) const {
    return before_->lower_is_better ? before_->value / value : value / before_->value;
  }
  bool in_suspicion() const {
    std::vector<double> speeds;
    for (const Measurement& run : runs_) speeds.push_back(speed_of(run.value));
    return std::abs(std::log(estimate(speeds).median)) > std::log(least_change);
  }

  const Measurement* before_;
  Result* result_;
  std::vector<Measurement> runs_;
};

/// Why two figures do not compare; empty if they do.
std::string obstacle(const Measurement* before, const Measurement& now) {
  if (before == nullptr || !(before->value > 0)) return "no earlier figure";
  if (lowercase(before->unit) != lowercase(now.unit)) return "it was in " + before->unit;
  if (!before->size.empty() && before->size != now.size) return "its size was " + before->size;
  return {};
}

}  // namespace

void compare(const Run& earlier, std::vector<Result>& results, const Rerun& rerun) {
  std::vector<Evidence> all;
  for (Result& result : results) {
    if (!result.measurement) continue;
    const auto found = std::find_if(earlier.results.begin(), earlier.results.end(), [&](const Result& old) {
      return old.name == result.name && old.measurement;
    });
    const Measurement* before = found != earlier.results.end() ? &*found->measurement : nullptr;
    if (std::string note = obstacle(before, *result.measurement); !note.empty()) {
      result.measurement->comparison =
          Comparison{.verdict = std::string(Comparison::incomparable), .note = std::move(note)};
    } else {
      all.emplace_back(*before, result);
    }
  }
  // In rounds, which spreads each benchmark's reruns over time.
  for (;;) {
    std::vector<Evidence*> open;
    std::vector<std::string> names;
    for (Evidence& evidence : all) {
      if (!evidence.wants_rerun()) continue;
      open.push_back(&evidence);
      names.push_back(evidence.name());
    }
    if (open.empty()) break;
    std::vector<Result> again = rerun(names);
    for (std::size_t i = 0; i < open.size(); ++i) open[i]->add(std::move(again.at(i)));
  }
  for (const Evidence& evidence : all) evidence.conclude();
}

}  // namespace cruller::timing
