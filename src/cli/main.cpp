#include "cruller/main.hpp"

#include <cstdio>
#include <filesystem>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "baseline/expectations.hpp"
#include "cli/benchmark_compare.hpp"
#include "cli/catalog.hpp"
#include "cli/live_run.hpp"
#include "cli/merge.hpp"
#include "cli/reports.hpp"
#include "cli/reproduce.hpp"
#include "model/json.hpp"
#include "platform/files.hpp"
#include "platform/interrupt.hpp"
#include "platform/system.hpp"
#include "report/benchmark_files.hpp"
#include "report/benchmark_table.hpp"
#include "report/comparison.hpp"
#include "report/summary.hpp"
#include "report/terminal.hpp"
#include "supervisor/in_process.hpp"
#include "supervisor/worker_main.hpp"
#include "supervisor/worker_process.hpp"
#include "timing/comparison.hpp"

namespace cruller {
namespace {

enum ExitCode { all_well = 0, failed = 1, not_made = 2, nothing_tested = 77, signal_base = 128 };

int list_names(const Options& options) {
  std::vector<Case> cases =
      select_cases(catalog_for(options.settings, options.selection.filters), options.selection);
  std::string text;
  const auto add = [&text](const Batch& batch) {
    for (const Case& each : batch) text.append(each.name) += '\n';
  };
  if (options.shard.count == 1) {
    add(cases);
  } else {
    for (const Batch& batch : batches_of_shard(make_batches(cases, options.settings), options.shard))
      add(batch);
  }
  if (!write_all(fileno(stdout), text)) throw SetupError("cannot write the list");
  return all_well;
}

/// Says and stores how a run went, and gives its exit code.
int conclude(const Run& run, const Options& options, std::span<const Case> catalog) {
  print(summary(run, options.verbose));
  write_reports(run, options, catalog);
  if (interrupting_signal() != 0) return signal_base + interrupting_signal();
  if (std::ferror(console()) != 0) throw SetupError("cannot write to standard output");
  switch (verdict_of(run)) {
    case RunVerdict::passed: return all_well;
    case RunVerdict::nothing_tested: return nothing_tested;
    case RunVerdict::failed: break;
  }
  return failed;
}

int merge_files(const Options& options) {
  Run run = merge_shards(options);
  print(format("{} on {}, seed {}\n", count_of(run.results.size(), "result"), describe_device(run.device),
               run.seed));
  const std::vector<Case> catalog = catalog_for(options.settings);
  if (!options.baseline.empty()) Expectations(choose_baseline(options, run, catalog), run.kind()).judge(run);
  return conclude(run, options, catalog);
}

int run_cases(Options options) {
  const std::optional<Run> earlier = load_earlier_run(options);
  LiveRun live = options.search_seconds > 0 ? search_live(options) : run_live(options);
  if (earlier) compare_with(*earlier, live, options);
  if (!options.repro.empty()) live.go_on([&] { write_reproducers(live.run, live.catalog, options); });
  const int code = conclude(live.run, options, live.catalog);
  if (live.error) std::rethrow_exception(live.error);
  return code;
}

int compare_files(const Options& options) {
  std::vector<Run> runs;
  for (const std::string& file : options.diff.empty() ? options.table : options.diff)
    runs.push_back(load_run(file));
  timing::compare_stored(runs);
  if (!options.html.empty()) {
    check_reports(options);
    write_whole(options.html, benchmark_html(runs));
  }
  if (options.diff.empty()) {
    print(driver_table(runs, options.verbose) + figure_table(runs));
    return all_well;
  }
  const Changes changes = describe_changes(runs[0], runs[1], options.verbose);
  print(changes.text + figure_table(runs));
  return changes.worse ? failed : all_well;
}

int dispatch(const Options& options, const KernelPath& kernels) {
  const bool writes_reports =
      !options.list && !options.settings.list_devices && options.diff.empty() && options.table.empty();
  if (writes_reports) remove_earlier_reports(options);
  if (!options.refusal.empty()) throw SetupError(options.refusal);
  if (options.list) return list_names(options);
  if (!options.diff.empty() || !options.table.empty()) return compare_files(options);
  // Only a wait for a worker process notices a signal that has been caught.
  if (!options.in_process) catch_interrupts();
  if (options.settings.list_devices) {
    print(printable(WorkerProcess(options.settings).greeting().text));
    return all_well;
  }
  check_reports(options);
  if (options.in_process) work_in_this_process(options.settings, kernels);
  return options.merge.empty() ? run_cases(options) : merge_files(options);
}

}  // namespace

int run_main(int argc, char** argv, Kind kind, std::initializer_list<const char*> kernel_folders) {
  try {
    const KernelPath kernels({kernel_folders.begin(), kernel_folders.end()});
    if (argc == 2 && std::string_view(argv[1]) == "--worker")
      return worker_main(argv[0], kernels, suites_for);
    const std::optional<Options> options = parse_options({argv, argv + argc}, kind);
    return options ? dispatch(*options, kernels) : all_well;
  } catch (const Interrupted&) {
    return signal_base + interrupting_signal();
  } catch (const std::exception& error) {
    show_progress("");
    std::fprintf(stderr, "%s: %s\n", std::filesystem::path(argv[0]).filename().c_str(),
                 printable(trim(error.what())).c_str());
    return not_made;
  }
}

}  // namespace cruller
