#include "cli/merge.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "cli/options.hpp"
#include "model/json.hpp"
#include "report/summary.hpp"

namespace cruller {
namespace {

/// What the shards of one run have in common, by name.
std::vector<std::pair<const char*, std::string>> identity_of(const Run& run) {
  return {{"device or driver", describe_device(run.device)},
          {"seed", std::to_string(run.seed)},
          {"settings", join(decisive_settings(run.settings), " ")},
          {"selection", join(run.selection, " ")},
          {"number of shards", std::to_string(run.shard.count)},
          {"number of selected cases", std::to_string(run.selected)}};
}

void check_alike(const Run& first, const std::string& first_file, const Run& other,
                 const std::string& other_file) {
  const auto ours = identity_of(first);
  const auto theirs = identity_of(other);
  const auto [our, their] = std::mismatch(ours.begin(), ours.end(), theirs.begin());
  if (our == ours.end()) return;
  throw SetupError(format("cannot merge a different {}: '{}' in {}, '{}' in {}", our->first, our->second,
                          first_file, their->second, other_file));
}

void check_all_there(const std::map<std::uint64_t, std::string>& shards, std::uint64_t count) {
  for (std::uint64_t index = 1; index <= count; ++index) {
    if (!shards.contains(index))
      throw SetupError(format("cannot merge: shard {}/{} is missing; there are files for {} of them", index,
                              count, shards.size()));
  }
}

/// A result is large, so each is moved once.
void sort_by_name(std::vector<Result>& results) {
  std::vector<std::pair<std::string_view, std::size_t>> order;
  order.reserve(results.size());
  for (const Result& result : results) order.emplace_back(result.name, order.size());
  std::ranges::sort(order);
  for (std::size_t start = 0; start < order.size(); ++start) {
    Result first = std::move(results[start]);
    std::size_t at = start;
    for (; order[at].second != start; at = std::exchange(order[at].second, at))
      results[at] = std::move(results[order[at].second]);
    order[at].second = at;
    results[at] = std::move(first);
  }
}

}  // namespace

Run merge_shards(const std::vector<std::string>& files) {
  Run whole;
  std::map<std::uint64_t, std::string> shards;
  for (const std::string& file : files) {
    Run part = load_run(file);
    if (!shards.empty()) check_alike(whole, files.front(), part, file);
    if (const auto [other, is_new] = shards.emplace(part.shard.index, file); !is_new) {
      throw SetupError(format("cannot merge: shard {}/{} is there twice, in {} and {}", part.shard.index,
                              part.shard.count, other->second, file));
    }
    if (shards.size() == 1) {
      whole = std::move(part);
      continue;
    }
    whole.cut_short = whole.cut_short || part.cut_short;
    whole.seconds += part.seconds;
    std::move(part.incidents.begin(), part.incidents.end(), std::back_inserter(whole.incidents));
    std::move(part.results.begin(), part.results.end(), std::back_inserter(whole.results));
  }
  check_all_there(shards, whole.shard.count);
  whole.shard = {};

  sort_by_name(whole.results);
  const auto twice = std::adjacent_find(whole.results.begin(), whole.results.end(),
                                        [](const Result& a, const Result& b) { return a.name == b.name; });
  if (twice != whole.results.end())
    throw SetupError(format("cannot merge: two shards ran {}; are they of one build?", twice->name));
  if (!whole.cut_short && whole.results.size() < std::max<std::uint64_t>(whole.selected, 1)) {
    throw SetupError(format("cannot merge: the files hold {} results, and the run selected {} cases",
                            whole.results.size(), whole.selected));
  }
  return whole;
}

}  // namespace cruller
