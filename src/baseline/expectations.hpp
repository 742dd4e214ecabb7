#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <unordered_map>

#include "baseline/baseline.hpp"
#include "cruller/main.hpp"

namespace cruller {

/// Looks names up in a baseline, which must outlive it, and judges results by what it finds.
class Expectations {
 public:
  /// A built-in's test and its benchmark have one name, so only the entries for one kind of runner count.
  explicit Expectations(const Baseline& baseline, Kind kind = Kind::test);

  /// In the order of the file, without those that go by cause.
  std::vector<const BaselineEntry*> entries_for(const std::string& name) const;
  bool lists(const std::string& name, Status status) const;
  /// Those of the steady failures that are listed by cause.
  std::vector<Cause> generated_causes() const;

  /// Sets `listed_as`, `known` and `unlisted`, and the status of a case that was held back.
  void judge(Result& result) const;
  void judge(Incident& incident) const;
  /// Also sets what the run has lost of the baseline's capabilities.
  void judge(Run& run) const;

  /// The entries for this kind of runner that match none of its cases. Throws Interrupted.
  std::vector<const BaselineEntry*> stale_entries(std::span<const std::string> catalog) const;

 private:
  /// Calls `visit` with every entry that may match a name, perhaps more than once.
  void for_each_candidate(std::string_view name,
                          const std::function<void(const BaselineEntry&)>& visit) const;

  const Baseline& baseline_;
  std::vector<const BaselineEntry*> entries_;  ///< Of this kind of runner.
  /// Each entry stands under four letters that every name which it matches must hold, or else under none.
  std::unordered_map<std::string_view, std::vector<const BaselineEntry*>> by_fragment_;
  std::vector<const BaselineEntry*> by_cause_;
};

}  // namespace cruller
