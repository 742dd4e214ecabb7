// The floating-point formats, and rounding into them. The templates serve both the wide scalar verdict
// (long double) and the vectorised one (double), so they do not branch.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "cruller/scalar.hpp"

namespace cruller {

struct FloatFormat {
  int fraction_bits;
  double epsilon;
  double min_normal;
  double top_binade;  ///< The largest power of two.

  constexpr double max() const { return top_binade * (2 - epsilon); }
};

constexpr FloatFormat format_of(Scalar type) {
  if (type == Scalar::f16) return {10, 0x1p-10, 0x1p-14, 0x1p15};
  if (type == Scalar::f32) return {23, 0x1p-23, 0x1p-126, 0x1p127};
  return {52, 0x1p-52, 0x1p-1022, 0x1p1023};
}

template <class T>
constexpr T infinity = std::numeric_limits<T>::infinity();
template <class T>
constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();

template <class T>
bool is_subnormal(const FloatFormat& format, T x) {
  return (x != 0) & (std::fabs(x) < format.min_normal);
}

/// The gap between the values of a format just above |x|. Beyond the range it stays that of the last binade.
template <class T>
T gap_above(const FloatFormat& format, T x) {
  constexpr std::int64_t exponent_field = std::int64_t{0x7ff} << 52;
  T magnitude = std::fabs(x);
  // The x87 unit is very slow to overflow or underflow.
  if constexpr (!std::is_same_v<T, double>) magnitude = std::clamp<T>(magnitude, 0x1p-1022, 0x1p1023);
  std::int64_t field = std::bit_cast<std::int64_t>(static_cast<double>(magnitude)) & exponent_field;
  if constexpr (!std::is_same_v<T, double>) {
    if (std::bit_cast<double>(field) > magnitude) field -= std::int64_t{1} << 52;
  }
  const double power = std::bit_cast<double>(field);
  const double below_top = power < format.top_binade ? power : format.top_binade;
  return static_cast<T>(below_top > format.min_normal ? below_top : format.min_normal) * format.epsilon;
}

/// 1 over a normal power of two, without a division: its exponent is negated.
inline double inverse_of_power(double power) {
  return std::bit_cast<double>(2 * std::bit_cast<std::int64_t>(1.0) - std::bit_cast<std::int64_t>(power));
}

/// One ULP at x, as the specification defines it: at a power of two, the smaller gap below.
inline long double ulp_at(const FloatFormat& format, long double x) {
  return gap_above(format, x * (1 - std::numeric_limits<long double>::epsilon() / 2));
}

template <class T>
T round_to_integer(T x, Rounding rounding) {
  switch (rounding) {
    case Rounding::toward_zero: return std::trunc(x);
    case Rounding::up: return std::ceil(x);
    case Rounding::down: return std::floor(x);
    default: return std::rint(x);
  }
}

/// Rounds once into a floating-point format, with overflow as the rounding mode has it.
template <class T>
T round_to(const FloatFormat& format, T x, Rounding rounding) {
  const T gap = gap_above(format, x);
  const T gaps = std::is_same_v<T, double> ? x * inverse_of_power(static_cast<double>(gap)) : x / gap;
  const T rounded = round_to_integer(gaps, rounding) * gap;
  const bool inward = (rounding == Rounding::toward_zero) | ((rounding == Rounding::up) & (x < 0)) |
                      ((rounding == Rounding::down) & (x > 0));
  const T beyond = (inward & (std::fabs(x) < infinity<T>)) ? format.max() : infinity<T>;
  return std::fabs(rounded) > format.max() ? std::copysign(beyond, x) : rounded;
}

}  // namespace cruller
