// A text file of known failures. docs/baselines.md gives the format.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/run.hpp"

namespace cruller {

struct BaselineEntry {
  std::string pattern;
  std::string status;              ///< "fail", "crash", "timeout" or "flaky".
  std::string comment;             ///< At the end of its line, from the `#` on.
  std::vector<std::string> above;  ///< The comment lines and blank lines before it.

  bool matches(const std::string& name) const;
};

struct Baseline {
  /// Throws a SetupError that gives `path`, the line and the cause.
  static Baseline parse(std::string_view text, const std::string& path);
  static Baseline load(const std::string& path);
  /// The one file in a folder whose header fits a device, if there is one.
  static std::optional<Baseline> find(const std::string& folder, const DeviceIdentity& device);

  bool fits(const DeviceIdentity& device) const;
  std::string text() const;

  std::string path;
  std::vector<std::string> header;  ///< The lines before the entries, as written.
  /// Globs, from the header. An empty one fits anything.
  std::string platform;
  std::string device_name;
  std::string driver;
  std::vector<BaselineEntry> entries;
  std::vector<std::string> footer;
};

/// Looks names up in a baseline, which must outlive it.
class Expectations {
 public:
  explicit Expectations(const Baseline& baseline);

  std::vector<const BaselineEntry*> entries_for(const std::string& name) const;
  bool lists(const std::string& name, Status status) const;
  /// Sets `listed_as` and `known`.
  void judge(Result& result) const;
  void judge(Incident& incident) const;
  void judge(Run& run) const;

 private:
  std::unordered_multimap<std::string_view, const BaselineEntry*> by_prefix_;  ///< All before any wildcard.
  std::vector<std::size_t> prefix_lengths_;
};

/// What a baseline should say of a result; empty for a pass or a skip.
std::string baseline_status(const Result& result);

/// The entries that match none of the names of all existing cases.
std::vector<const BaselineEntry*> stale_entries(const Baseline& baseline,
                                                const std::vector<std::string>& catalog);

}  // namespace cruller
