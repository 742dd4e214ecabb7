#include "cli/live_run.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_set>
#include <utility>

#include "base/errors.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "cli/arguments.hpp"
#include "cli/catalog.hpp"
#include "cli/reports.hpp"
#include "embedded/version.hpp"
#include "model/json.hpp"
#include "platform/interrupt.hpp"
#include "report/summary.hpp"
#include "report/terminal.hpp"
#include "search/search.hpp"
#include "supervisor/device_identity.hpp"
#include "supervisor/flakes.hpp"
#include "supervisor/known_crashes.hpp"
#include "supervisor/run_record.hpp"
#include "supervisor/supervisor.hpp"
#include "supervisor/worker_slot.hpp"

namespace cruller {
namespace {

/// Takes from a stored run whatever the command line does not repeat, and refuses what it contradicts.
void adopt_stored_options(Options& options, const Run& stored) {
  std::vector<std::string> arguments{options.arguments.front(), "--json", options.resume,
                                     format("--shard={}/{}", stored.shard.index, stored.shard.count)};
  arguments.insert(arguments.end(), stored.settings.begin(), stored.settings.end());
  if (selection_arguments(options.selection).empty())
    arguments.insert(arguments.end(), stored.selection.begin(), stored.selection.end());
  if (!stored.baseline.empty()) arguments.insert(arguments.end(), {"--baseline", stored.baseline});
  if (stored.strict) arguments.emplace_back("--strict-baseline");
  arguments.insert(arguments.end(), options.arguments.begin() + 1, options.arguments.end());
  options = parse_options(arguments, options.settings.kind).value();
  if (!options.refusal.empty()) throw SetupError(options.refusal);
  check_reports(options);
  if (stored.cut_short && !stored.version.empty() && stored.version != CRULLER_VERSION)
    throw SetupError(
        format("{} is of Cruller {}, whose verdicts may differ from these", options.resume, stored.version));

  if (selection_arguments(options.selection) != stored.selection ||
      options.shard.index != stored.shard.index || options.shard.count != stored.shard.count ||
      decisive_settings(settings_arguments(options.settings)) != decisive_settings(stored.settings) ||
      stored.benchmarks != (options.settings.kind == Kind::benchmark)) {
    throw SetupError(format(
        "{} is of a run with other cases or settings; --resume needs none of them repeated", options.resume));
  }
}

/// Runs one at a time what was under way when the run was cut short, so that a case which brings the
/// machine down is found the second time, and not run a third.
void settle_suspects(const UnderWay& under_way, RunRecord& record, const Settings& settings) {
  const std::unordered_set<std::string_view> names(under_way.names.begin(), under_way.names.end());
  Batch suspects;
  Batch survivors;
  for (const Case& each : record.cases()) {
    const Result* result = record.result_of(each.name);
    if (result != nullptr && result->status <= Status::fail && !result->held_back) survivors.push_back(each);
    if (result == nullptr && names.contains(each.name)) suspects.push_back(each);
  }
  if (under_way.suspected && under_way.names.size() == 1 && suspects.size() == 1) {
    record.finished(
        {.name = suspects.front().name,
         .status = Status::crash,
         .message = "the whole run was cut short twice while this case ran, the second time alone",
         .cause = Cause(FailureKind::crash).add("ending", "the whole run")});
    suspects.clear();
  }
  record.set_suspected(true);
  Supervision supervision = supervision_for(settings, record);
  WorkerSlot slot(supervision, 0);
  for (const Batch& batch : make_batches(suspects, settings)) {
    for (Batch& part : split_evenly(batch, suspect_parts)) slot.run(std::move(part));
  }
  // With no suspect left, it was this very step that was cut short.
  if (!under_way.suspected || !suspects.empty()) slot.check_exit_later(survivors);
  slot.close();
  record.set_suspected(false);
}

Run describe_run(Run run, const Options& options, const DeviceIdentity& device, std::size_t selected) {
  if (!options.resume.empty() && !run.device.is_same(device)) {
    throw SetupError(format("{} was run on {}, not on {}", options.resume, describe_device(run.device),
                            describe_device(device)));
  }
  if (run.version.empty()) run.version = CRULLER_VERSION;
  run.strict = options.strict_baseline;
  run.seed = options.settings.seed;
  run.device = device;
  run.benchmarks = options.settings.kind == Kind::benchmark;
  run.program = options.arguments.front();
  run.selection = selection_arguments(options.selection);
  run.settings = settings_arguments(options.settings);
  run.shard = options.shard;
  run.selected = selected;
  return run;
}

}  // namespace

void LiveRun::go_on(const std::function<void()>& step) {
  try {
    if (!stopped) step();
    return;
  } catch (const Interrupted&) {
    run.stopped_because = "it was interrupted";
  } catch (const DeviceWedged& wedged) {
    run.stopped_because = wedged.what();
  } catch (const std::exception&) {
    error = std::current_exception();
  }
  stopped = run.cut_short = true;
}

LiveRun run_live(Options& options) {
  const Stopwatch stopwatch;
  UnderWay under_way;
  Run stored;
  if (!options.resume.empty()) {
    stored = load_run(options.resume, &under_way);
    if (stored.search_passes)
      throw SetupError(format("{} is of a search; another --seed goes on with new cases", options.resume));
    adopt_stored_options(options, stored);
    std::erase_if(stored.results, [](const Result& result) { return result.held_back; });
  }
  const bool resumes = stored.cut_short;
  // The driver loads while the cases are listed.
  const Settings& settings = options.settings;
  std::unique_ptr<Worker> first_worker = start_worker(settings);
  LiveRun live{.catalog = catalog_for(settings, options.selection.filters)};
  const std::vector<Case> selected = select_cases(live.catalog, options.selection);
  std::vector<Batch> batches = batches_of_shard(make_batches(selected, options.settings), options.shard);
  std::vector<Case> cases;
  for (const Batch& batch : batches) cases.insert(cases.end(), batch.begin(), batch.end());

  Run start = describe_run(std::move(stored), options, first_worker->device(), selected.size());
  print(format("{} on {}, seed {}\n", count_of(cases.size(), start.benchmarks ? "benchmark" : "case"),
               describe_device(start.device), start.seed));
  if (is_simulator(start.device) && !start.benchmarks)
    print("This is a simulator, so the built-ins get no dense inputs.\n");
  live.baseline = choose_baseline(options, start, live.catalog);
  const Expectations expectations(live.baseline, options.settings.kind);
  RunRecord record(std::move(start), under_way, std::move(cases), expectations, options.json,
                   options.verbose);

  if (options.fail_fast) record.stop_at_first_failure();

  live.go_on([&] {
    hold_back_hangs(expectations, record, options.selection);
    if (options.in_process) skip_known_crashes(expectations, record, options.selection);
    if (resumes) settle_suspects(under_way, record, settings);
    confirm_known_crashes(expectations, record, settings, first_worker);
    for (Batch& batch : batches)
      std::erase_if(batch, [&](const Case& each) { return record.result_of(each.name) != nullptr; });
    std::erase_if(batches, [](const Batch& batch) { return batch.empty(); });
    search::FailureCollector collector(record,
                                       [&](const std::string& name) { return record.case_named(name); });
    supervise(std::move(batches), settings, collector, std::move(first_worker));
    collector.reduce_all(expectations.generated_causes(), search::workers_for(settings, record.run().device),
                         settings.workers);
    find_flakes(record, settings);
    repeat_passes(record, settings, options.rounds);
  });
  const Run ending = std::exchange(live.run, record.take());
  live.run.cut_short = live.run.cut_short || ending.cut_short;
  if (live.stopped) live.run.stopped_because = ending.stopped_because;
  live.run.seconds += stopwatch.seconds();
  return live;
}

LiveRun search_live(const Options& options) {
  const Stopwatch stopwatch;
  const Settings& settings = options.settings;
  LiveRun live{.catalog = catalog_for(settings, options.selection.filters)};
  const std::vector<Case> selected = select_cases(live.catalog, options.selection);
  if (std::ranges::none_of(selected, search::generator_of))
    throw SetupError("--search needs generated cases, such as 'random/*', and none is selected");
  live.run = describe_run({}, options, start_worker(settings)->device(), 0);
  print(format("Searching for {} on {}, seed {}\n", describe_duration(options.search_seconds),
               describe_device(live.run.device), live.run.seed));
  live.baseline = choose_baseline(options, live.run, live.catalog);
  const Expectations expectations(live.baseline);
  expectations.judge(live.run);
  live.go_on([&] {
    search::run_search({selected, options.search_seconds, settings.workers, options.json}, settings,
                       expectations, live.run);
  });
  show_progress("");
  live.run.seconds = stopwatch.seconds();
  const auto names = live.run.results | std::views::transform(&Result::name);
  add_generated(live.catalog, std::vector(std::from_range, names));
  return live;
}

}  // namespace cruller
