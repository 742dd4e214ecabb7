// The table rows as benchmarks, each under the name of its test case. A `TimedCase` draws ordinary inputs,
// and has the tests' own `SourceWriter` put the call into the loop of timed_call.hpp. Each case has a kernel
// to itself, and neighbours share a program. `timing::Meter` times the kernel, and the `Checker` judges its
// output.
#pragma once

#include "model/suite.hpp"

namespace cruller::rows {

class SpeedSuite : public Suite {
 public:
  void add_alias(std::string name, std::string row_case) {
    aliases_.emplace_back(std::move(name), std::move(row_case));
  }

  Kind kind() const override { return Kind::benchmark; }
  void list(std::vector<Case>& cases) const override;
  float batch_cost(const Settings& settings) const override;
  void run(std::span<const Case> batch, const Environment& environment) override;

 private:
  std::vector<std::pair<std::string, std::string>> aliases_;  ///< A name, and the case that it stands for.
};

}  // namespace cruller::rows
