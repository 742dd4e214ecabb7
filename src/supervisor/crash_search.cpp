#include "supervisor/crash_search.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "model/shrink.hpp"

namespace cruller {
namespace {

/// Each costs a search. Past this many, the driver is taken to end badly whatever runs.
constexpr int bad_exits_searched = 16;
/// A larger set that dies together says that the driver wears out, not that its cases are at fault.
constexpr std::size_t largest_blamed_set = 8;
/// The search for a smallest set gets this many workers, where one that hangs counts for several.
constexpr int shrinking_trials = 40;
constexpr int trials_per_hang = 4;
/// Earlier cases of about this cost, half a minute's worth, are run again to find delayed damage.
constexpr float replayed_cost = 30000;
/// The device is checked after 64 crashes or 4 hangs, since a hang costs a whole timeout.
constexpr int lost_work_between_checks = 64;
constexpr int lost_work_per_hang = 16;

std::string describe_cases(const Batch& cases) {
  if (cases.empty()) return "no case";
  return cases.front().name + (cases.size() > 1 ? format(" and {} more", cases.size() - 1) : "");
}

/// The latest cases, as many as are worth running again.
Batch recent(const Batch& history) {
  auto first = history.end();
  for (float cost = 0; first != history.begin() && cost < replayed_cost;) cost += (--first)->cost;
  return {first, history.end()};
}

}  // namespace

void CrashSearch::note_lost_worker(const WorkerFailure& failure) {
  supervision_.lost_work += failure.result.status == Status::timeout ? lost_work_per_hang : 1;
  if (supervision_.lost_work < lost_work_between_checks) return;
  supervision_.lost_work = 0;
  const auto check = [&] { return supervision_.start_worker()->check_device(); };
  if (const auto again = check() ? check() : std::nullopt) {
    throw DeviceWedged(
        format("the device is wedged. Twice, on a kernel that stores one number, {}", again->result.message));
  }
}

bool CrashSearch::fails_alone(const Case& suspect) {
  const auto run_alone = [&](Worker& worker) {
    return worker.run({&suspect, 1}, supervision_.observer, slot_).failure;
  };
  std::unique_ptr<Worker> worker = supervision_.start_worker();
  std::optional<WorkerFailure> failure = run_alone(*worker);
  // Somebody else may kill any worker, so a case is blamed for that only the third time.
  if (failure && failure->killed) failure = run_alone(*(worker = supervision_.start_worker()));
  if (failure) {
    blame(suspect, failure->result);
    return true;
  }
  failure = worker->stop();
  if (failure) blame_exit(*failure, {suspect});
  return failure.has_value();
}

void CrashSearch::blame_set(const WorkerFailure& failure, const Batch& earlier, const Batch& suspects) {
  if (const auto obstacle = search_set(failure, earlier, suspects))
    report_incident(failure, format("it was at {}, and {}", describe_cases(suspects), *obstacle), suspects);
}

void CrashSearch::blame_exit(const WorkerFailure& failure, const Batch& cases) {
  if (supervision_.bad_exits >= bad_exits_searched) return;
  if (!failure.killed && replay({}) && replay({})) {
    if (supervision_.bad_exits.exchange(bad_exits_searched) < bad_exits_searched)
      report_incident(failure, "it does so even with no case run", {});
    return;
  }
  if (!failure.killed && bisect_exit(cases)) return;
  if (const auto obstacle = search_set(failure, {}, cases)) {
    // No case is under way at an exit, so a flaky one among several that the worker ran is no excuse.
    report_incident(failure, format("it was past {}, and {}", describe_cases(cases), *obstacle),
                    cases.size() == 1 ? cases : Batch());
  }
}

/// Blames each case after which a worker ends badly, and says whether there was one.
bool CrashSearch::bisect_exit(std::span<const Case> cases) {
  if (supervision_.bad_exits >= bad_exits_searched) return true;
  if (cases.size() > 1) {
    bool found = false;
    for (const auto half : {cases.first(cases.size() / 2), cases.subspan(cases.size() / 2)}) {
      if (replay(half) && bisect_exit(half)) found = true;
    }
    return found;
  }
  const std::optional<WorkerFailure> failure = cases.empty() ? std::nullopt : replay(cases);
  if (!failure || failure->killed) return false;
  blame(cases.front(), failure->result);
  if (++supervision_.bad_exits == bad_exits_searched) {
    supervision_.observer.incident(
        {format("workers end badly after {} different cases; no more were sought", bad_exits_searched)});
  }
  return true;
}

std::optional<std::string> CrashSearch::search_set(const WorkerFailure& failure, const Batch& earlier,
                                                   const Batch& suspects) {
  constexpr const char* not_again = "did not do so again";
  if (failure.killed) return not_again;
  Batch set = suspects;
  if (suspects.size() <= 1 || !replay(set)) {
    set.insert_range(set.begin(), recent(earlier));
    if (earlier.empty() || !replay(set)) return not_again;
  }
  const int weight = failure.result.status == Status::timeout ? trials_per_hang : 1;
  set = shrink(
      std::move(set), {.trials = shrinking_trials, .failure_weight = weight},
      [](const Case&) { return true; }, [this](const Batch& fewer) { return replay(fewer).has_value(); });
  if (set.size() > largest_blamed_set) return format("does so again only after {} cases", set.size());
  // Twice more, so that chance crashes are not taken for a cause.
  const std::optional<WorkerFailure> confirmed = replay(set) ? replay(set) : std::nullopt;
  if (!confirmed) return not_again;

  // A case that ran earlier left the damage, and the one under way only came upon it.
  const auto ran_earlier = [&](const Case& each) {
    return std::ranges::contains(earlier, each.name, &Case::name);
  };
  const bool delayed = std::ranges::any_of(set, ran_earlier);
  for (const Case& each : set) {
    if (!delayed || ran_earlier(each)) blame(each, confirmed->result, set);
  }
  return std::nullopt;
}

std::optional<WorkerFailure> CrashSearch::replay(std::span<const Case> cases) {
  const std::unique_ptr<Worker> worker = supervision_.start_worker();
  QuietObserver observer(supervision_.observer);
  for (const Batch& batch : make_batches(cases, supervision_.settings)) {
    if (auto failure = worker->run(batch, observer, slot_).failure) return failure;
  }
  return worker->stop();
}

void CrashSearch::blame(const Case& guilty, Result result, const Batch& set) {
  result.name = guilty.name;
  if (set.size() > 1) {
    result.fails_with = names_of(set);
    result.message +=
        format("\nIt does so only when these run in one worker: {}", join(result.fails_with, ", "));
  }
  supervision_.observer.finished(std::move(result));
}

void CrashSearch::report_incident(const WorkerFailure& failure, const std::string& circumstances,
                                  const Batch& during) {
  const Result& result = failure.result;
  supervision_.observer.incident(
      {format("{}; {}\n{}", result.message, circumstances, result.output), names_of(during), result.cause});
}

}  // namespace cruller
