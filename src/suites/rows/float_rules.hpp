// What the device's own answers and the build options allow.
#pragma once

#include <limits>

#include "cruller/device.hpp"
#include "opencl/build_options.hpp"

namespace cruller::rows {

struct FloatRules {
  /// The strictest: a full-profile device with denormals in every type, and no options.
  FloatRules() = default;
  /// `options` are all that the kernel is built with.
  FloatRules(const Device& device, const BuildOptions& options);

  struct Arithmetic {
    bool flushes = false;
    bool lacks_infinities = false;  ///< And NaNs.
    Rounding rounding = Rounding::nearest_even;
  };
  Arithmetic of(Scalar type) const { return is_float(type) ? by_size[size_of(type) / 4] : Arithmetic{}; }

  Arithmetic by_size[3];                          ///< Half, float and double.
  int version = std::numeric_limits<int>::max();  ///< Of OpenCL.
  bool embedded = false;
  bool finite_only = false;
  bool signless_zeros = false;
  bool unsafe = false;
  bool unsafe_is_bounded = true;  ///< The relaxed table binds only from OpenCL C 2.0 on.
  bool exact_divide_and_root = false;
  bool single_constants = false;
};

}  // namespace cruller::rows
