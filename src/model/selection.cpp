#include "model/selection.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>
#include <set>
#include <unordered_map>
#include <utility>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "cruller/random.hpp"
#include "model/names.hpp"

namespace cruller {
namespace {

enum class Match : char { none, pattern, exact };

/// The fewest edits that make `word` a part of `name`.
std::size_t edits_to_part(std::string_view word, std::string_view name) {
  std::vector<std::size_t> column(word.size() + 1);
  std::iota(column.begin(), column.end(), 0);
  std::size_t best = word.size();
  for (const char letter : name) {
    std::size_t diagonal = 0;
    for (std::size_t i = 1; i < column.size(); ++i) {
      const std::size_t replaced = diagonal + (word[i - 1] == letter ? 0 : 1);
      diagonal = column[i];
      column[i] = std::min({replaced, column[i] + 1, column[i - 1] + 1});
    }
    best = std::min(best, column.back());
  }
  return best;
}

/// The closest name of each of the closest families.
std::string nearest_names(const std::vector<Case>& all, const std::string& filter) {
  const std::string word = replace_all(lowercase(trim(filter)), "*", "").substr(0, 100);
  std::set<std::tuple<std::size_t, std::size_t, std::string_view>> ranked;
  for (const Case& each : all) {
    const std::size_t edits = edits_to_part(word, lowercase(each.name));
    if (edits <= std::max<std::size_t>(1, word.size() / 3))
      ranked.emplace(edits, each.name.size(), each.name);
  }
  std::set<std::string> families;
  std::string text;
  for (const auto& [edits, length, name] : ranked) {
    if (families.size() == 5 || edits > std::get<0>(*ranked.begin()) + 1) break;
    if (families.insert(family_of(name)).second) text += format("\n  {}", name);
  }
  return text.empty() ? "; --list shows the names" : ". The nearest names:" + text;
}

/// How each case matches. `on_idle` is told of a filter that matches no case which `counts`.
std::vector<Match> match_cases(const std::vector<Case>& all, const std::vector<std::string>& filters,
                               auto counts, auto on_idle) {
  std::vector<Match> matches(all.size(), Match::none);
  if (filters.empty()) return matches;
  std::unordered_map<std::string_view, bool> is_name;
  for (const std::string& filter : filters) is_name[filter] = false;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (const auto found = is_name.find(all[i].name); found != is_name.end()) {
      found->second = true;
      matches[i] = Match::exact;
    }
  }
  for (const std::string& filter : filters) {
    if (is_name[filter]) continue;
    const bool glob = is_glob(filter);
    bool matched = false;
    bool counted = false;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (glob ? !matches_glob(filter, all[i].name) : all[i].name.find(filter) == std::string::npos) continue;
      matches[i] = std::max(matches[i], Match::pattern);
      matched = true;
      counted = counted || counts(all[i]);
    }
    if (!counted) on_idle(filter, matched);
  }
  return matches;
}

/// Keeps the cases of each group whose names have the lowest hashes, so that a new case seldom changes the
/// sample.
void keep_smoke_sample(std::vector<Case>& cases) {
  // Enough that a device without half or double still runs some, and about a build's worth of time.
  constexpr std::size_t most_cases = 8;
  constexpr float most_cost = 300;
  std::map<std::string_view, std::map<std::uint64_t, const Case*>> groups;
  for (const Case& each : cases) groups[group_of(each.name)].emplace(Random(0, each.name).bits(), &each);
  std::set<const Case*> sample;
  for (const auto& [group, by_hash] : groups) {
    float cost = 0;
    for (const auto& [hash, each] : by_hash | std::views::take(most_cases)) {
      if (std::exchange(cost, cost + each->cost) < most_cost) sample.insert(each);
    }
  }
  cases =
      sample | std::views::transform([](const Case* each) { return *each; }) | std::ranges::to<std::vector>();
}

}  // namespace

std::vector<Case> select_cases(const std::vector<Case>& all, const CaseChoice& selection) {
  if (all.empty()) throw SetupError("there is no case to run");
  const auto wanted = [&](const Case& each) {
    return selection.known_issues == KnownIssues::with ||
           each.known_issue == (selection.known_issues == KnownIssues::only);
  };
  const auto included =
      match_cases(all, selection.filters, wanted, [&](const std::string& filter, bool matched) {
        if (matched)
          throw SetupError(
              format("'{}' matches only cases that are left out by default; -a takes them all", filter));
        throw SetupError(format("nothing matches '{}'{}", filter, nearest_names(all, filter)));
      });
  const auto excluded = match_cases(all, selection.excluded, wanted, [](const std::string&, bool) {});

  const Tier last_tier = std::max(std::ranges::min(all | std::views::transform(&Case::tier)),
                                  selection.known_issues == KnownIssues::with ? Tier::extra : Tier::usual);
  std::vector<Case> selected;
  if (selection.filters.empty()) selected.reserve(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    const bool matched = selection.filters.empty() ? all[i].tier <= last_tier : included[i] == Match::pattern;
    if (excluded[i] == Match::none && (included[i] == Match::exact || (matched && wanted(all[i]))))
      selected.push_back(all[i]);
  }
  if (selected.empty())
    throw SetupError(selection.excluded.empty() ? "no case is selected" : "--exclude leaves no case to run");
  if (selection.smoke) keep_smoke_sample(selected);
  return selected;
}

}  // namespace cruller
