#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "cruller/main.hpp"
#include "model/result.hpp"

namespace cruller {

struct DeviceIdentity {
  std::string name;
  std::string driver;                     ///< CL_DRIVER_VERSION
  std::string platform;                   ///< CL_PLATFORM_NAME
  std::string version;                    ///< CL_DEVICE_VERSION
  std::vector<std::string> capabilities;  ///< As model/capabilities.hpp spells them.
  bool cpu = false;                       ///< A kernel that hangs on it harms only its own process.

  bool is_same(const DeviceIdentity& other) const { return name == other.name && driver == other.driver; }

  static void fields(auto& self, auto&& field) {
    field("name", self.name);
    field("driver", self.driver);
    field("platform", self.platform);
    field("version", self.version);
    field("capabilities", self.capabilities);
    field("cpu", self.cpu);
  }
};

/// A worker's crash or hang that no rerun could pin on a case. It fails the run all the same.
struct Incident {
  std::string message;
  std::vector<std::string> during;  ///< The cases under way, if any.
  std::optional<Cause> cause;
  bool known = false;

  static void fields(auto& self, auto&& field) {
    field("message", self.message);
    field("during", self.during);
    field("cause", self.cause);
    field("known", self.known);
  }
};

struct Shard {
  std::uint64_t index = 1;
  std::uint64_t count = 1;

  static void fields(auto& self, auto&& field) {
    field("index", self.index);
    field("count", self.count);
  }
};

/// A whole run, as `--json` stores it.
struct Run {
  std::string version;  ///< Of the Cruller that made it.
  std::uint64_t seed = 1;
  DeviceIdentity device;
  bool benchmarks = false;
  std::string program;                   ///< How the runner was called.
  std::vector<std::string> selection;    ///< The arguments that chose the cases.
  std::vector<std::string> settings;     ///< The arguments that a case needs to give the same result.
  std::string baseline;                  ///< The file that said which failures are known.
  std::vector<std::string> stale_lines;  ///< Its lines that name no case.
  std::string baseline_digest;           ///< Equal for baselines that say the same.
  std::vector<std::string>
      lost_capabilities;  ///< What the baseline says that the device offers, and it does not.
  bool strict = false;    ///< A baseline that is out of date fails the run.
  Shard shard;
  std::uint64_t selected = 0;  ///< How many cases all the shards were to run between them.
  /// Only of a `--search`: how many cases passed besides those among the results.
  std::optional<std::uint64_t> search_passes;
  bool cut_short = false;
  std::string stopped_because;       ///< Why it was cut short, if that is known.
  std::vector<std::string> not_run;  ///< The cases that it left without a result.
  double seconds = 0;
  std::vector<Incident> incidents;
  std::vector<Result> results;

  Kind kind() const { return benchmarks ? Kind::benchmark : Kind::test; }

  /// All but the results, which a file holds one a line.
  static void fields(auto& self, auto&& field) {
    field("version", self.version);
    field("seed", self.seed);
    field("device", self.device);
    field("benchmarks", self.benchmarks);
    field("program", self.program);
    field("selection", self.selection);
    field("settings", self.settings);
    field("baseline", self.baseline);
    field("stale_lines", self.stale_lines);
    field("baseline_digest", self.baseline_digest);
    field("lost_capabilities", self.lost_capabilities);
    field("strict", self.strict);
    field("shard", self.shard);
    field("selected", self.selected);
    field("search_passes", self.search_passes);
    field("cut_short", self.cut_short);
    field("stopped_because", self.stopped_because);
    field("not_run", self.not_run);
    field("seconds", self.seconds);
    field("incidents", self.incidents);
  }
};

/// How many results have each verdict.
struct Tally {
  explicit Tally(const std::vector<Result>& results);
  std::size_t operator[](Verdict verdict) const { return counts[static_cast<std::size_t>(verdict)]; }

  std::array<std::size_t, 6> counts{};
};

/// Something that went wrong with a run, and is no single case's result.
struct Problem {
  std::string name;  ///< Such as "incident_1".
  std::string message;
  bool known = false;  ///< The baseline excuses it.
};

std::vector<Problem> problems_of(const Run& run);

/// The exit code and every report say this one thing of a run.
enum class RunVerdict {
  passed,
  failed,
  nothing_tested,  ///< Every case was skipped. One shard of several never says so.
};

RunVerdict verdict_of(const Run& run);

/// The shell command that runs one case of a run again.
std::string rerun_command(const Run& run, const Result& result);

}  // namespace cruller
