#include "cli/merge.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "cli/arguments.hpp"
#include "model/json.hpp"
#include "report/summary.hpp"

namespace cruller {
namespace {

using Identity = std::vector<std::pair<const char*, std::string>>;

/// What the shards of one run have in common, by name.
Identity identity_of(const Run& run, const Options& options) {
  // A file of release 0.1 has only the baseline's path.
  const std::string baseline =
      run.baseline_digest.empty() ? run.baseline : "one with the digest " + run.baseline_digest;
  return {{"release of Cruller", run.version},
          {"device or driver", describe_device(run.device)},
          {"set of capabilities", join(run.device.capabilities, " ")},
          {"seed", std::to_string(run.seed)},
          {"settings", join(decisive_settings(run.settings), " ")},
          {"selection", join(run.selection, " ")},
          {"baseline", options.baseline.empty() ? baseline : ""},
          {"number of shards", std::to_string(run.shard.count)},
          {"number of selected cases", std::to_string(run.selected)}};
}

void check_alike(const Identity& ours, const std::string& our_file, const Identity& theirs,
                 const std::string& their_file) {
  const auto [our, their] = std::ranges::mismatch(ours, theirs);
  if (our == ours.end()) return;
  throw SetupError(format("cannot merge a different {}: '{}' in {}, '{}' in {}", our->first, our->second,
                          our_file, their->second, their_file));
}

void check_all_there(const std::map<std::uint64_t, std::string>& shards, std::uint64_t count) {
  for (std::uint64_t index = 1; index <= count; ++index) {
    if (!shards.contains(index))
      throw SetupError(format("cannot merge: shard {}/{} is missing; there are files for {} of them", index,
                              count, shards.size()));
  }
}

}  // namespace

Run merge_shards(const Options& options) {
  Run whole;
  std::map<std::uint64_t, std::string> shards;
  for (const std::string& file : options.merge) {
    Run part = load_run(file);
    if (!shards.empty())
      check_alike(identity_of(whole, options), options.merge.front(), identity_of(part, options), file);
    if (const auto [other, is_new] = shards.emplace(part.shard.index, file); !is_new) {
      throw SetupError(format("cannot merge: shard {}/{} is there twice, in {} and {}", part.shard.index,
                              part.shard.count, other->second, file));
    }
    if (shards.size() == 1) {
      whole = std::move(part);
      continue;
    }
    whole.cut_short = whole.cut_short || part.cut_short;
    whole.strict = whole.strict || part.strict;
    if (whole.stopped_because.empty()) whole.stopped_because = part.stopped_because;
    whole.not_run.append_range(part.not_run);
    if (part.search_passes) whole.search_passes = whole.search_passes.value_or(0) + *part.search_passes;
    whole.seconds += part.seconds;
    std::move(part.incidents.begin(), part.incidents.end(), std::back_inserter(whole.incidents));
    std::move(part.results.begin(), part.results.end(), std::back_inserter(whole.results));
  }
  check_all_there(shards, whole.shard.count);
  whole.shard = {};
  whole.strict = whole.strict || options.strict_baseline;

  std::ranges::sort(whole.results, {}, &Result::name);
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
