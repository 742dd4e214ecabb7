#include "supervisor/flakes.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "supervisor/supervisor.hpp"

namespace cruller {
namespace {

/// A case that fails two times in three is taken for steady once in 200 runs.
constexpr int reruns_if_listed = 12;
/// A hang costs two timeouts each time, and an exhaustive case checks billions of inputs.
constexpr int slow_reruns_if_listed = 3;

int reruns_for(const Result& result, const Settings& settings) {
  if (verdict_of(result) != Verdict::failure || result.held_back || !result.reduced.empty()) return 0;
  if (result.listed_as.contains("flaky"))
    return result.status == Status::timeout || settings.exhaustive ? slow_reruns_if_listed : reruns_if_listed;
  // A crash, a hang and a failure that needs its neighbours have been run again already.
  return result.status == Status::fail && result.fails_with.empty() && !settings.exhaustive ? 1 : 0;
}

/// The results of running these cases again, each in the way of its rerun command.
std::map<std::string, Result> run_again(const Batch& failed, RunRecord& record, const Settings& settings) {
  std::map<std::string, Result> results;
  const auto run = [&](const Batch& cases, const Settings& with, const Batch& wanted) {
    Rerun rerun = run_afresh(cases, with);
    for (Incident& incident : rerun.incidents) record.incident(std::move(incident));
    for (const Result& result : rerun.results) {
      if (wanted.size() == cases.size() || result.name == wanted.front().name) results[result.name] = result;
    }
  };
  Settings one_worker = settings;
  one_worker.workers = 1;
  Batch alone;
  for (const Case& each : failed) {
    Batch set;
    for (const std::string& name : record.result_of(each.name)->fails_with)
      set.push_back(record.case_named(name));
    if (set.empty()) {
      alone.push_back(each);
    } else {
      run(set, one_worker, {each});
    }
  }
  run(alone, settings, alone);
  return results;
}

}  // namespace

void find_flakes(RunRecord& record, const Settings& settings) {
  for (int round = 1;; ++round) {
    Batch failed;
    std::ranges::copy_if(record.cases(), std::back_inserter(failed), [&](const Case& each) {
      return reruns_for(*record.result_of(each.name), settings) >= round;
    });
    if (failed.empty()) return;
    for (const auto& [name, again] : run_again(failed, record, settings)) {
      Result result = *record.result_of(name);
      result.flaky = again.flaky || !is_failure(again.status);
      if (result.flaky) {
        result.message += "\nIt did not fail when it was run again.";
      } else if (round > 1 && round == reruns_for(result, settings)) {
        result.message += format("\nIt is not flaky: it also failed all of {} more runs.", round);
      } else {
        continue;
      }
      record.finished(std::move(result));
    }
  }
}

}  // namespace cruller
