#include "report/baseline_update.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "core/names.hpp"

namespace cruller {
namespace {

/// What the new baseline must say of one case.
struct Wish {
  std::set<std::string> statuses;          ///< None for a case that no line may match.
  bool skipped = false;                    ///< Then no line is wrong about it, and none is needed.
  std::set<std::string> covered;           ///< The statuses that a line of the new baseline already gives it.
  const BaselineEntry* heir_of = nullptr;  ///< The dropped line whose comments its new line inherits.

  bool allows(const std::string& status) const { return skipped || statuses.contains(status); }
};

using Wishes = std::map<std::string, Wish>;

/// The longest run of plain characters after a glob's first wildcard, which every match holds.
std::string telltale_of(const std::string& glob, std::size_t first_wildcard) {
  std::string longest;
  for (const std::string& piece : split(glob.substr(first_wildcard, glob.find('[') - first_wildcard), "*?")) {
    if (piece.size() > longest.size()) longest = piece;
  }
  return longest;
}

/// Calls `visit` with the wish of each case that an entry matches, while that returns true.
bool all_matches(Wishes& wishes, const BaselineEntry& entry, auto visit) {
  if (const auto named = wishes.find(entry.pattern); named != wishes.end() && !visit(named->second))
    return false;
  if (!is_glob(entry.pattern)) return true;
  const std::string prefix(literal_prefix(entry.pattern));
  const std::size_t wildcard = prefix.size();
  const std::string telltale = telltale_of(entry.pattern, wildcard);
  for (auto each = wishes.lower_bound(prefix); each != wishes.end() && each->first.starts_with(prefix);
       ++each) {
    const std::string& name = each->first;
    if (name.find(telltale, wildcard) == std::string::npos || name == entry.pattern) continue;
    if (matches_glob(entry.pattern, name) && !visit(each->second)) return false;
  }
  return true;
}

/// How many cases an entry would cover anew; 0 if it is wrong about any.
std::size_t gain_of(Wishes& wishes, const BaselineEntry& entry) {
  std::size_t gain = 0;
  const bool right = all_matches(wishes, entry, [&](const Wish& wish) {
    if (wish.statuses.contains(entry.status) && !wish.covered.contains(entry.status)) ++gain;
    return wish.allows(entry.status);
  });
  return right ? gain : 0;
}

/// Runs of letters, runs of digits, and single other characters.
std::vector<std::string> tokens_of(std::string_view text) {
  const auto kind = [](unsigned char letter) {
    return std::isalpha(letter) != 0 ? 1 : std::isdigit(letter) != 0 ? 2 : 0;
  };
  std::vector<std::string> tokens;
  for (const char letter : text) {
    const int its_kind = kind(static_cast<unsigned char>(letter));
    if (tokens.empty() || its_kind == 0 || its_kind != kind(static_cast<unsigned char>(tokens.back().back())))
      tokens.emplace_back();
    tokens.back() += letter;
  }
  return tokens;
}

/// Widens a case's name to the glob that covers the most, without leaving its built-in.
class GlobSearch {
 public:
  GlobSearch(Wishes& wishes, const std::string& name, const std::string& status)
      : wishes_(wishes), best_{name, status}, tokens_(tokens_of(name)) {
    if (name.find('/') == std::string::npos || is_glob(name)) return;
    const auto detail =
        static_cast<std::size_t>(tokens_.rend() - std::find(tokens_.rbegin(), tokens_.rend(), "/"));
    const bool spells_width = family_of(name) != name.substr(0, name.rfind('/'));
    std::vector<std::size_t> widths;
    for (std::size_t i = spells_width ? 0 : detail; i < tokens_.size(); ++i) {
      if (std::isdigit(static_cast<unsigned char>(tokens_[i][0])) != 0) widths.push_back(i);
    }
    try_replacing(range(detail, tokens_.size()), "*");
    if (!try_replacing(widths, "*")) try_replacing(widths, "[0-9]*");
    if (spells_width && tokens_[detail - 2].starts_with("rt")) try_replacing({detail - 3, detail - 2}, "*");
    for (std::size_t i = detail; i < tokens_.size(); ++i) try_replacing(range(i, tokens_.size()), "*");
    for (std::size_t i = tokens_.size(); i > detail; --i) try_replacing(range(detail, i), "*");
    for (std::size_t i = detail; i < tokens_.size(); ++i) try_replacing({i}, "*");
  }

  const BaselineEntry& best() const { return best_; }

 private:
  static std::vector<std::size_t> range(std::size_t first, std::size_t end) {
    std::vector<std::size_t> positions;
    for (; first < end; ++first) positions.push_back(first);
    return positions;
  }

  bool try_replacing(const std::vector<std::size_t>& positions, const std::string& wildcard) {
    std::vector<std::string> tokens = tokens_;
    for (const std::size_t position : positions) tokens[position] = wildcard;
    BaselineEntry wider{"", best_.status};
    for (const std::string& token : tokens) {
      if (token != "*" || !wider.pattern.ends_with('*')) wider.pattern += token;
    }
    const std::size_t gain = wider.pattern == best_.pattern ? 0 : gain_of(wishes_, wider);
    if (gain <= gain_) return false;
    gain_ = gain;
    best_ = std::move(wider);
    tokens_ = std::move(tokens);
    return true;
  }

  Wishes& wishes_;
  BaselineEntry best_;
  std::vector<std::string> tokens_;
  std::size_t gain_ = 1;
};

Wishes wishes_for(const Baseline& old, const Run& run, const std::vector<std::string>& catalog) {
  const Expectations expectations(old);
  Wishes wishes;
  const auto keep_listed = [&](const std::string& name) -> Wish& {
    Wish& wish = wishes[name];
    for (const BaselineEntry* entry : expectations.entries_for(name)) wish.statuses.insert(entry->status);
    return wish;
  };
  for (const std::string& name : catalog) keep_listed(name);
  for (const Result& result : run.results) {
    Wish& wish = keep_listed(result.name);
    wish.skipped = result.status == Status::skip;
    // One run cannot show that a flaky case has become steady.
    if (wish.statuses.contains("flaky")) continue;
    wish.statuses.clear();
    if (const std::string status = baseline_status(result); !status.empty()) wish.statuses.insert(status);
  }
  return wishes;
}

void cover(Wishes& wishes, const BaselineEntry& entry) {
  all_matches(wishes, entry, [&](Wish& wish) {
    wish.covered.insert(entry.status);
    return true;
  });
}

bool by_pattern(const BaselineEntry& a, const BaselineEntry& b) {
  return std::tie(a.pattern, a.status) < std::tie(b.pattern, b.status);
}

}  // namespace

Baseline empty_baseline(const DeviceIdentity& device) {
  return Baseline::parse(format("# Known failures: a name or glob, then fail, crash, timeout or "
                                "flaky.\nplatform: {}\ndriver: {}\n\n",
                                printable(device.platform), printable(device.driver)),
                         "");
}

Baseline updated_baseline(Baseline old, const Run& run, const std::vector<std::string>& catalog) {
  Wishes wishes = wishes_for(old, run, catalog);
  // Only a run of everything may say that a line names no case.
  const bool whole = run.selection.empty() && run.shard.count == 1 && !run.cut_short;
  const auto stale_list = whole ? stale_entries(old, catalog) : std::vector<const BaselineEntry*>{};
  const std::set<const BaselineEntry*> stale(stale_list.begin(), stale_list.end());

  std::vector<BaselineEntry> entries;
  std::vector<std::string> orphans;  // The comment lines above dropped entries.
  for (BaselineEntry& entry : old.entries) {
    const bool right = !stale.contains(&entry) && all_matches(wishes, entry, [&](const Wish& wish) {
      return wish.allows(entry.status);
    });
    if (right) {
      cover(wishes, entry);
      entries.push_back(entry);
      entries.back().above.insert(entries.back().above.begin(), orphans.begin(), orphans.end());
      orphans.clear();
      continue;
    }
    bool has_heir = false;
    all_matches(wishes, entry, [&](Wish& wish) {
      if (!wish.statuses.empty() && wish.heir_of == nullptr) wish.heir_of = &entry;
      has_heir = has_heir || wish.heir_of == &entry;
      return true;
    });
    if (!has_heir) {
      orphans.insert(orphans.end(), entry.above.begin(), entry.above.end());
      entry.above.clear();
    }
  }

  // The longest names first: they spell out a width and a rounding mode, which a glob can then cover.
  std::vector<Wishes::value_type*> needy;
  for (auto& each : wishes) {
    if (!each.second.statuses.empty()) needy.push_back(&each);
  }
  std::stable_sort(needy.begin(), needy.end(),
                   [](auto* a, auto* b) { return a->first.size() > b->first.size(); });
  std::map<const BaselineEntry*, std::size_t> first_heirs;
  for (auto* each : needy) {
    const auto& [name, wish] = *each;
    for (const std::string& status : wish.statuses) {
      if (wish.covered.contains(status)) continue;
      BaselineEntry& entry = entries.emplace_back(GlobSearch(wishes, name, status).best());
      cover(wishes, entry);
      if (wish.heir_of == nullptr) continue;
      entry.comment = wish.heir_of->comment;
      std::size_t& first = first_heirs.try_emplace(wish.heir_of, entries.size() - 1).first->second;
      if (by_pattern(entry, entries[first])) first = entries.size() - 1;
    }
  }
  for (BaselineEntry& entry : old.entries) {
    if (const auto heir = first_heirs.find(&entry); heir != first_heirs.end())
      entries[heir->second].above = entry.above;
  }
  // The heirs of a dropped line may all have been covered by other lines; its comments stay all the same.
  std::set<const BaselineEntry*> bereft;
  for (const auto* each : needy) {
    const BaselineEntry* dropped = each->second.heir_of;
    if (dropped == nullptr || first_heirs.contains(dropped) || !bereft.insert(dropped).second) continue;
    orphans.insert(orphans.end(), dropped->above.begin(), dropped->above.end());
  }

  std::stable_sort(entries.begin(), entries.end(), by_pattern);
  if (old.entries.empty()) old.header.insert(old.header.end(), old.footer.begin(), old.footer.end());
  if (old.entries.empty()) old.footer.clear();
  old.footer.insert(old.footer.begin(), orphans.begin(), orphans.end());
  old.entries = std::move(entries);
  return old;
}

}  // namespace cruller
