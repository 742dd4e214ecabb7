// Correctly rounded arithmetic, and choices between zeros, for the references of several tables.
#pragma once

#include <cruller/exact.hpp>
#include <cruller/rows.hpp>

namespace cruller {

constexpr double unspecified = Bounds::unspecified;

/// A `long double` result would be rounded twice on its way to double, so there the host's own operation
/// answers. For float and half the wide result has bits enough.
template <class T>
T rounded_once(const Call& call, T wide, double host) {
  if constexpr (std::is_same_v<T, double>) return wide;
  // Whether a result may be flushed is judged before rounding.
  const bool rounds_up_to_normal =
      std::fabs(host) == std::numeric_limits<double>::min() && std::fabs(wide) < std::fabs(host);
  const bool underflows = host == 0 && wide != 0;
  if (underflows) return std::copysign(static_cast<T>(std::numeric_limits<double>::denorm_min()) / 4, wide);
  return call.type == Scalar::f64 && !rounds_up_to_normal ? host : wide;
}

template <class T>
T sum(const Call& call, T x, T y) {
  return rounded_once(call, exact::sum_to_round(x, y), static_cast<double>(x) + static_cast<double>(y));
}

template <class T>
T times(const Call& call, T x, T y) {
  return rounded_once(call, x * y, static_cast<double>(x) * static_cast<double>(y));
}

template <class T>
T fused(const Call& call, T x, T y, T z) {
  return rounded_once(call, exact::sum_to_round(x * y, z),
                      std::fma(static_cast<double>(x), static_cast<double>(y), static_cast<double>(z)));
}

inline constexpr const char* first_zero =
    "of two zeros the specification's wording picks the first, though its bound of 0 ulp admits both";

/// Of +0 and -0, neither is the larger.
template <class T>
Answer<T> larger(T x, T y) {
  const T value = ((x < y) | std::isnan(x)) ? y : x;
  return either(value, x == y ? y : value);
}

template <class T>
Answer<T> smaller(T x, T y) {
  const T value = ((y < x) | std::isnan(x)) ? y : x;
  return either(value, x == y ? y : value);
}

/// Sizes below this may be flushed; 0 if none may. GCC would not vectorise a choice on a `bool` of the call.
inline double flushed_below(const Call& call) {
  return format_of(call.type).min_normal * static_cast<int>(call.flushes);
}

/// The smallest positive value that the device must keep.
inline double smallest_kept(const Call& call) {
  const FloatFormat format = format_of(call.type);
  return std::max(flushed_below(call), format.min_normal * format.epsilon);
}

template <class T>
bool is_finite(T x) {
  return std::fabs(x) < infinity<T>;
}

}  // namespace cruller
