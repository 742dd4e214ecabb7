#include "cli/catalog.hpp"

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

}  // namespace cruller
