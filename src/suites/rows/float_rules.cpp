#include "suites/rows/float_rules.hpp"

#include "cruller/rows.hpp"

namespace cruller::rows {

FloatRules::FloatRules(const Device& device, const BuildOptions& options)
    : version(device.version), embedded(device.embedded) {
  unsafe = options.unsafe_math();
  unsafe_is_bounded = options.language() >= 200;
  finite_only = options.finite_only();
  signless_zeros = options.signless_zeros();
  exact_divide_and_root = !unsafe && options.has("-cl-fp32-correctly-rounded-divide-sqrt");
  single_constants = options.has("-cl-single-precision-constant");
  for (const Scalar type : float_types) {
    // A type that the device lacks is met only as storage, to which these bits do not apply.
    cl_device_fp_config config = device.lacks(type).empty() ? device.fp_config(type) : ~cl_ulong{0};
    // A device gains nothing by leaving out what it must have.
    if (type == Scalar::f64) config |= CL_FP_DENORM;
    if (type == Scalar::f64 || (type == Scalar::f32 && !embedded))
      config |= CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
    by_size[size_of(type) / 4] = {
        .flushes = (config & CL_FP_DENORM) == 0 || unsafe ||
                   (type != Scalar::f16 && options.has("-cl-denorms-are-zero")),
        .lacks_infinities = (config & CL_FP_INF_NAN) == 0,
        .rounding = (config & CL_FP_ROUND_TO_NEAREST) != 0 ? Rounding::nearest_even : Rounding::toward_zero};
  }
}

}  // namespace cruller::rows
