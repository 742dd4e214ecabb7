#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace cruller {

/// What a case saw over its inputs.
struct Accuracy {
  std::uint64_t checked = 0;
  std::uint64_t wrong = 0;
  std::optional<double> max_error;
  std::optional<double> bound;  ///< Absent where the error is only reported.
  std::string error_unit;       ///< "ulp" or "absolute".
  std::string worst_input;

  /// Names each member for the result files.
  static void fields(auto& self, auto&& field) {
    field("checked", self.checked);
    field("wrong", self.wrong);
    field("max_error", self.max_error);
    field("bound", self.bound);
    field("error_unit", self.error_unit);
    field("worst_input", self.worst_input);
  }
};

}  // namespace cruller
