#include "cli/reproduce.hpp"

#include <algorithm>
#include <atomic>
#include <cctype>
#include <cstdlib>
#include <filesystem>
#include <ranges>
#include <unordered_map>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "model/failure_groups.hpp"
#include "opencl/driver_profile.hpp"
#include "report/summary.hpp"
#include "report/terminal.hpp"
#include "repro/reduce.hpp"
#include "search/generated_suite.hpp"
#include "supervisor/supervisor.hpp"
#include "supervisor/worker_process.hpp"

namespace cruller {
namespace {

namespace fs = std::filesystem;

/// So many cases of one cause are tried for a program that shows the bug.
constexpr std::size_t cases_tried = 3;
/// For the compiler, and beyond the time that a program gives its driver.
constexpr double spare_seconds = 120;
constexpr std::size_t largest_trace = 1024 * mebibyte;

std::string folder_name(const std::string& case_name) {
  std::string name = replace_all(case_name, "/", ".").substr(0, 200);
  std::replace_if(
      name.begin(), name.end(),
      [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '.' && letter != '-'; }, '_');
  return name.starts_with('.') ? '_' + name : name;
}

/// Compiles and runs `repro.c` in a folder.
repro::Execution execute(const fs::path& folder, const std::string& source, double timeout) {
  const std::string program = fs::absolute(folder / "repro");
  write_whole(program + ".c", source);
  const char* compiler = std::getenv("CC");
  std::vector<std::string> command = split(compiler != nullptr && !trim(compiler).empty() ? compiler : "cc");
  command.insert(command.end(), {program + ".c", "-o", program, "-lOpenCL"});
  Process compilation(command.front(), command);
  if (!compilation.end(spare_seconds).clean())
    throw SetupError(format("{} did not compile it.\n{}", command.front(), compilation.take_output().text));
  Process execution(program, {program});
  const Ending ending = execution.end(timeout + spare_seconds);
  fs::remove(program);
  return {.shows_bug = ending.code == 1, .output = execution.take_output().text};
}

class Reproduction {
 public:
  Reproduction(const Run& run, std::span<const Case> catalog, const Options& options)
      : run_(run), options_(options) {
    for (const Case& each : catalog) cases_.emplace(each.name, &each);
  }

  /// Writes the folder for failures of one cause, and gives its path.
  std::string write(std::span<const Result* const> failures) const {
    const fs::path folder = fs::path(options_.repro) / folder_name(failures.front()->name);
    make_folder(folder);
    const Result* shown = failures.front();
    repro::Reproducer best = reproducer_for(*shown, folder);
    for (const Result* other : failures | std::views::take(cases_tried) | std::views::drop(1)) {
      if (!best.may_try_another) break;
      repro::Reproducer next = reproducer_for(*other, folder);
      if (next.doubt.empty()) best = std::move(next), shown = other;
    }

    std::string notes =
        format("{}: {} on {}\nCause: {}\n\n{}\n\nRerun: {}\n", shown->name, name_of(shown->status),
               describe_device(run_.device), shown->cause.value_or(Cause()).text(), shown->message,
               rerun_command(run_, *shown));
    if (failures.size() > 1) notes += format("{} have this cause.\n", count_of(failures.size(), "case"));
    if (best.program.text.empty()) {
      remove_file(folder / "repro.c");
      notes += format("\nThere is no C program. {}\n", best.doubt);
    } else {
      write_whole(folder / "repro.c", best.program.text);
      notes += format("\nrepro.c needs only OpenCL. {}\n\n$ cc repro.c -lOpenCL && ./a.out\n{}",
                      best.doubt.empty() ? "It showed the bug." : best.doubt, best.output);
    }
    remove_file(folder / "module.spv");
    if (!best.program.module.empty()) write_whole(folder / "module.spv", best.program.module);
    write_whole(folder / "README.txt", printable(notes));
    write_sample_files(*shown, folder);
    return folder;
  }

 private:
  /// For a generated case, its reduced sample.
  Case case_of(const Result& result) const {
    const Case& listed = *cases_.at(result.name);
    return result.reduced.empty() ? listed : search::generator_of(listed)->find(result.reduced).value();
  }

  void write_sample_files(const Result& result, const fs::path& folder) const {
    const Case each = case_of(result);
    const search::GeneratedSuite* generator = search::generator_of(each);
    if (generator == nullptr) return;
    std::string identifier = result.name;
    std::ranges::replace_if(identifier, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
    for (const auto& [name, content] : generator->sample_of(each)->files(identifier))
      write_whole(folder / name, content);
  }

  repro::Reproducer reproducer_for(const Result& result, const fs::path& folder) const {
    if (result.held_back) return {.doubt = "The case is known to hang this device, so it was not run."};
    const std::optional<Recording> recording = record(result, folder / "trace");
    if (!recording) return {.doubt = "The case did not fail when it was run again.", .may_try_another = true};
    const double timeout = options_.settings.timeout;
    const repro::Subject subject{.case_name = result.name,
                                 .device_name = run_.device.name,
                                 .cause = recording->cause,
                                 .is_generated = search::generator_of(case_of(result)) != nullptr,
                                 .timeout = timeout,
                                 .access_reports = profile_of(run_.device.platform).access_reports};
    return repro::reduce(recording->trace, subject,
                         [&](const std::string& source) { return execute(folder, source, timeout); });
  }

  struct Recording {
    repro::Trace trace;
    /// The result's, unless the case failed in another way this time, as one that damages memory may.
    Cause cause;
  };

  /// Runs a case again, with the neighbours that it needs. Gives nothing if it then passes.
  std::optional<Recording> record(const Result& result, const std::string& file) const {
    struct Failures : Observer {
      void finished(Result&& again) override {
        if (is_failure(again.status)) causes.push_back(again.cause.value_or(Cause()));
      }
      std::vector<Cause> causes;
    } failures;
    Settings settings = options_.settings;
    settings.trace_file = file;
    Batch cases;
    for (const std::string& name : result.fails_with) cases.push_back(*cases_.at(name));
    if (cases.empty()) cases.push_back(case_of(result));
    {
      WorkerProcess worker(settings);
      std::optional<WorkerFailure> end;
      for (const Batch& batch : make_batches(cases, settings)) {
        if (!end) end = worker.run(batch, failures, 0).failure;
      }
      // A crash or a hang may come only with the exit.
      if (!end) end = worker.stop();
      if (end) failures.finished(std::move(end->result));
    }
    const std::string bytes = read_bytes(file, largest_trace);
    fs::remove(file);
    if (failures.causes.empty()) return std::nullopt;
    const Cause cause = result.cause.value_or(Cause());
    const bool is_alike = std::ranges::contains(failures.causes, cause.kind(), &Cause::kind);
    return Recording{repro::parse_trace(bytes), is_alike ? cause : failures.causes.front()};
  }

  const Run& run_;
  const Options& options_;
  std::unordered_map<std::string_view, const Case*> cases_;
};

}  // namespace

void write_reproducers(Run& run, std::span<const Case> catalog, const Options& options) {
  const std::vector<std::vector<std::size_t>> groups = failure_groups(run.results, fails_run);
  if (groups.empty()) return;
  print(format("Writing {} to {}\n", count_of(groups.size(), "reproducer"), printable(options.repro)));
  const Reproduction reproduction(run, catalog, options);
  std::atomic<std::size_t> next = 0;
  in_parallel(std::min(options.settings.workers, groups.size()), [&](std::size_t) {
    for (std::size_t taken = 0; (taken = next++) < groups.size();) {
      std::vector<const Result*> failures;
      for (const std::size_t index : groups[taken]) failures.push_back(&run.results[index]);
      const std::string folder = reproduction.write(failures);
      for (const std::size_t index : groups[taken]) run.results[index].reproducer = folder;
    }
  });
}

}  // namespace cruller
