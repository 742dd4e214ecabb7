#include "base/stopwatch.hpp"
#include "repro/recorder.hpp"
#include "suites/api/rule.hpp"

namespace cruller::api {
namespace {

const Rules& all_rules() {
  static const Rules rules = [] {
    Rules all;
    for (const auto add :
         {add_context_calls, add_buffer_calls, add_image_calls, add_event_calls, add_program_calls,
          add_device_queries, add_object_queries, add_events, add_lifetimes, add_programs, add_features})
      add(all);
    return all;
  }();
  return rules;
}

Result result_of_rule(const Case& each, const Environment& environment) {
  Fixture fixture(environment, each);
  try {
    all_rules().at(each.key).run(fixture);
  } catch (...) {
    // What goes wrong after a failed check is most likely its consequence.
    if (!is_failure(fixture.result().status)) return result_of(std::current_exception());
  }
  return fixture.result();
}

class RuleSuite : public Suite {
 public:
  void list(std::vector<Case>& cases) const override {
    for (std::uint64_t key = 0; const Rule& rule : all_rules())
      cases.push_back({.name = "api/" + rule.name, .key = key++, .cost = rule.cost});
  }

  float batch_cost(const Settings& /*settings*/) const override { return build_cost; }

  void run(std::span<const Case> batch, const Environment& environment) override {
    for (const Case& each : batch) {
      environment.recorder.begin({&each, 1});
      repro::start_whole_run();
      const Stopwatch stopwatch;
      Result result = result_of_rule(each, environment);
      result.seconds = stopwatch.seconds();
      environment.recorder.finish(each, std::move(result));
    }
  }
};

[[maybe_unused]] const Suite& rule_suite = suite_of<RuleSuite>();

}  // namespace

void add_scenarios(Rules& rules, std::span<const Scenario> scenarios) {
  for (const auto& [name, run, cost] : scenarios) rules.emplace_back(name, run, cost);
}

}  // namespace cruller::api
