#include "model/run.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "model/names.hpp"

namespace cruller {
namespace {

std::string describe_early_end(const Run& run) {
  std::string text = "the run was cut short";
  if (!run.stopped_because.empty()) text += ": " + run.stopped_because;
  if (run.not_run.empty()) return text;
  std::map<std::string_view, std::size_t> groups;
  for (const std::string& name : run.not_run) ++groups[group_of(name)];
  text += format("\n{} did not run", count_of(run.not_run.size(), "case"));
  for (const auto& [group, count] : groups) text += format(", {} of {}", count, group);
  return text;
}

}  // namespace

Tally::Tally(const std::vector<Result>& results) {
  for (const Result& result : results) ++counts[static_cast<std::size_t>(verdict_of(result))];
}

std::vector<Problem> problems_of(const Run& run) {
  std::vector<Problem> problems;
  for (const Incident& incident : run.incidents)
    problems.push_back({format("incident_{}", problems.size() + 1), incident.message, incident.known});
  if (!run.lost_capabilities.empty()) {
    problems.push_back({"capabilities", format("the device no longer offers what {} says that it does:\n{}",
                                               run.baseline, join(run.lost_capabilities, "\n"))});
  }
  const std::size_t fixed = Tally(run.results)[Verdict::unexpected_pass];
  if (run.strict && fixed + run.stale_lines.size() > 0) {
    problems.push_back({"strict_baseline", format("{} is out of date, with {} and {}", run.baseline,
                                                  count_of(fixed, "unexpected pass"),
                                                  count_of(run.stale_lines.size(), "stale line"))});
  }
  if (run.cut_short) problems.push_back({"complete", describe_early_end(run)});
  return problems;
}

RunVerdict verdict_of(const Run& run) {
  if (std::ranges::any_of(run.results, fails_run) || !std::ranges::all_of(problems_of(run), &Problem::known))
    return RunVerdict::failed;
  const bool all_skipped = Tally(run.results)[Verdict::skip] == run.results.size();
  return all_skipped && run.shard.count == 1 ? RunVerdict::nothing_tested : RunVerdict::passed;
}

std::string rerun_command(const Run& run, const Result& result) {
  std::vector<std::string> words{run.program};
  words.insert(words.end(), run.settings.begin(), run.settings.end());
  if (result.fails_with.empty()) {
    words.push_back(result.name);
  } else {
    words.emplace_back("-j1");
    words.insert(words.end(), result.fails_with.begin(), result.fails_with.end());
  }
  for (std::string& word : words) word = shell_word(word);
  return join(words, " ");
}

}  // namespace cruller
