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
constexpr std::size_t lines_on_a_screen = 40;

}  // namespace

Progress::Progress(std::span<const Case> to_run, bool each_case)
    : total_(to_run.size()), total_cost_(cost_of(to_run)) {
  for (const LineFor line_for : {LineFor::each_case, LineFor::family, LineFor::group}) {
    line_for_ = line_for;
    lines_.clear();
    const auto fits = [&] {
      return each_case || line_for == LineFor::group || lines_.size() <= lines_on_a_screen;
    };
    for (auto each = to_run.begin(); each != to_run.end() && fits(); ++each)
      ++lines_[key_of(each->name)].size;
    if (fits()) break;
  }
}

std::string Progress::key_of(const std::string& name) const {
  if (line_for_ == LineFor::each_case) return name;
  return line_for_ == LineFor::family ? family_of(name) : std::string(group_of(name));
}

void Progress::working_on(std::size_t slot, std::span<const Case> cases) {
  slots_.erase(slot);
  if (!cases.empty()) slots_[slot] = {cases.front().name, cost_of(cases)};
}

void Progress::advanced(std::size_t slot, double fraction) {
  slots_[slot].fraction = std::clamp(fraction, 0.0, 1.0);
}

void Progress::finished(const Case& each, const Result& result, bool first) {
  if (!first) {
    if (line_for_ != LineFor::group) print(result_line(result));
    return;
  }
  ++done_;
  done_cost_ += each.cost;
  if (fails_run(result)) ++failed_;
  const std::string key = key_of(each.name);
  Line& line = lines_[key];
  line.results.push_back(&result);
  if (line.results.size() != line.size) return;
  print(family_line(key, line.results));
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
