#include "baseline/patterns.hpp"

#include <algorithm>
#include <bit>
#include <cctype>

#include "base/text.hpp"
#include "model/names.hpp"

namespace cruller {
namespace {

/// The work doubles with each word. No shipped name has as many.
constexpr std::size_t most_words = 12;

/// Replaces each width, which is a number that ends a word in lower case: `float4`, but not `INT8`.
std::string with_widths(std::string_view text, std::string_view wildcard) {
  std::string open;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = std::min(text.find_first_not_of("0123456789", at), text.size());
    const bool is_width = end > at && at > 0 && std::islower(static_cast<unsigned char>(text[at - 1])) != 0 &&
                          (end == text.size() || text[end] == '_');
    open += is_width ? wildcard : text.substr(at, 1);
    at = is_width ? end : at + 1;
  }
  return open;
}

/// The built-in itself, and then any width and rounding mode of it, if its name spells those.
std::vector<std::string> built_in_patterns(const std::string& name) {
  const std::string own = name.substr(0, name.rfind('/'));
  if (family_of(name) == own) return {own};
  const std::string any_width = with_widths(own, "*");
  const std::size_t rounding = any_width.rfind("_rt");
  if (rounding != any_width.size() - 4) return {own, any_width};
  return {own, any_width, any_width.substr(0, rounding) + '*'};
}

/// The words whose bit is set in `kept`, with a `*` for each run of the others.
std::string detail_pattern(const std::vector<std::string>& words, unsigned kept) {
  std::vector<std::string> parts;
  for (std::size_t index = 0; index < words.size(); ++index) {
    if ((kept >> index & 1U) != 0) {
      parts.push_back(words[index]);
    } else if (parts.empty() || parts.back() != "*") {
      parts.emplace_back("*");
    }
  }
  return join(parts, "_");
}

}  // namespace

std::vector<std::vector<std::string>> wider_patterns(const std::string& name) {
  const std::vector<std::string> words = split(name.substr(name.rfind('/') + 1), "_");
  if (!name.contains('/') || is_glob(name) || words.size() > most_words) return {};
  const std::vector<std::string> built_ins = built_in_patterns(name);
  std::vector<std::vector<std::string>> levels(words.size() + 1);
  for (unsigned kept = 0; kept < 1U << words.size(); ++kept) {
    const std::string detail = detail_pattern(words, kept);
    std::vector<std::string>& level = levels[static_cast<std::size_t>(std::popcount(kept))];
    for (const std::string& built_in : built_ins) {
      for (const std::string& spelling : {detail, with_widths(detail, "*"), with_widths(detail, "[0-9]*")}) {
        std::string pattern = replace_all(replace_all(built_in + '/' + spelling, "*_*", "*"), "**", "*");
        if (!std::ranges::contains(level, pattern)) level.push_back(std::move(pattern));
      }
    }
  }
  return levels;
}

}  // namespace cruller
