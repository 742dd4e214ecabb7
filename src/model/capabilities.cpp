#include "model/capabilities.hpp"

#include <map>
#include <ranges>
#include <set>

#include "base/text.hpp"

namespace cruller {
namespace {

/// Keeps a word well within the limit of a baseline's line.
constexpr std::size_t formats_per_word = 40;

std::set<std::string> single_capabilities(const std::vector<std::string>& words) {
  std::set<std::string> all;
  for (const std::string& word : words) {
    const std::size_t slash = word.find('/');
    for (const std::string& use : split(word.substr(0, slash), ",")) {
      if (slash == std::string::npos) {
        all.insert(use);
        continue;
      }
      for (const std::string& image_format : split(word.substr(slash + 1), ","))
        all.insert(use + '/' + image_format);
    }
  }
  return all;
}

}  // namespace

std::vector<std::string> join_capabilities(const std::vector<std::string>& capabilities) {
  std::vector<std::string> words;
  std::map<std::string, std::vector<std::string>> uses_by_format;
  for (const std::string& each : single_capabilities(capabilities)) {
    const std::size_t slash = each.find('/');
    if (slash == std::string::npos) {
      words.push_back(each);
    } else {
      uses_by_format[each.substr(slash + 1)].push_back(each.substr(0, slash));
    }
  }
  std::map<std::string, std::vector<std::string>> formats_by_uses;
  for (const auto& [image_format, uses] : uses_by_format)
    formats_by_uses[join(uses, ",")].push_back(image_format);
  for (const auto& [uses, formats] : formats_by_uses) {
    for (const auto some : formats | std::views::chunk(formats_per_word))
      words.push_back(uses + '/' + join({some.begin(), some.end()}, ","));
  }
  return words;
}

std::vector<std::string> lost_capabilities(const std::vector<std::string>& before,
                                           const std::vector<std::string>& now) {
  std::set<std::string> offered;
  for (const std::string& each : single_capabilities(now)) offered.insert(lowercase(each));
  std::vector<std::string> lost;
  for (const std::string& each : single_capabilities(before)) {
    if (!offered.contains(lowercase(each))) lost.push_back(each);
  }
  return join_capabilities(lost);
}

}  // namespace cruller
