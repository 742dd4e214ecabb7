// The built-ins' rows under a few kinds of device, for tests that need none.
#pragma once

#include "suites/rows/rule.hpp"
#include "suites/rows/suite.hpp"

namespace cruller::rows {

inline const std::vector<Overload>& overloads() { return suite_of<RowSuite>().overloads(); }

/// By the name of one of its cases.
inline TestedFunction function_named(const std::string& name, const FloatRules& float_rules = {}) {
  for (const Overload& overload : overloads()) {
    for (const int width : overload.widths) {
      if (name.find(overload.row->name.substr(0, 3)) != std::string::npos && overload.name(width) == name)
        return {overload, float_rules};
    }
  }
  throw std::invalid_argument(name);
}

inline FloatRules flushing() {
  FloatRules float_rules;
  for (auto& arithmetic : float_rules.by_size) arithmetic.flushes = true;
  return float_rules;
}

inline FloatRules relaxed() {
  FloatRules float_rules = flushing();
  float_rules.unsafe = float_rules.signless_zeros = float_rules.finite_only = true;
  return float_rules;
}

inline FloatRules embedded() {
  FloatRules float_rules = flushing();
  float_rules.embedded = true;
  float_rules.by_size[0].rounding = float_rules.by_size[1].rounding = Rounding::toward_zero;
  return float_rules;
}

}  // namespace cruller::rows
