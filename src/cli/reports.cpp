#include "cli/reports.hpp"

#include <filesystem>
#include <functional>
#include <set>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "baseline/baseline_update.hpp"
#include "model/batches.hpp"
#include "model/json.hpp"
#include "platform/files.hpp"
#include "report/benchmark_files.hpp"
#include "report/html.hpp"
#include "report/junit.hpp"
#include "report/summary.hpp"
#include "report/terminal.hpp"

namespace cruller {
namespace {

/// The file to update: the one to be written if it is there, else the one that the run was judged by.
Baseline baseline_to_update(const Options& options, const Run& run) {
  if (std::filesystem::is_regular_file(options.write_baseline) &&
      std::filesystem::file_size(options.write_baseline) > 0) {
    return Baseline::load(options.write_baseline);
  }
  return options.baseline.empty() || run.baseline.empty() ? empty_baseline(run.device)
                                                          : Baseline::load(run.baseline);
}

}  // namespace

void check_reports(const Options& options) {
  std::set<std::filesystem::path> files;
  for (const std::string& path :
       {options.json, options.junit, options.html, options.csv, options.write_baseline}) {
    if (path.empty()) continue;
    check_writable(path);
    if (!is_stream(path) && !files.insert(std::filesystem::absolute(path).lexically_normal()).second) {
      throw SetupError("two reports would be written to " + path);
    }
  }
  for (const std::string& folder : {options.repro, options.settings.image_folder}) {
    if (folder.empty()) continue;
    make_folder(folder);
    check_writable(folder + "/file");
  }
  if (!options.write_baseline.empty()) baseline_to_update(options, {});
}

Baseline choose_baseline(const Options& options, Run& run, std::span<const Case> catalog) {
  if (options.baseline.empty()) return {};
  const std::optional<Baseline> baseline = std::filesystem::is_directory(options.baseline)
                                               ? Baseline::find(options.baseline, run.device)
                                               : Baseline::load(options.baseline);
  run.baseline = baseline ? baseline->path : "";
  run.stale_lines.clear();
  if (!baseline) {
    print(format("No file in {} fits this driver, so every failure counts.\n", printable(options.baseline)));
    return {};
  }
  for (const BaselineEntry* entry : stale_entries(*baseline, names_of(catalog)))
    run.stale_lines.push_back(entry->pattern + ' ' + entry->status);
  return *baseline;
}

void write_reports(const Run& run, const Options& options, std::span<const Case> catalog) {
  std::vector<std::string> errors;
  const auto write = [&](const std::string& path, const std::function<std::string()>& content) {
    try {
      if (!path.empty()) write_whole(path, content());
    } catch (const SetupError& error) {
      errors.emplace_back(error.what());
    }
  };
  write(options.json, [&] { return json_report(run); });
  write(options.junit, [&] { return junit_report(run); });
  write(options.csv, [&] { return benchmark_csv(run); });
  write(options.html, [&] { return run.benchmarks ? benchmark_html(run) : html_report(run); });
  write(options.write_baseline,
        [&] { return updated_baseline(baseline_to_update(options, run), run, names_of(catalog)).text(); });
  if (!errors.empty()) throw SetupError(join(errors, "\n"));
}

}  // namespace cruller
