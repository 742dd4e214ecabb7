#include "cli/benchmark_compare.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include "base/errors.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "baseline/expectations.hpp"
#include "cli/catalog.hpp"
#include "model/json.hpp"
#include "report/summary.hpp"
#include "report/terminal.hpp"
#include "supervisor/supervisor.hpp"
#include "timing/comparison.hpp"

namespace cruller {
namespace {

/// Another virtual machine on the same cores can halve a CPU device's arithmetic for a second or so.
/// The rounds of reruns start this far apart, so that one such spell cannot hold them all.
constexpr double seconds_between_rounds = 2;

}  // namespace

std::optional<Run> load_earlier_run(const Options& options) {
  if (options.compare.empty()) return std::nullopt;
  Run earlier = load_run(options.compare);
  const std::vector<Case> selected = select_cases(catalog_for(options.settings), options.selection);
  const auto is_selected = [&](const Result& result) {
    return result.measurement && std::any_of(selected.begin(), selected.end(),
                                             [&](const Case& each) { return each.name == result.name; });
  };
  if (std::none_of(earlier.results.begin(), earlier.results.end(), is_selected)) {
    throw SetupError(
        format("--compare: {} has no figure for any of the selected benchmarks", options.compare));
  }
  return earlier;
}

void compare_with(const Run& earlier, LiveRun& live, const Options& options) {
  Run& run = live.run;
  if (live.stopped) return;
  if (!earlier.device.is_same(run.device)) {
    print(format("\nThe earlier run was on {}.\n", describe_device(earlier.device)));
  }
  // Whoever asks for very short samples wants an answer quickly.
  const double given = options.settings.sample_seconds;
  const double spacing = given > 0 ? std::min(seconds_between_rounds, 30 * given) : seconds_between_rounds;
  Stopwatch since_round;
  const timing::Rerun rerun = [&](const std::vector<std::string>& names) {
    print(format("Running {} again, to tell a change from noise\n", count_of(names.size(), "benchmark")));
    if (run.device.cpu)
      std::this_thread::sleep_for(std::chrono::duration<double>(spacing - since_round.seconds()));
    since_round = {};
    std::vector<Case> cases;
    cases.reserve(names.size());
    for (const std::string& name : names) {
      cases.push_back(*std::find_if(live.catalog.begin(), live.catalog.end(),
                                    [&](const Case& each) { return each.name == name; }));
    }
    Rerun again = run_afresh(cases, options.settings);
    run.incidents.append_range(again.incidents);
    return again.results;
  };
  const Stopwatch stopwatch;
  live.go_on([&] { timing::compare(earlier, run.results, rerun); });
  Expectations(live.baseline, run.kind()).judge(run);
  run.seconds += stopwatch.seconds();
}

}  // namespace cruller
