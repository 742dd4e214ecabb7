#include "model/names.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <ranges>
#include <utility>

namespace cruller {
namespace {

/// Each with the letter that stands before a case's number.
constexpr std::pair<std::string_view, char> generated_globs[]{{"random/*", '/'}, {"api/sequence/*", '_'}};

}  // namespace

std::string family_of(std::string_view name) {
  std::string family(name.substr(0, name.rfind('/')));
  const std::size_t slash = family.find('/');
  if (slash == std::string::npos) return family;

  // Only these spell a width and a rounding mode in the built-in's own name.
  const std::string_view built_in = std::string_view(family).substr(slash + 1);
  constexpr std::string_view prefixes[] = {"convert_", "as_", "vload", "vstore"};
  if (std::none_of(std::begin(prefixes), std::end(prefixes),
                   [&](auto prefix) { return built_in.starts_with(prefix); })) {
    return family;
  }
  if (family.rfind("_rt") == family.size() - 4) family.resize(family.size() - 4);
  std::erase_if(family, [](char letter) { return letter >= '0' && letter <= '9'; });
  return family;
}

std::string_view group_of(std::string_view name) {
  const std::size_t slash = name.find('/');
  return name.substr(0, slash != std::string_view::npos ? slash : name.find('_'));
}

std::string_view generated_glob(std::string_view name) {
  for (const auto& [glob, separator] : generated_globs) {
    if (!name.starts_with(literal_prefix(glob))) continue;
    const std::string_view numbered = name.substr(0, name.find(edits_mark));
    const std::size_t last = numbered.find_last_not_of("0123456789");
    if (numbered[last] == separator && last + 1 < numbered.size()) return glob;
  }
  return {};
}

bool is_generated_glob(std::string_view pattern) {
  return std::ranges::contains(generated_globs | std::views::keys, pattern);
}

std::string_view literal_prefix(std::string_view pattern) {
  return pattern.substr(0, pattern.find_first_of("*?["));
}

bool is_glob(std::string_view pattern) { return literal_prefix(pattern).size() < pattern.size(); }

bool matches_glob(const std::string& pattern, const std::string& name) {
  return fnmatch(pattern.c_str(), name.c_str(), FNM_NOESCAPE) == 0;
}

}  // namespace cruller
