#include "model/run.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace cruller {

Tally::Tally(const std::vector<Result>& results) {
  for (const Result& result : results) ++counts[static_cast<std::size_t>(verdict_of(result))];
}

bool succeeded(const Run& run) {
  return !run.cut_short && std::none_of(run.results.begin(), run.results.end(), fails_run) &&
         std::all_of(run.incidents.begin(), run.incidents.end(),
                     [](const Incident& each) { return each.known; });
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
