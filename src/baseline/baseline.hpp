// A text file of known failures, whose format docs/baselines.md gives. `Baseline` reads it, `Expectations`
// judges results by it, and `updated_baseline` makes it agree with a run.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/run.hpp"

namespace cruller {

/// How a baseline says that a case fails.
struct Listing {
  std::string status;          ///< "fail", "crash", "timeout" or "flaky".
  std::optional<Cause> cause;  ///< With none, any cause is expected.

  bool operator==(const Listing&) const = default;
  /// As it stands after the pattern.
  std::string text() const;
};

/// What a baseline should say of a result; nothing for a pass or a skip.
std::optional<Listing> listing_for(const Result& result);

struct BaselineEntry {
  std::string pattern;
  Listing listing;
  std::size_t line = 0;  ///< Its index in `Baseline::lines`.
  std::string comment;   ///< At the end of its line, from the `#` on.

  bool matches(const std::string& name) const;
  /// Whether it is a line such as `random/* fail (cause)`. That expects nothing of any one case, and excuses
  /// each generated failure with exactly its cause.
  bool is_by_cause() const;
};

struct Baseline {
  /// The line that ends the tests' part of a file.
  static constexpr std::string_view benchmarks_heading = "[benchmarks]";

  /// Throws a SetupError that gives `path`, the line and the cause.
  static Baseline parse(std::string_view text, const std::string& path);
  static Baseline load(const std::string& path);
  /// The files of a folder that are taken for baselines.
  static std::vector<std::string> files_in(const std::string& folder);
  /// The one of those whose header fits a device, if there is one.
  static std::optional<Baseline> find(const std::string& folder, const DeviceIdentity& device);

  bool fits(const DeviceIdentity& device) const;
  /// Equal for two files that differ only in comments, spacing and the order of their lines.
  std::string digest() const;

  std::string path;
  std::vector<std::string> lines;
  /// Globs, from the header. An empty one fits anything.
  std::string platform;
  std::string device_name;
  std::string driver;
  std::vector<std::string> capabilities;
  std::vector<std::size_t> capability_lines;
  std::optional<std::size_t> benchmarks_line;
  std::vector<BaselineEntry> entries;
};

}  // namespace cruller
