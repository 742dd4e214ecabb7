#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "suites/api/fixture.hpp"

namespace cruller::api {

/// The cost of a rule that compiles a program, as `Case::cost` counts it.
constexpr float build_cost = 200;

struct Rule {
  std::string name;  ///< Without "api/".
  std::function<void(Fixture&)> run;
  float cost = 1;
};

using Rules = std::vector<Rule>;

/// A rule that is written out as a function.
struct Scenario {
  const char* name;
  void (*run)(Fixture&);
  float cost = 1;
};

void add_scenarios(Rules& rules, std::span<const Scenario> scenarios);

// Each of these is defined in the file of its name.
void add_context_calls(Rules& rules);
void add_buffer_calls(Rules& rules);
void add_image_calls(Rules& rules);
void add_program_calls(Rules& rules);
void add_event_calls(Rules& rules);
void add_device_queries(Rules& rules);
void add_object_queries(Rules& rules);
void add_events(Rules& rules);
void add_lifetimes(Rules& rules);
void add_programs(Rules& rules);
void add_features(Rules& rules);

}  // namespace cruller::api
