#include "baseline/baseline_update.hpp"

#include <algorithm>
#include <bitset>
#include <cctype>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "base/text.hpp"
#include "model/names.hpp"

namespace cruller {
namespace {

/// What the new baseline must say of one case.
struct Wish {
  const std::string* name;
  const Result* result = nullptr;
  std::set<std::string> statuses;          ///< None for a case that no line may match.
  std::set<std::string> covered;           ///< The statuses that a line of the new baseline already gives it.
  const BaselineEntry* heir_of = nullptr;  ///< The dropped line whose comments its new line inherits.

  bool lacks(const std::string& status) const {
    return statuses.contains(status) && !covered.contains(status);
  }
  /// No line is wrong about a case that was skipped, and none is needed.
  bool allows(const std::string& status) const {
    return (result != nullptr && result->status == Status::skip) || statuses.contains(status);
  }
};

/// The runs of three characters in a text, hashed. A name has all those of a glob that matches it.
using Trigrams = std::bitset<512>;

Trigrams trigrams_of(std::string_view text) {
  Trigrams trigrams;
  for (std::size_t end = 2; end < text.size(); ++end) {
    const auto hash = static_cast<std::size_t>(text[end - 2] * 1031 + text[end - 1] * 37 + text[end]);
    trigrams[hash % trigrams.size()] = true;
  }
  return trigrams;
}

Trigrams trigrams_of_glob(const std::string& glob) {
  const std::string plain = replace_all(glob, "[0-9]", "?");
  Trigrams trigrams;
  for (const std::string& piece : split(plain.substr(0, plain.find('[')), "*?"))
    trigrams |= trigrams_of(piece);
  return trigrams;
}

/// The wishes of all cases, by name.
class Wishes {
 public:
  Wishes(const Baseline& old, const Run& run, const std::vector<std::string>& catalog) {
    std::vector<std::pair<const std::string*, const Result*>> cases;
    for (const Result& result : run.results) {
      if (!result.held_back) cases.emplace_back(&result.name, &result);
    }
    for (const std::string& name : catalog) cases.emplace_back(&name, nullptr);
    std::ranges::stable_sort(cases, [](auto& a, auto& b) { return *a.first < *b.first; });

    const Expectations expectations(old);
    all_.reserve(cases.size());
    for (const auto& [name, result] : cases) {
      if (!all_.empty() && *all_.back().name == *name) continue;
      std::set<std::string>& statuses = all_.emplace_back(Wish{name, result}).statuses;
      if (trigrams_.size() % block == 0) block_trigrams_.emplace_back();
      block_trigrams_.back() |= trigrams_.emplace_back(trigrams_of(*name));
      for (const BaselineEntry* entry : expectations.entries_for(*name)) statuses.insert(entry->status);
      // One run cannot show that a flaky case has become steady.
      if (result == nullptr || statuses.contains("flaky")) continue;
      statuses.clear();
      if (const std::string status = baseline_status(*result); !status.empty()) statuses.insert(status);
    }
  }

  /// Those that need a line, the longest names first: they spell out a width and a rounding mode, which a
  /// glob can then cover.
  std::vector<const Wish*> needy() const {
    std::vector<const Wish*> wishes;
    for (const Wish& wish : all_) {
      if (!wish.statuses.empty()) wishes.push_back(&wish);
    }
    std::ranges::stable_sort(wishes, [](auto* a, auto* b) { return a->name->size() > b->name->size(); });
    return wishes;
  }

  /// Calls `visit` with each wish that `matters` and that an entry matches, while that returns true.
  bool all_matches(const BaselineEntry& entry, auto matters, auto visit) {
    const std::string_view prefix = literal_prefix(entry.pattern);
    const std::size_t compared = is_glob(entry.pattern) ? prefix.size() : std::string::npos;
    const auto start_of = [&](const Wish& wish) { return std::string_view(*wish.name).substr(0, compared); };
    const auto first = std::ranges::lower_bound(all_, prefix, {}, start_of) - all_.begin();
    const auto end = std::ranges::upper_bound(all_, prefix, {}, start_of) - all_.begin();
    const Trigrams needed = trigrams_of_glob(entry.pattern);
    for (auto i = static_cast<std::size_t>(first); std::cmp_less(i, end); ++i) {
      if ((block_trigrams_[i / block] & needed) != needed) {
        i += block - 1 - i % block;
      } else if ((trigrams_[i] & needed) == needed && matters(all_[i]) && entry.matches(*all_[i].name) &&
                 !visit(all_[i])) {
        return false;
      }
    }
    return true;
  }

  bool is_right(const BaselineEntry& entry) {
    return all_matches(
        entry, [&](const Wish& wish) { return !wish.allows(entry.status); },
        [](const Wish&) { return false; });
  }

  /// How many cases an entry would cover anew, if it is right and they are more than `to_beat`; else 0.
  std::size_t gain_of(const BaselineEntry& entry, std::size_t to_beat) {
    const auto [last, is_new] = last_gains_.try_emplace(entry.pattern + ' ' + entry.status, 0);
    std::size_t& gain = last->second;
    if (is_new ? !is_right(entry) : gain <= to_beat) return 0;
    gain = 0;
    all_matches(
        entry, [&](const Wish& wish) { return wish.lacks(entry.status); },
        [&](const Wish&) { return ++gain > 0; });
    return gain > to_beat ? gain : 0;
  }

  void cover(const BaselineEntry& entry) {
    all_matches(
        entry, [&](const Wish& wish) { return wish.lacks(entry.status); },
        [&](Wish& wish) { return wish.covered.insert(entry.status).second; });
  }

 private:
  static constexpr std::size_t block = 32;

  std::vector<Wish> all_;
  /// Of each name, and of each block of names. They spare a glob nearly all of a large built-in's cases.
  std::vector<Trigrams> trigrams_;
  std::vector<Trigrams> block_trigrams_;
  std::unordered_map<std::string, std::size_t> last_gains_;  ///< By line. A gain never grows.
};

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
    const std::size_t gain = wider.pattern == best_.pattern ? 0 : wishes_.gain_of(wider, gain_);
    if (gain == 0) return false;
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
  Wishes wishes(old, run, catalog);
  // Only a run of everything may say that a line names no case.
  const bool whole = run.selection.empty() && run.shard.count == 1 && !run.cut_short;
  const auto stale_list = whole ? stale_entries(old, catalog) : std::vector<const BaselineEntry*>{};
  const std::set<const BaselineEntry*> stale(stale_list.begin(), stale_list.end());

  std::vector<BaselineEntry> entries;
  std::vector<std::string> orphans;  // The comment lines above dropped entries.
  for (BaselineEntry& entry : old.entries) {
    if (!stale.contains(&entry) && wishes.is_right(entry)) {
      wishes.cover(entry);
      entries.push_back(entry);
      entries.back().above.insert(entries.back().above.begin(), orphans.begin(), orphans.end());
      orphans.clear();
      continue;
    }
    bool has_heir = false;
    wishes.all_matches(
        entry, [](const Wish& wish) { return !wish.statuses.empty() && wish.heir_of == nullptr; },
        [&](Wish& wish) {
          wish.heir_of = &entry;
          has_heir = true;
          return true;
        });
    if (!has_heir) {
      orphans.insert(orphans.end(), entry.above.begin(), entry.above.end());
      entry.above.clear();
    }
  }

  const std::vector<const Wish*> needy = wishes.needy();
  std::map<const BaselineEntry*, std::size_t> first_heirs;
  for (const Wish* each : needy) {
    const Wish& wish = *each;
    for (const std::string& status : wish.statuses) {
      if (wish.covered.contains(status)) continue;
      BaselineEntry& entry = entries.emplace_back(GlobSearch(wishes, *wish.name, status).best());
      wishes.cover(entry);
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
    const BaselineEntry* dropped = each->heir_of;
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
