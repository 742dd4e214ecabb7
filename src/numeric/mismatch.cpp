#include "numeric/mismatch.hpp"

#include <cmath>

#include "base/text.hpp"
#include "numeric/format.hpp"

namespace cruller {

std::string describe(const Mismatch& mismatch) {
  const auto after_comma = [](const std::string& remark) { return remark.empty() ? "" : ", " + remark; };
  return format("{}\n  got      {}{}\n  required {}{}", mismatch.label,
                describe(mismatch.accepted.type, mismatch.got),
                after_comma(mismatch.unwritten ? "which was there before" : mismatch.distance),
                mismatch.accepted.text(), after_comma(mismatch.rule));
}

Cause cause_of(const Mismatch& mismatch) {
  const Scalar type = mismatch.accepted.type;
  const long double value = value_of(type, mismatch.got);
  const bool other_zero =
      is_float(type) && value == 0 && mismatch.accepted.contains(mismatch.got ^ top_bit(type));
  return Cause(FailureKind::wrong_value)
      .add("results", mismatch.unwritten  ? "unwritten"
                      : std::isnan(value) ? "NaN"
                      : other_zero        ? "sign of zero"
                                          : "number");
}

}  // namespace cruller
