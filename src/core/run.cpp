#include "core/run.hpp"

#include "base/text.hpp"

namespace cruller {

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
