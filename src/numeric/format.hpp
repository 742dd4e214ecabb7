// The ranges of the scalar types, and rounding into them. The templates serve both the wide scalar verdict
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

struct Format {
  int fraction_bits;
  double epsilon;
  double min_normal;
  double top_binade;  ///< The largest power of two.

  constexpr double max() const { return top_binade * (2 - epsilon); }
};

constexpr Format format_of(Scalar type) {
  if (type == Scalar::f16) return {10, 0x1p-10, 0x1p-14, 0x1p15};
  if (type == Scalar::f32) return {23, 0x1p-23, 0x1p-126, 0x1p127};
  return {52, 0x1p-52, 0x1p-1022, 0x1p1023};
}

constexpr int bits_in(Scalar type) { return 8 * static_cast<int>(size_of(type)); }
constexpr std::uint64_t all_ones(Scalar type) { return ~std::uint64_t{0} >> (64 - bits_in(type)); }
constexpr std::uint64_t top_bit(Scalar type) { return all_ones(type) / 2 + 1; }

/// The limits of an integer type.
constexpr std::uint64_t highest(Scalar type) { return all_ones(type) >> (is_signed(type) ? 1 : 0); }
constexpr std::int64_t lowest(Scalar type) {
  return is_signed(type) ? static_cast<std::int64_t>(~highest(type)) : 0;
}

constexpr Scalar integer_type(std::size_t bytes, bool with_sign) {
  return static_cast<Scalar>(2 * std::countr_zero(bytes) + (with_sign ? 0 : 1));
}

/// Numbers the bit patterns of a type in the order of their values, with -0 just before +0.
constexpr std::uint64_t order_key(Scalar type, std::uint64_t bits) {
  if (is_float(type) && (bits & top_bit(type)) != 0) return ~bits & all_ones(type);
  return is_signed(type) ? bits ^ top_bit(type) : bits;
}

constexpr std::uint64_t bits_at(Scalar type, std::uint64_t key) {
  if (is_float(type) && (key & top_bit(type)) == 0) return ~key & all_ones(type);
  return is_signed(type) ? key ^ top_bit(type) : key;
}

/// The bits of a value that a floating-point type holds exactly, or of an integer modulo the type's range.
std::uint64_t bits_of(Scalar type, long double value);
void store_bits(Scalar type, void* array, std::size_t index, std::uint64_t bits);

template <class T>
constexpr T infinity = std::numeric_limits<T>::infinity();
template <class T>
constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();

template <class T>
bool is_subnormal(const Format& format, T x) {
  return (x != 0) & (std::fabs(x) < format.min_normal);
}

/// The gap between the values of a format just above |x|. Beyond the range it stays that of the last binade.
template <class T>
T gap_above(const Format& format, T x) {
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
inline long double ulp_at(const Format& format, long double x) {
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
T round_to(const Format& format, T x, Rounding rounding) {
  const T gap = gap_above(format, x);
  const T gaps = std::is_same_v<T, double> ? x * inverse_of_power(static_cast<double>(gap)) : x / gap;
  const T rounded = round_to_integer(gaps, rounding) * gap;
  const bool inward = (rounding == Rounding::toward_zero) | ((rounding == Rounding::up) & (x < 0)) |
                      ((rounding == Rounding::down) & (x > 0));
  const T beyond = (inward & (std::fabs(x) < infinity<T>)) ? format.max() : infinity<T>;
  return std::fabs(rounded) > format.max() ? std::copysign(beyond, x) : rounded;
}

/// How far `got` is from `exact`. Infinity stands for the value that would follow the largest finite one,
/// and for all beyond it. Never NaN: it is infinite where only one of the two is NaN.
template <class T>
T distance_between(const Format& format, T got, T exact) {
  const T beyond = 2 * static_cast<T>(format.top_binade);
  const T short_of = beyond - std::copysign(T{1}, got) * exact;
  const T distance = std::fabs(got) == infinity<T> ? (short_of <= 0 ? 0 : short_of) : std::fabs(got - exact);
  const bool got_nan = std::isnan(got);
  const bool exact_nan = std::isnan(exact);
  const bool same = (got == exact) | (got_nan & exact_nan);
  return same ? 0 : std::isnan(distance) ? infinity<T> : distance;
}

}  // namespace cruller
