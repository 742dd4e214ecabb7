#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cruller {

/// What a case saw over its inputs.
struct Accuracy {
  std::uint64_t checked = 0;   ///< Inputs that were run.
  std::uint64_t unjudged = 0;  ///< Those of them whose result the specification leaves open.
  std::uint64_t wrong = 0;
  bool all_inputs = false;                ///< The case has no other input with a defined result.
  std::vector<std::string> wrong_ranges;  ///< With --exhaustive: "FIRST to LAST", around all wrong inputs.
  std::optional<double> max_error;
  std::optional<double> bound;  ///< Absent where the error is only reported.
  std::string error_unit;       ///< "ulp" or "absolute".
  std::string worst_input;

  /// Names each member for the result files.
  static void fields(auto& self, auto&& field) {
    field("checked", self.checked);
    field("unjudged", self.unjudged);
    field("wrong", self.wrong);
    field("all_inputs", self.all_inputs);
    field("wrong_ranges", self.wrong_ranges);
    field("max_error", self.max_error);
    field("bound", self.bound);
    field("error_unit", self.error_unit);
    field("worst_input", self.worst_input);
  }
};

}  // namespace cruller
