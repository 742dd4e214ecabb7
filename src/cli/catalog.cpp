#include "cli/catalog.hpp"

#include <algorithm>

#include "model/names.hpp"
#include "search/generated_suite.hpp"
#include "suites/piglit/suite.hpp"

namespace cruller {

std::vector<Suite*> suites_for(const Settings& settings) {
  if (!settings.piglit.empty()) return {&add_suite(piglit::make_suite(settings.piglit))};
  std::vector<Suite*> chosen;
  for (const std::unique_ptr<Suite>& suite : suites()) {
    if (suite->kind() == settings.kind) chosen.push_back(suite.get());
  }
  return chosen;
}

std::vector<Case> catalog_for(const Settings& settings, std::span<const std::string> names) {
  std::vector<Case> catalog = list_cases(suites_for(settings));
  if (settings.piglit.empty()) add_generated(catalog, names);
  return catalog;
}

void add_generated(std::vector<Case>& catalog, std::span<const std::string> names) {
  for (const std::string& name : names) {
    if (generated_glob(name).empty() || std::ranges::contains(catalog, name, &Case::name)) continue;
    for (const std::unique_ptr<Suite>& suite : suites()) {
      auto* generator = dynamic_cast<search::GeneratedSuite*>(suite.get());
      const std::optional<Case> found = generator != nullptr ? generator->find(name) : std::nullopt;
      if (!found) continue;
      if (name.contains(edits_mark)) generator->sample_of(*found);
      catalog.push_back(*found);
    }
  }
}

}  // namespace cruller
