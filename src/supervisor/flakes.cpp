#include "supervisor/flakes.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "launch/isolate.hpp"
#include "supervisor/supervisor.hpp"

namespace cruller {
namespace {

/// A case that fails two times in three is taken for steady once in 200 runs.
constexpr int reruns_if_listed = 12;
/// A hang costs two timeouts each time, and an exhaustive case checks billions of inputs.
constexpr int slow_reruns_if_listed = 3;
/// Each search runs so many earlier cases again, so a driver that fails at random gets only a few searches.
constexpr std::size_t most_predecessors = 64;
constexpr int most_searches = 8;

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

/// Cases that share no program still share a worker, in which one can spoil the driver for the next.
/// Gives the failure of a case that passes alone, if it comes back after the cases that precede it.
std::optional<Result> failure_after_others(const Case& victim, RunRecord& record, Settings settings) {
  if (victim.suite->kind() != Kind::test) return std::nullopt;
  Batch group;
  for (const Case& each : record.cases()) {
    if (each.name == victim.name) break;
    const Result* result = record.result_of(each.name);
    if (each.suite == victim.suite && result != nullptr && result->status == Status::pass)
      group.push_back(each);
  }
  if (group.empty()) return std::nullopt;
  group.erase(group.begin(),
              group.end() - static_cast<std::ptrdiff_t>(std::min(group.size(), most_predecessors)));
  group.push_back(victim);

  settings.workers = 1;
  const std::size_t last = group.size() - 1;
  const Attempt attempt = [&](std::span<const std::size_t> members, Packing /*packing*/,
                              const TakeResult& take) {
    Batch cases;
    for (const std::size_t member : members) cases.push_back(group[member]);
    Rerun rerun = run_afresh(cases, settings);
    for (Incident& incident : rerun.incidents) record.incident(std::move(incident));
    for (const std::size_t member : members) take(member, member == last ? rerun.results.back() : Result());
  };
  std::optional<Result> failure;
  isolate(group, attempt, [&](std::size_t /*member*/, Result result) {
    if (!result.fails_with.empty()) failure = std::move(result);
  });
  return failure;
}

}  // namespace

void repeat_passes(RunRecord& record, const Settings& settings, std::uint64_t rounds) {
  for (std::uint64_t round = 2; round <= rounds && record.wants_more(); ++round) {
    Batch passed;
    std::ranges::copy_if(record.cases(), std::back_inserter(passed), [&](const Case& each) {
      return record.result_of(each.name)->status == Status::pass;
    });
    if (passed.empty()) return;
    Rerun rerun = run_afresh(passed, settings);
    for (Incident& incident : rerun.incidents) record.incident(std::move(incident));
    for (Result& result : rerun.results) {
      if (!is_failure(result.status)) continue;
      result.flaky = true;
      result.message += format("\nThat was in round {} of {}; it had passed until then.", round, rounds);
      record.finished(std::move(result));
    }
  }
}

void find_flakes(RunRecord& record, const Settings& settings) {
  int searches = 0;
  for (int round = 1;; ++round) {
    Batch failed;
    std::ranges::copy_if(record.cases(), std::back_inserter(failed), [&](const Case& each) {
      const Result* result = record.result_of(each.name);
      return result != nullptr && reruns_for(*result, settings) >= round;
    });
    if (failed.empty()) return;
    for (const auto& [name, again] : run_again(failed, record, settings)) {
      Result result = *record.result_of(name);
      result.flaky = again.flaky || !is_failure(again.status);
      if (result.flaky && !result.listed_as.contains("flaky") && searches++ < most_searches) {
        if (std::optional<Result> steady = failure_after_others(record.case_named(name), record, settings)) {
          record.finished(std::move(*steady));
          continue;
        }
      }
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
