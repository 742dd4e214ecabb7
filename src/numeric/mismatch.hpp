// A wrong result as data. Its message, its part of the cause and a reproducer's check all come from this.
#pragma once

#include <cstdint>
#include <string>

#include "base/cause.hpp"
#include "numeric/accepted.hpp"

namespace cruller {

struct Mismatch {
  std::string label;  ///< What was asked for, such as "sin(2 (0x40000000)) in lane 3".
  std::uint64_t got = 0;
  Accepted accepted;
  bool unwritten = false;  ///< The result's place holds what it held before the launch.
  std::string distance;    ///< Such as "3.2 ulp off", where that helps.
  std::string rule;        ///< Why those are the accepted values, such as "within 4 ulp of 0.909297".
};

/// Three lines: the label, what was got and what is required.
std::string describe(const Mismatch& mismatch);

/// A wrong value, with one fact under `results`: "unwritten", "NaN", "sign of zero" or "number". The kinds
/// are so coarse because a finer one would come and go with the random inputs. The suite adds what it knows
/// of the inputs and the lanes, and joins the causes of all its mismatches with `Cause::add`.
Cause cause_of(const Mismatch& mismatch);

}  // namespace cruller
