#include "cli/reproduce.hpp"

#include <algorithm>
#include <atomic>
#include <cctype>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <unordered_map>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "model/names.hpp"
#include "report/summary.hpp"
#include "report/terminal.hpp"
#include "supervisor/supervisor.hpp"
#include "supervisor/worker_process.hpp"

namespace cruller {
namespace {

namespace fs = std::filesystem;

/// Of a built-in's failing cases, so many are tried before it is left without a C program.
constexpr std::size_t cases_tried = 3;
/// Longer than a reproducer lets itself run.
constexpr double seconds_to_confirm = 60;

/// What one case gave away while it was run again.
struct Evidence : Observer {
  explicit Evidence(std::string name) : name(std::move(name)) {}

  void offered(const std::string& about, const std::string& c_program) override {
    if (about == name) programs.push_back(c_program);
  }
  void building(const std::string& options, const std::string& source) override {
    builds.emplace_back(options, source);
  }

  std::string name;
  std::vector<std::string> programs;
  std::vector<std::pair<std::string, std::string>> builds;
};

std::string folder_name(const std::string& case_name) {
  std::string name = replace_all(case_name, "/", ".").substr(0, 200);
  std::replace_if(
      name.begin(), name.end(),
      [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '.' && letter != '-'; }, '_');
  return name.starts_with('.') ? '_' + name : name;
}

/// The last line that a reproducer prints for this kind of failure.
std::string_view symptom_of(const Result& result) {
  if (result.status == Status::crash) return "FAIL: the driver crashed";
  if (result.status == Status::timeout) return "FAIL: the driver hung";
  return result.message.find(" gave CL_") != std::string::npos ? "FAIL: cl" : "FAIL: wrong result";
}

/// Compiles and runs `repro.c` in a folder. Gives what it printed if it shows the failure.
std::optional<std::string> confirm(const std::string& folder, const Result& result, std::string& obstacle) {
  const std::string program = folder + "/repro";
  const char* compiler = std::getenv("CC");
  std::vector<std::string> command = split(compiler != nullptr && *compiler != '\0' ? compiler : "cc");
  command.insert(command.end(), {program + ".c", "-o", program, "-lOpenCL"});
  try {
    Process compilation(command.front(), command);
    if (!compilation.end(seconds_to_confirm).clean()) throw SetupError(compilation.take_output().text);
  } catch (const SetupError& error) {
    obstacle = format("It could not be compiled here: {}", error.what());
    return std::nullopt;
  }
  Process execution(program, {program});
  fs::remove(program);
  const Ending ending = execution.end(seconds_to_confirm);
  const std::string output = execution.take_output().text;
  const bool shows = ending.code == 1 ? output.find(symptom_of(result)) != std::string::npos
                                      : ending.signal != 0 && result.status == Status::crash;
  if (!shows) obstacle = "None of the small programs showed the fault.";
  return shows ? std::optional(output) : std::nullopt;
}

class Reproduction {
 public:
  Reproduction(const Run& run, std::span<const Case> catalog, const Options& options)
      : run_(run), options_(options) {
    options_.settings.reproducers = true;
    for (const Case& each : catalog) cases_.emplace(each.name, &each);
  }

  /// With `last_resort`, a case without a confirmed C program gets its kernels' source instead.
  bool write(Result& result, bool last_resort) const {
    const Evidence evidence = gather(result);
    const std::string folder = fs::path(options_.repro) / folder_name(result.name);
    make_folder(folder);
    std::string notes = format("{}: {} on {}\n\n{}\n\nRerun: {}\n", result.name, name_of(result.status),
                               describe_device(run_.device), result.message, rerun_command(run_, result));
    std::string obstacle;
    std::optional<std::string> shown;
    for (auto program = evidence.programs.rbegin(); program != evidence.programs.rend() && !shown;
         ++program) {
      write_whole(folder + "/repro.c", *program);
      shown = confirm(fs::absolute(folder), result, obstacle);
    }
    if (shown) {
      notes += format("\nrepro.c needs only OpenCL:\n\n$ cc repro.c -lOpenCL && ./a.out\n{}", *shown);
    } else {
      fs::remove(folder + "/repro.c");
      std::error_code not_empty;
      if (!last_resort) return fs::remove(folder, not_empty), false;
      if (!obstacle.empty()) notes += format("\nThere is no C program. {}\n", obstacle);
      for (std::size_t i = 0; i < evidence.builds.size(); ++i) {
        const auto& [build_options, source] = evidence.builds[i];
        const std::string file = i == 0 ? "kernel.cl" : format("kernel{}.cl", i + 1);
        write_whole(folder + '/' + file, source);
        notes += format("\n{} was built with {}\n", file,
                        build_options.empty() ? "no options" : "the options: " + build_options);
      }
    }
    write_whole(folder + "/README.txt", printable(notes));
    result.reproducer = folder;
    return true;
  }

 private:
  Evidence gather(const Result& result) const {
    Batch company;
    for (const std::string& name : result.fails_with.empty() ? std::vector{result.name} : result.fails_with)
      company.push_back(*cases_.at(name));
    Evidence evidence(result.name);
    WorkerProcess worker(options_.settings);
    for (const Batch& batch : make_batches(company, options_.settings)) {
      if (worker.run(batch, evidence, 0).failure) break;
    }
    return evidence;
  }

  const Run& run_;
  Options options_;
  std::unordered_map<std::string_view, const Case*> cases_;
};

}  // namespace

void write_reproducers(Run& run, std::span<const Case> catalog, const Options& options) {
  std::map<std::pair<std::string, Status>, std::vector<Result*>> families;
  for (Result& result : run.results) {
    if (fails_run(result))
      families[{options.verbose ? result.name : family_of(result.name), result.status}].push_back(&result);
  }
  if (families.empty()) return;
  print(format("Writing {} to {}\n", count_of(families.size(), "reproducer"), printable(options.repro)));
  std::vector<std::vector<Result*>> work;
  work.reserve(families.size());
  for (auto& [key, results] : families) work.push_back(std::move(results));

  const Reproduction reproduction(run, catalog, options);
  std::atomic<std::size_t> next = 0;
  in_parallel(std::min(options.settings.workers, work.size()), [&](std::size_t) {
    for (std::size_t taken = 0; (taken = next++) < work.size();) {
      const std::size_t tried = std::min(cases_tried, work[taken].size());
      for (std::size_t i = 0; i < tried && !reproduction.write(*work[taken][i], i + 1 == tried);) ++i;
    }
  });
}

}  // namespace cruller
