#include "cli/options.hpp"

#include <CLI/CLI.hpp>
#include <charconv>
#include <filesystem>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "cli/arguments.hpp"
#include "embedded/version.hpp"
#include "platform/system.hpp"

namespace cruller {
namespace {

constexpr std::uint64_t most_workers = 1024;
constexpr std::uint64_t most_rounds = 1000000;
constexpr std::uint64_t most_shards = 100000;
constexpr std::uint64_t longest_image_side = 65536;

std::uint64_t whole_number(std::string_view option, std::string_view text, std::uint64_t low,
                           std::uint64_t high) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || value < low || value > high) {
    throw SetupError(format("{}: '{}' is not a whole number from {} to {}", option, text, low, high));
  }
  return value;
}

/// The two sides of "3/4" or "1920x1080".
std::pair<std::string, std::string> two_parts(std::string_view option, const std::string& text,
                                              char separator, const char* example) {
  const std::size_t at = lowercase(text).find(separator);
  if (at == std::string::npos)
    throw SetupError(format("{}: '{}' should look like {}", option, text, example));
  return {text.substr(0, at), text.substr(at + 1)};
}

class OptionTable {
 public:
  OptionTable(CLI::App& app, Options& options) : app_(app), options_(options) {
    // The last of a repeated option counts, so that a script's defaults can be overridden.
    app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    add_selection();
    add_running();
    add_reports();
    add_baselines();
    add_stored_results();
  }

 private:
  bool tests() const { return options_.settings.kind == Kind::test; }
  void group(const char* name) { app_.option_defaults()->group(name); }

  CLI::Option* text(const char* name, const char* placeholder, std::string& value, const char* help) {
    return parsed(name, placeholder, help, [name, &value](const std::string& given) {
      if (given.empty()) throw SetupError(format("{} needs a value that is not empty", name));
      value = given;
    });
  }
  CLI::Option* parsed(const char* name, const char* placeholder, const char* help,
                      const std::function<void(const std::string&)>& take) {
    const auto take_or_refuse = [take, &refusal = options_.refusal](const std::string& given) {
      try {
        take(given);
      } catch (const SetupError& error) {
        if (refusal.empty()) refusal = error.what();
      }
    };
    return app_.add_option_function<std::string>(name, take_or_refuse, help)->type_name(placeholder);
  }
  CLI::Option* texts(const char* name, const char* placeholder, std::vector<std::string>& values,
                     const char* help) {
    const auto append = [&values](const std::vector<std::string>& given) {
      values.insert(values.end(), given.begin(), given.end());
    };
    // The callback form keeps CLI11 from reading a glob such as "[a,b]" as a list.
    return app_.add_option(
                   name, [append](const CLI::results_t& given) { return append(given), true; }, help)
        ->type_name(placeholder)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }
  CLI::Option* words(const char* name, const char* placeholder, std::vector<std::string>& values,
                     const char* help) {
    return texts(name, placeholder, values, help)->expected(1, -1)->allow_extra_args();
  }
  void seconds(const char* name, double& value, const char* help) {
    parsed(name, "SECONDS", help, [name, &value](const std::string& given) {
      const auto [end, error] = std::from_chars(given.data(), given.data() + given.size(), value);
      if (error != std::errc() || end != given.data() + given.size() || !(value > 0 && value <= 1e6)) {
        throw SetupError(
            format("{}: '{}' is not a number of seconds above 0 and up to 1000000", name, given));
      }
    });
  }
  void issues_flag(const char* name, KnownIssues choice, const char* help) {
    app_.add_flag_callback(
        name, [&options = options_, choice] { options.selection.known_issues = choice; }, help);
  }

  void add_selection() {
    group("Choosing cases");
    words("FILTER", "", options_.selection.filters,
          "An exact name, else a glob if it holds * ? or [, else a substring");
    texts("-c,--casename", "FILTER", options_.selection.filters, "The same as a FILTER");
    texts("--exclude", "FILTER", options_.selection.excluded, "Leave cases out");
    issues_flag("-a,--all", KnownIssues::with,
                "Also the cases left out by default: known issues, and known hangs");
    issues_flag("-n,--allnoissue", KnownIssues::without, "Without them (the default)");
    issues_flag("-i,--issues", KnownIssues::only, "Only the known issues");
    if (tests())
      text("--piglit", "PATH", options_.settings.piglit,
           "Run a piglit program test, or a folder of them, instead");
    app_.add_flag("--smoke", options_.selection.smoke, "Only a small, fixed sample of each group");
    parsed("--shard", "K/N", "Run part K of N, counting from 1",
           [&shard = options_.shard](const std::string& given) {
             const auto [index, count] = two_parts("--shard", given, '/', "2/4");
             shard.count = whole_number("--shard", count, 1, most_shards);
             shard.index = whole_number("--shard", index, 1, shard.count);
           });
    app_.add_flag("-l,--list", options_.list, "Print the selected names, and run nothing");
  }

  void add_running() {
    group("Running");
    Settings& settings = options_.settings;
    text("--device", "SEL", options_.settings.device,
         "An index or part of a name (default: the first GPU, else the first device)");
    app_.add_flag("--list-devices", options_.settings.list_devices, "Print the devices");
    settings.workers = 0;
    parsed(
        "-j,--jobs", "N",
        tests() ? "Workers (default: one for each core; one with --exhaustive, which runs threads)"
                : "Workers (default: 1)",
        [&](const std::string& given) { settings.workers = whole_number("--jobs", given, 1, most_workers); });
    parsed("--seed", "N", "Seed of the inputs (default: 1)",
           [&](const std::string& given) { settings.seed = whole_number("--seed", given, 0, UINT64_MAX); });
    seconds("--timeout", options_.settings.timeout,
            "For one case, or for a packed batch to make progress (default: 60)");
    app_.add_flag("--fail-fast", options_.fail_fast, "Start no more cases after the first unexpected result");
    parsed(
        "--repeat", "N", "Run the selection N times, to catch a rare failure",
        [&](const std::string& given) { options_.rounds = whole_number("--repeat", given, 1, most_rounds); });
    app_.add_flag("--in-process", options_.in_process,
                  "Run the cases in this process, for a debugger, a profiler or an emulator");
    parsed("--build-options", "TEXT", "Add to the options of every kernel build",
           [&](const std::string& given) { settings.build_options = trim(given); });
    app_.add_flag("--spirv", settings.spirv, "Build every kernel through SPIR-V, with clang and llvm-spirv");
    if (tests()) {
      app_.add_flag("--exhaustive", settings.exhaustive,
                    "Every input where there are at most 2^32, a far denser sample elsewhere");
      app_.add_flag("--no-pack", settings.unpacked, "Give every case a kernel of its own");
      seconds("--search", options_.search_seconds,
              "Run new generated cases of the selected themes for this long, and reduce each failure");
      return;
    }
    parsed("--image-size", "WxH", "The size of the images", [&](const std::string& given) {
      const auto [width, height] = two_parts("--image-size", given, 'x', "1920x1080");
      settings.image_width = whole_number("--image-size", width, 1, longest_image_side);
      settings.image_height = whole_number("--image-size", height, 1, longest_image_side);
    });
    seconds("--sample-seconds", settings.sample_seconds, "The most time to spend on sampling one benchmark");
  }

  void add_reports() {
    group("Reports");
    app_.add_flag("-v,--verbose", options_.verbose, "Show every case, and every failure in full");
    text("--json", "FILE", options_.json, "Write the results as JSON, as they come");
    text("--junit", "FILE", options_.junit, "Write the results as JUnit XML");
    text("--html", "FILE", options_.html, "Write one self-contained page");
    if (tests()) {
      text("--repro", "DIR", options_.repro, "Write a stand-alone reproducer for each cause of failure");
      text("--save-images", "DIR", options_.settings.image_folder,
           "Save each failing image as PNG: expected, got and difference");
    } else {
      text("--csv", "FILE", options_.csv, "Write the figures as CSV");
      text("--compare", "FILE", options_.compare,
           "Compare with an earlier --json file; a confirmed regression fails the run");
    }
  }

  void add_baselines() {
    group("Known failures");
    text("--baseline", "PATH", options_.baseline,
         "A file of known failures, or a folder with one for each driver");
    text("--write-baseline", "FILE", options_.write_baseline, "Create or update such a file from this run");
    app_.add_flag("--strict-baseline", options_.strict_baseline,
                  "Also fail on an unexpected pass or a stale line");
  }

  void add_stored_results() {
    group("Stored results");
    const std::vector<CLI::Option*> modes{
        text("--resume", "FILE", options_.resume,
             "Go on with a run that was cut short, from its --json file"),
        words("--merge", "FILE", options_.merge, "Join the --json files of all shards, and write any report"),
        words("--diff", "FILE", options_.diff, "Show what changed from one --json file to another"),
        words("--table", "FILE", options_.table,
              tests() ? "Show the failing built-ins of several --json files side by side"
                      : "Show the figures of several --json files side by side")};
    for (CLI::Option* mode : modes) {
      for (CLI::Option* other : modes) {
        if (other != mode) mode->excludes(other);
      }
    }
  }

  CLI::App& app_;
  Options& options_;
};

/// Why some options do not go together; empty if they do.
std::string conflict_in(const Options& options) {
  if (!options.diff.empty() && options.diff.size() != 2) return "--diff takes two files, the older first";
  if (options.search_seconds > 0 && (options.list || !options.resume.empty() || !options.merge.empty() ||
                                     !options.diff.empty() || !options.table.empty()))
    return "--search makes up its cases as it goes, so it takes no --list, --resume, --merge, --diff or "
           "--table";
  if (options.search_seconds > 0 && (options.fail_fast || options.rounds > 1))
    return "--search runs until its time is up, so it takes no --fail-fast or --repeat";
  if (options.in_process && (!options.repro.empty() || !options.resume.empty()))
    return "--repro and --resume need worker processes, so they take no --in-process";
  if (options.merge.empty() && options.diff.empty() && options.table.empty()) return "";
  if (!selection_arguments(options.selection).empty() || options.shard.count > 1 || !options.repro.empty() ||
      options.list)
    return "--merge, --diff and --table run nothing, so they take no filter, --list, --shard or --repro";
  const std::string test_page = options.settings.kind == Kind::test ? options.html : "";
  if (options.merge.empty() &&
      !(options.json + options.junit + test_page + options.csv + options.write_baseline).empty())
    return "--diff and --table write no report but the benchmarks' page; --merge does, also of a single file";
  if (!options.merge.empty() && !options.compare.empty())
    return "--compare may rerun benchmarks, so give it to each shard, not to --merge";
  return "";
}

}  // namespace

std::optional<Options> parse_options(std::vector<std::string> arguments, Kind kind) {
  Options options{.arguments = arguments, .settings = {.program = arguments.front(), .kind = kind}};
  CLI::App app(
      kind == Kind::test ? "Runs OpenCL tests." : "Runs OpenCL benchmarks, and verifies their output.",
      std::filesystem::path(arguments.front()).filename());
  app.footer(
      "Exit code: 0 if nothing unexpected happened, 1 for a failure, crash, timeout or regression, 2 if the "
      "run could not be made, 77 if every case was skipped.");
  app.set_version_flag("--version", "Cruller " CRULLER_VERSION);
  const OptionTable table(app, options);
  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend() - 1));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    options.refusal = format("{} (--help lists the options)", error.what());
  }
  if (options.in_process) options.settings.workers = 1;
  if (options.settings.workers == 0) {
    options.settings.workers = kind == Kind::test && !options.settings.exhaustive ? usable_cores() : 1;
  }
  if (options.refusal.empty()) options.refusal = conflict_in(options);
  return options;
}

}  // namespace cruller
