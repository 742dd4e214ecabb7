#include "baseline/expectations.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "model/capabilities.hpp"
#include "platform/interrupt.hpp"

namespace cruller {
namespace {

constexpr std::size_t fragment_length = 4;

/// The runs of four letters that a pattern spells out. From its first `[` to its last `]` it spells none.
std::vector<std::string_view> fragments_of(std::string_view pattern) {
  const std::size_t open = pattern.find('[');
  const std::size_t close = pattern.rfind(']');
  std::vector<std::string_view> fragments;
  for (std::size_t at = 0; at + fragment_length <= pattern.size(); ++at) {
    const std::string_view fragment = pattern.substr(at, fragment_length);
    const bool in_brackets = at + fragment_length > open && at <= close;
    if (!in_brackets && fragment.find_first_of("*?") == std::string_view::npos) fragments.push_back(fragment);
  }
  return fragments;
}

/// What a failure has beyond all that some lines with its status expect between them.
std::optional<Cause> unlisted_part(const std::optional<Cause>& cause,
                                   std::span<const BaselineEntry* const> entries) {
  if (!cause) return std::nullopt;
  std::optional<Cause> expected;
  for (const BaselineEntry* entry : entries) {
    const std::optional<Cause>& listed = entry->listing.cause;
    if (!listed) return std::nullopt;
    if (listed->kind() == cause->kind()) expected = expected.value_or(*listed).add(*listed);
  }
  return expected ? cause->beyond(*expected) : cause;
}

}  // namespace

Expectations::Expectations(const Baseline& baseline, Kind kind) : baseline_(baseline) {
  for (const BaselineEntry& entry : baseline.entries) {
    const bool of_benchmarks =
        entry.line > baseline.benchmarks_line.value_or(entry.line) || entry.pattern.starts_with("benchmark");
    if (of_benchmarks == (kind == Kind::benchmark)) entries_.push_back(&entry);
  }
  // The rarest fragment keeps the lists short, so that a look-up hardly grows with the baseline.
  std::unordered_map<std::string_view, std::size_t> counts;
  for (const BaselineEntry* entry : entries_) {
    for (const std::string_view fragment : fragments_of(entry->pattern)) ++counts[fragment];
  }
  for (const BaselineEntry* entry : entries_) {
    if (entry->is_by_cause()) by_cause_.push_back(entry);
    const std::vector<std::string_view> fragments = fragments_of(entry->pattern);
    const auto rarest = std::ranges::min_element(fragments, {}, [&](auto each) { return counts[each]; });
    by_fragment_[fragments.empty() ? "" : *rarest].push_back(entry);
  }
}

void Expectations::for_each_candidate(std::string_view name,
                                      const std::function<void(const BaselineEntry&)>& visit) const {
  if (by_fragment_.empty()) return;
  const auto visit_all_under = [&](std::string_view fragment) {
    const auto found = by_fragment_.find(fragment);
    if (found == by_fragment_.end()) return;
    for (const BaselineEntry* entry : found->second) visit(*entry);
  };
  visit_all_under("");
  for (; name.size() >= fragment_length; name.remove_prefix(1))
    visit_all_under(name.substr(0, fragment_length));
}

std::vector<const BaselineEntry*> Expectations::entries_for(const std::string& name) const {
  std::set<const BaselineEntry*> entries;
  for_each_candidate(name, [&](const BaselineEntry& entry) {
    if (!entry.is_by_cause() && entry.matches(name)) entries.insert(&entry);
  });
  return {entries.begin(), entries.end()};
}

bool Expectations::lists(const std::string& name, Status status) const {
  return std::ranges::any_of(entries_for(name),
                             [&](auto* entry) { return entry->listing.status == name_of(status); });
}

std::vector<Cause> Expectations::generated_causes() const {
  std::vector<Cause> causes;
  for (const BaselineEntry* entry : by_cause_) {
    if (entry->listing.status != "flaky") causes.push_back(*entry->listing.cause);
  }
  return causes;
}

void Expectations::judge(Result& result) const {
  std::vector<const BaselineEntry*> entries = entries_for(result.name);
  // A reduced sample with fewer features than a listed one, or with some of two, shows another bug.
  std::ranges::copy_if(by_cause_, std::back_inserter(entries), [&](const BaselineEntry* entry) {
    return !result.held_back && entry->listing.cause == result.cause && entry->matches(result.name);
  });
  std::set<std::string> statuses;
  for (const BaselineEntry* entry : entries) statuses.insert(entry->listing.status);
  result.listed_as = statuses.contains("flaky") ? "flaky" : join({statuses.begin(), statuses.end()}, " or ");
  if (result.held_back) {
    const bool listed = statuses.contains("timeout");
    result.status = listed ? Status::skip : Status::timeout;
    result.cause = listed ? std::nullopt : std::optional(Cause(FailureKind::hang).add("stage", "run"));
  }

  const std::optional<Listing> seen = listing_for(result);
  std::erase_if(entries, [&](auto* entry) { return !seen || entry->listing.status != seen->status; });
  const std::optional<Cause> unlisted = entries.empty() ? std::nullopt : unlisted_part(result.cause, entries);
  result.known = !entries.empty() && !unlisted;
  result.unlisted = unlisted ? unlisted->text() : "";
}

void Expectations::judge(Incident& incident) const {
  incident.known = std::ranges::any_of(incident.during, [&](const std::string& name) {
    Result result{.name = name, .cause = incident.cause, .flaky = true};
    judge(result);
    return result.known;
  });
}

void Expectations::judge(Run& run) const {
  for (Result& result : run.results) judge(result);
  for (Incident& incident : run.incidents) judge(incident);
  // A result file of release 0.1 does not say what its device offered.
  run.lost_capabilities.clear();
  if (!run.device.capabilities.empty())
    run.lost_capabilities = lost_capabilities(baseline_.capabilities, run.device.capabilities);
}

std::vector<const BaselineEntry*> Expectations::stale_entries(std::span<const std::string> catalog) const {
  std::vector<bool> used(baseline_.lines.size());
  for (const std::string& name : catalog) {
    throw_if_interrupted();
    for_each_candidate(name, [&](const BaselineEntry& entry) {
      used[entry.line] = used[entry.line] || entry.matches(name);
    });
  }
  // One file may serve the tests, the benchmarks and any set of piglit's files, and a run knows only its own.
  if (catalog.empty() || catalog.front().starts_with("piglit")) return {};
  std::vector<const BaselineEntry*> stale;
  for (const BaselineEntry* entry : entries_) {
    if (!used[entry->line] && !entry->pattern.starts_with("piglit")) stale.push_back(entry);
  }
  return stale;
}

}  // namespace cruller
