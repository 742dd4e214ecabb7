#include "report/progress.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "model/batches.hpp"
#include "model/names.hpp"
#include "report/summary.hpp"
#include "report/terminal.hpp"

namespace cruller {
namespace {

/// In a log, a run that has been silent this long says how far it is.
constexpr double seconds_between_signs_of_life = 10;

}  // namespace

Progress::Progress(std::span<const Case> to_run, bool each_case)
    : each_case_(each_case), total_(to_run.size()), total_cost_(cost_of(to_run)) {
  for (const Case& each : to_run) ++families_[key_of(each.name)].size;
}

std::string Progress::key_of(const std::string& name) const { return each_case_ ? name : family_of(name); }

void Progress::working_on(std::size_t slot, std::span<const Case> cases) {
  slots_.erase(slot);
  if (!cases.empty()) slots_[slot] = {cases.front().name, cost_of(cases)};
}

void Progress::advanced(std::size_t slot, double fraction) {
  slots_[slot].fraction = std::clamp(fraction, 0.0, 1.0);
}

void Progress::finished(const Case& each, const Result& result, bool first) {
  if (!first) {
    print(result_line(result));
    return;
  }
  ++done_;
  done_cost_ += each.cost;
  if (fails_run(result)) ++failed_;
  const std::string key = key_of(each.name);
  Family& family = families_[key];
  family.results.push_back(&result);
  if (family.results.size() != family.size) return;
  print(family_line(key, family.results));
  since_line_ = {};
}

void Progress::tick() {
  if (!on_terminal() && since_line_.seconds() < seconds_between_signs_of_life) return;
  double cost = done_cost_;
  for (const auto& [slot, work] : slots_) cost += work.cost * work.fraction;
  std::string text = format("[{}/{}]", done_, total_);
  if (failed_ > 0) text += format(" {} failed,", failed_);
  text += ' ' + describe_duration(elapsed_.seconds());
  if (elapsed_.seconds() > 2 && cost > 0 && cost < total_cost_) {
    text += format(", about {} left", describe_duration(elapsed_.seconds() * (total_cost_ - cost) / cost));
  }
  if (!slots_.empty()) {
    const Work& work = slots_.begin()->second;
    text += "  " + printable(work.name) + (work.fraction > 0 ? format(" {:.0f}%", 100 * work.fraction) : "");
  }
  if (on_terminal()) {
    show_progress(text);
  } else {
    print(text + '\n');
    since_line_ = {};
  }
}

}  // namespace cruller
