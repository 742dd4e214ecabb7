#include "model/failure_groups.hpp"

#include <unordered_map>

#include "base/text.hpp"
#include "model/names.hpp"

namespace cruller {

std::string bug_of(const Result& result) {
  std::string how = result.cause ? result.cause->text() : std::string(name_of(result.status));
  if (result.flaky) how += " (flaky)";
  const FailureKind kind = result.cause ? result.cause->kind() : FailureKind::other;
  if (kind == FailureKind::build_error || kind == FailureKind::api_error) return how;
  const std::string_view generated = generated_glob(result.name);
  return format("{}: {}", generated.empty() ? family_of(result.name) : generated, how);
}

std::vector<std::vector<std::size_t>> failure_groups(std::span<const Result> results,
                                                     bool (*wanted)(const Result&)) {
  std::vector<std::vector<std::size_t>> groups;
  std::unordered_map<std::string, std::size_t> positions;
  for (std::size_t index = 0; index < results.size(); ++index) {
    if (!wanted(results[index])) continue;
    const auto [position, is_new] = positions.try_emplace(bug_of(results[index]), groups.size());
    if (is_new) groups.emplace_back();
    groups[position->second].push_back(index);
  }
  return groups;
}

}  // namespace cruller
