#include "cli/reports.hpp"

#include <filesystem>
#include <functional>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "baseline/baseline_update.hpp"
#include "baseline/expectations.hpp"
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

/// A file that an option names.
struct NamedFile {
  std::string_view option;
  std::string path;
};

std::vector<NamedFile> report_files(const Options& options) {
  return {
      {"--json", options.json}, {"--junit", options.junit}, {"--html", options.html}, {"--csv", options.csv}};
}

std::vector<NamedFile> input_files(const Options& options) {
  namespace fs = std::filesystem;
  std::vector<NamedFile> files{{"--baseline", options.baseline},
                               {"--resume", options.resume},
                               {"--compare", options.compare},
                               {"--piglit", options.settings.piglit}};
  for (const std::string& path : options.merge) files.push_back({"--merge", path});
  for (const std::string& path : options.diff) files.push_back({"--diff", path});
  for (const std::string& path : options.table) files.push_back({"--table", path});
  if (fs::is_directory(options.baseline)) {
    for (const std::string& path : Baseline::files_in(options.baseline))
      files.push_back({"--baseline", path});
  }
  std::error_code no_folder;
  for (const auto& entry : fs::recursive_directory_iterator(options.settings.piglit, no_folder)) {
    const std::string extension = lowercase(entry.path().extension().string());
    if (extension == ".cl" || extension == ".program_test") files.push_back({"--piglit", entry.path()});
  }
  return files;
}

/// Whether an output is meant to be a newer form of an input.
bool updates(const NamedFile& output, const NamedFile& input, const Options& options) {
  if (output.option == "--write-baseline") return input.option == "--baseline";
  return output.option == "--json" && (input.option == "--resume" || input.option == "--compare" ||
                                       (input.option == "--merge" && options.merge.size() == 1));
}

}  // namespace

void remove_earlier_reports(const Options& options) {
  std::vector<NamedFile> spared = input_files(options);
  spared.push_back({"--write-baseline", options.write_baseline});
  for (const NamedFile& report : report_files(options)) {
    if (std::ranges::none_of(spared,
                             [&](const NamedFile& file) { return is_same_file(report.path, file.path); }))
      remove_file(report.path);
  }
}

void check_reports(const Options& options) {
  const std::vector<NamedFile> inputs = input_files(options);
  std::vector<NamedFile> outputs = report_files(options);
  outputs.push_back({"--write-baseline", options.write_baseline});
  for (const NamedFile& output : outputs) {
    if (output.path.empty()) continue;
    check_writable(output.path);
    for (const NamedFile& other : outputs) {
      if (&other != &output && is_same_file(output.path, other.path))
        throw SetupError("two reports would be written to " + output.path);
    }
    for (const NamedFile& input : inputs) {
      if (is_same_file(output.path, input.path) && !updates(output, input, options))
        throw SetupError(
            format("{} would overwrite {}, which {} reads", output.option, output.path, input.option));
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
  run.baseline_digest = baseline ? baseline->digest() : "";
  run.stale_lines.clear();
  if (!baseline) {
    print(format("No file in {} fits this driver, so every failure counts.\n", printable(options.baseline)));
    return {};
  }
  for (const BaselineEntry* entry : Expectations(*baseline, run.kind()).stale_entries(names_of(catalog)))
    run.stale_lines.push_back(entry->pattern + ' ' + entry->listing.status);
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
  write(options.html, [&] { return run.benchmarks ? benchmark_html({&run, 1}) : html_report(run); });
  write(options.write_baseline,
        [&] { return updated_baseline(baseline_to_update(options, run), run, names_of(catalog)); });
  if (!errors.empty()) throw SetupError(join(errors, "\n"));
}

}  // namespace cruller
