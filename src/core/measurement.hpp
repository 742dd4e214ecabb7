#pragma once

#include <string>

namespace cruller {

/// A benchmark's figure: the median, and the interval that holds it.
struct Measurement {
  double value = 0;
  double low = 0;
  double high = 0;
  std::string unit;

  /// Names each member for the result files, where they stand beside the result's own.
  static void fields(auto& self, auto&& field) {
    field("value", self.value);
    field("low", self.low);
    field("high", self.high);
    field("unit", self.unit);
  }
};

}  // namespace cruller
