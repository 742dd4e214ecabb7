// A table row as the engine reads it. cruller/rows.hpp explains each field.
#pragma once

#include <vector>

#include "cruller/rows.hpp"

namespace cruller::rows {

/// One result of a function, and the rule that judges it.
struct Output {
  Operand type = gentype;
  Reference reference;
  Bounds bounds;
  Bounds bounds_per_lane;
  Bounds own_bounds;
  bool absolute = false;
  Edges edges{.zero_result = true};
  Relaxed relaxed = nullptr;
  std::optional<Rounding> rounding;  ///< Absent for the device's default.
  bool saturates = false;
  bool quiet_nan = false;
};

/// What a row says. `Row` fills it in.
struct RowFacts {
  std::string group;
  std::string name;
  std::string variant;
  std::string form = "call";
  std::string spelling;
  std::string file;
  std::string extension;
  std::string custom;  ///< The sentence of `Row::customary`.
  int required_from = 0;
  std::vector<Scalar> types{Scalar::f32};
  std::vector<int> widths{1, 2, 3, 4, 8, 16};
  std::vector<Space> spaces{Space::none};
  std::vector<Operand> arguments;
  std::vector<Output> outputs{1};
  std::vector<Real> values;
  Access access;
  bool whole_vector = false;
  bool scalar_differs = false;
  bool runs_undefined = false;
  bool without_nan = false;
  bool keeps_infinities = false;
  bool always_flushes = false;
  bool divides_or_roots = false;
  bool loops = false;
  bool needs_c2 = false;
  bool literals = true;
};

}  // namespace cruller::rows
