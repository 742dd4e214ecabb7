#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "model/result.hpp"

namespace cruller {

struct DeviceIdentity {
  std::string name;
  std::string driver;    ///< CL_DRIVER_VERSION
  std::string platform;  ///< CL_PLATFORM_NAME
  std::string version;   ///< CL_DEVICE_VERSION

  bool is_same(const DeviceIdentity& other) const { return name == other.name && driver == other.driver; }

  static void fields(auto& self, auto&& field) {
    field("name", self.name);
    field("driver", self.driver);
    field("platform", self.platform);
    field("version", self.version);
  }
};

/// A worker's crash or hang that no rerun could pin on a case. It fails the run all the same.
struct Incident {
  std::string message;
  std::vector<std::string> during;  ///< The cases under way, if any.
  bool known = false;

  static void fields(auto& self, auto&& field) {
    field("message", self.message);
    field("during", self.during);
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
  std::uint64_t seed = 1;
  DeviceIdentity device;
  bool benchmarks = false;
  std::string program;                   ///< How the runner was called.
  std::vector<std::string> selection;    ///< The arguments that chose the cases.
  std::vector<std::string> settings;     ///< The arguments that a case needs to give the same result.
  std::string baseline;                  ///< The file that said which failures are known.
  std::vector<std::string> stale_lines;  ///< Its lines that name no case.
  Shard shard;
  std::uint64_t selected = 0;  ///< How many cases all the shards were to run between them.
  bool cut_short = false;
  double seconds = 0;
  std::vector<Incident> incidents;
  std::vector<Result> results;

  /// All but the results, which a file holds one a line.
  static void fields(auto& self, auto&& field) {
    field("seed", self.seed);
    field("device", self.device);
    field("benchmarks", self.benchmarks);
    field("program", self.program);
    field("selection", self.selection);
    field("settings", self.settings);
    field("baseline", self.baseline);
    field("stale_lines", self.stale_lines);
    field("shard", self.shard);
    field("selected", self.selected);
    field("cut_short", self.cut_short);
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

/// Whether the run is whole, and met no failure but known ones.
bool succeeded(const Run& run);

/// The shell command that runs one case of a run again.
std::string rerun_command(const Run& run, const Result& result);

}  // namespace cruller
