// First each case gets the listings that it must have. Then each old line is kept if it is still true. Last,
// each listing that no line gives yet gets a new one, with the widest pattern that is true.
// Generated failures stand apart from that, with one line for each cause.
#include "baseline/baseline_update.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "baseline/expectations.hpp"
#include "baseline/patterns.hpp"
#include "model/names.hpp"

namespace cruller {
namespace {

constexpr std::size_t capability_line_width = 110;

/// A case that was not skipped, and what the new baseline must say of it.
struct CaseListings {
  std::string name;
  std::vector<const BaselineEntry*> old_entries;
  std::vector<Listing> true_ones;  ///< None for a case that no line may match.
  std::vector<Listing> missing;    ///< Those that no line of the new baseline gives yet.

  /// Whether a line with this listing excuses nothing that the case does not do.
  bool allows(const Listing& line) const {
    return std::ranges::any_of(true_ones, [&](const Listing& own) {
      return own.status == line.status && (!own.cause || (line.cause && !line.cause->beyond(*own.cause)));
    });
  }
};

/// A hang of the default run keeps its name, by which it is held back the next time.
bool goes_by_cause(const Result& result, bool is_of_search) {
  return listing_for(result) && result.cause && !generated_glob(result.name).empty() &&
         (result.status != Status::timeout || is_of_search);
}

/// Starts the comment of a line that goes by cause. The name of one case with that cause follows.
constexpr std::string_view example_mark = "# as in ";

CaseListings listings_of(const std::string& name, const Result* result, const Expectations& old) {
  CaseListings listings{name, old.entries_for(name)};
  for (const BaselineEntry* entry : listings.old_entries) {
    // One run cannot show that a flaky case has become steady.
    if (result == nullptr || entry->listing.status == "flaky") listings.true_ones.push_back(entry->listing);
  }
  if (const auto seen = result != nullptr ? listing_for(*result) : std::nullopt) {
    Result judged = *result;
    old.judge(judged);
    if (judged.known && (judged.flaky || !judged.cause)) {
      // The old lines say all that this result does, and perhaps more.
      for (const BaselineEntry* entry : listings.old_entries) {
        if (entry->listing.status == seen->status) listings.true_ones.push_back(entry->listing);
      }
    } else {
      listings.true_ones.push_back(*seen);
    }
  }
  listings.missing = listings.true_ones;
  return listings;
}

class Update {
 public:
  Update(const Baseline& old, const Run& run, const std::vector<std::string>& catalog)
      : old_(old), run_(run) {
    const Expectations expectations(old, run.kind());
    std::map<std::string_view, const Result*> results;
    for (const std::string& name : catalog) results[name] = nullptr;
    for (const Result& result : run.results)
      results[result.name] = result.held_back && result.status == Status::skip ? nullptr : &result;
    for (const Result& result : run.results) {
      if (goes_by_cause(result, run.search_passes.has_value())) results.erase(result.name);
    }
    for (const auto& [name, result] : results) {
      // No line is wrong about a case that was skipped, and none is needed.
      if (result == nullptr || result->status != Status::skip)
        cases_.push_back(listings_of(std::string(name), result, expectations));
    }
    // Only a run of everything may say that a line names no case.
    if (run.selection.empty() && run.shard.count == 1 && !run.cut_short) {
      for (const BaselineEntry* entry : expectations.stale_entries(catalog)) dropped_.insert(entry->line);
    }
    drop_untrue_lines();
    add_missing_lines();
    update_lines_by_cause();
  }

  std::string text() const;

 private:
  void drop_untrue_lines();
  void add_missing_lines();
  void update_lines_by_cause();
  std::span<CaseListings> cases_starting_with(std::string_view prefix);
  std::string widest_pattern(const std::string& name, const Listing& listing);
  std::size_t place_for(const std::string& pattern) const;

  const Baseline& old_;
  const Run& run_;
  std::vector<CaseListings> cases_;                     ///< By name.
  std::set<std::size_t> dropped_;                       ///< Indexes of old lines.
  std::map<std::size_t, std::set<std::string>> added_;  ///< By the index of the old line that they precede.
};

void Update::drop_untrue_lines() {
  std::map<std::size_t, bool> is_needed;
  for (const CaseListings& each : cases_) {
    for (const BaselineEntry* entry : each.old_entries) {
      if (!each.allows(entry->listing)) dropped_.insert(entry->line);
      is_needed[entry->line] |= std::ranges::contains(each.true_ones, entry->listing);
    }
  }
  for (const auto& [line, needed] : is_needed) {
    if (!needed) dropped_.insert(line);
  }
  for (CaseListings& each : cases_) {
    for (const BaselineEntry* entry : each.old_entries) {
      if (!dropped_.contains(entry->line)) std::erase(each.missing, entry->listing);
    }
  }
}

void Update::add_missing_lines() {
  // The longest names spell out a width and a rounding mode, which a glob can then leave open.
  std::vector<CaseListings*> order;
  for (CaseListings& each : cases_) {
    if (!each.missing.empty()) order.push_back(&each);
  }
  std::ranges::stable_sort(order, std::greater(), [](const CaseListings* each) { return each->name.size(); });
  for (CaseListings* each : order) {
    while (!each->missing.empty()) {
      const Listing listing = each->missing.back();
      const BaselineEntry entry{widest_pattern(each->name, listing), listing};
      std::erase(each->missing, listing);
      for (CaseListings& other : cases_starting_with(literal_prefix(entry.pattern))) {
        if (!other.missing.empty() && entry.matches(other.name)) std::erase(other.missing, listing);
      }
      // It takes the place and the comment of a dropped line for the same case.
      const auto replaced =
          std::ranges::find_if(each->old_entries, [&](auto* old) { return dropped_.contains(old->line); });
      const BaselineEntry* old = replaced != each->old_entries.end() ? *replaced : nullptr;
      const std::string comment = old == nullptr || old->comment.empty() ? "" : "  " + old->comment;
      added_[old != nullptr ? old->line : place_for(entry.pattern)].insert(
          format("{} {}{}", entry.pattern, listing.text(), comment));
    }
  }
}

/// That no case of a run has a cause says little, since a search may have found it. A line goes only once
/// the case in its comment passes.
void Update::update_lines_by_cause() {
  std::map<std::string, std::string> examples;  // By the line that each stands for.
  std::set<std::string> passed;
  for (const Result& result : run_.results) {
    if (goes_by_cause(result, run_.search_passes.has_value())) {
      examples.emplace(format("{} {}", generated_glob(result.name), listing_for(result)->text()),
                       result.name);
    } else if (result.status == Status::pass && !generated_glob(result.name).empty()) {
      passed.insert(format("{}{}", example_mark, result.name));
    }
  }
  for (const BaselineEntry& entry : old_.entries) {
    if (!entry.is_by_cause()) continue;
    const bool seen = examples.erase(format("{} {}", entry.pattern, entry.listing.text())) > 0;
    if (!seen && entry.listing.status != "flaky" && passed.contains(entry.comment))
      dropped_.insert(entry.line);
  }
  for (const auto& [line, name] : examples)
    added_[place_for(line)].insert(format("{}  {}{}", line, example_mark, name));
}

std::span<CaseListings> Update::cases_starting_with(std::string_view prefix) {
  return std::ranges::equal_range(cases_, prefix, {}, [&](const CaseListings& each) {
    return std::string_view(each.name).substr(0, prefix.size());
  });
}

/// Of the widest level that has a true pattern for several cases, the one for the most.
std::string Update::widest_pattern(const std::string& name, const Listing& listing) {
  for (const std::vector<std::string>& level : wider_patterns(name)) {
    std::string best;
    std::ptrdiff_t most_covered = 1;
    for (const std::string& pattern : level) {
      const std::span<CaseListings> near = cases_starting_with(literal_prefix(pattern));
      const std::ptrdiff_t covered = std::ranges::count_if(near, [&](const CaseListings& each) {
        return std::ranges::contains(each.missing, listing) && matches_glob(pattern, each.name);
      });
      const auto is_untrue = [&](const CaseListings& each) {
        return matches_glob(pattern, each.name) && !each.allows(listing);
      };
      if (covered <= most_covered || !matches_glob(pattern, name) || std::ranges::any_of(near, is_untrue))
        continue;
      best = pattern;
      most_covered = covered;
    }
    if (!best.empty()) return best;
  }
  return name;
}

/// Where a sorted file stays sorted, within the part for this kind of runner.
std::size_t Update::place_for(const std::string& pattern) const {
  const std::size_t end_of_tests = old_.benchmarks_line.value_or(old_.lines.size());
  if (run_.benchmarks) return old_.lines.size() + 1;
  const auto tests = std::ranges::subrange(
      old_.entries.begin(), std::ranges::lower_bound(old_.entries, end_of_tests, {}, &BaselineEntry::line));
  // A search that halves the lines finds a fair place in an unsorted file too.
  const auto after = std::ranges::upper_bound(tests, pattern, {}, &BaselineEntry::pattern);
  if (after != tests.begin()) return std::prev(after)->line + 1;
  if (tests.empty())
    return std::min(end_of_tests,
                    old_.capability_lines.empty() ? end_of_tests : old_.capability_lines.front());
  std::size_t place = tests.front().line;
  while (place > 1 && old_.lines[place - 1].starts_with('#')) --place;
  return place;
}

std::string Update::text() const {
  // A result file of release 0.1 does not say what its device offered.
  const bool knows_capabilities = !run_.device.capabilities.empty();
  std::vector<std::string> lines;
  for (std::size_t index = 0; index <= old_.lines.size() + 1; ++index) {
    if (const auto added = added_.find(index); added != added_.end()) {
      if (index > old_.lines.size() && !old_.benchmarks_line)
        lines.insert(lines.end(), {"", std::string(Baseline::benchmarks_heading)});
      lines.append_range(added->second);
    }
    const bool replaced = knows_capabilities && std::ranges::binary_search(old_.capability_lines, index);
    if (index < old_.lines.size() && !dropped_.contains(index) && !replaced)
      lines.push_back(old_.lines[index]);
  }
  lines.emplace_back();
  for (const std::string& capability : run_.device.capabilities) {
    if (lines.back().empty() || lines.back().size() + capability.size() >= capability_line_width)
      lines.emplace_back("offers:");
    lines.back() += ' ' + printable(capability);
  }
  const auto repeated_blanks =
      std::ranges::unique(lines, [](auto& a, auto& b) { return a.empty() && b.empty(); });
  lines.erase(repeated_blanks.begin(), repeated_blanks.end());
  return std::string(trim(join(lines, "\n"))) + '\n';
}

}  // namespace

Baseline empty_baseline(const DeviceIdentity& device) {
  return Baseline::parse(format("# Known failures: a name or glob; fail, crash, timeout or flaky; and the "
                                "(cause).\nplatform: {}\ndriver: {}\n\n",
                                printable(device.platform), printable(device.driver)),
                         "");
}

std::string updated_baseline(const Baseline& old, const Run& run, const std::vector<std::string>& catalog) {
  return Update(old, run, catalog).text();
}

}  // namespace cruller
