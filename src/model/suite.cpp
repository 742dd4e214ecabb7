#include "model/suite.hpp"

#include <memory_resource>
#include <unordered_set>

#include "base/errors.hpp"

namespace cruller {
namespace {

std::vector<std::unique_ptr<Suite>>& registry() {
  static std::vector<std::unique_ptr<Suite>> all;
  return all;
}

}  // namespace

Suite& add_suite(std::unique_ptr<Suite> suite) { return *registry().emplace_back(std::move(suite)); }

const std::vector<std::unique_ptr<Suite>>& suites() { return registry(); }

std::vector<Case> list_cases(std::span<Suite* const> from) {
  std::vector<Case> cases;
  for (Suite* suite : from) {
    const std::size_t first = cases.size();
    suite->list(cases);
    for (Case& listed : std::span(cases).subspan(first)) listed.suite = suite;
  }
  std::pmr::monotonic_buffer_resource arena;
  std::pmr::unordered_set<std::string_view> names(cases.size(), &arena);
  for (const Case& listed : cases) {
    if (!names.insert(listed.name).second) throw SetupError("two cases have the name " + listed.name);
  }
  return cases;
}

}  // namespace cruller
