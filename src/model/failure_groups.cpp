#include "model/failure_groups.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/text.hpp"
#include "model/names.hpp"

namespace cruller {
namespace {

/// Such as `int` or `float16`.
bool is_type_name(std::string_view word) {
  constexpr std::array<std::string_view, 11> types{"char", "uchar", "short", "ushort", "int",   "uint",
                                                   "long", "ulong", "half",  "float",  "double"};
  return std::ranges::contains(types, word.substr(0, word.find_last_not_of("0123456789") + 1));
}

/// What a case tests, whatever its types and however it is built: `sinpi` for `math/sinpi/float4` and
/// `literal/sinpi/double`, and `compiler_printf` for `compiler_printf_int2_unoptimised`.
std::string subject_of(std::string_view name) {
  if (const std::string_view generated = generated_glob(name); !generated.empty())
    return std::string(generated);
  // A driver checks one condition, such as `null_in_list`, in one place for all its functions.
  if (name.starts_with("api/") && name.contains('.')) return std::string(name.substr(name.find('.') + 1));
  std::string family = family_of(name);
  family.erase(0, family.find('/') + 1);
  if (family.starts_with("read_image") || family.starts_with("write_image"))
    family.resize(family.find("image") + 5);
  std::vector<std::string> words = split(family, "_");
  const auto is_variant = [](const std::string& word) { return is_type_name(word) || word == "unoptimised"; };
  if (words.size() > 1) words.erase(std::remove_if(words.begin() + 1, words.end(), is_variant), words.end());
  return join(words, "_");
}

/// The inputs and lanes on which one bug of a built-in shows differ with the width and the way of calling it.
Cause common_part(const Cause& cause) {
  if (cause.values("lanes").empty()) return cause;
  Cause common(cause.kind());
  for (const std::string& kind : cause.values("results")) common.add("results", kind);
  return common;
}

}  // namespace

std::string bug_of(const Result& result) {
  std::string how = result.cause ? common_part(*result.cause).text() : std::string(name_of(result.status));
  if (result.flaky) how += " (flaky)";
  const FailureKind kind = result.cause ? result.cause->kind() : FailureKind::other;
  if (kind == FailureKind::build_error || kind == FailureKind::api_error) return how;
  return format("{}: {}", subject_of(result.name), how);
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
