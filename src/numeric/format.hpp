// The order of the values of a type, and the distance between two of them.
#pragma once

#include "cruller/float_format.hpp"

namespace cruller {

/// Numbers the bit patterns of a type in the order of their values, with -0 just before +0.
constexpr std::uint64_t order_key(Scalar type, std::uint64_t bits) {
  if (is_float(type) && (bits & top_bit(type)) != 0) return ~bits & all_ones(type);
  return is_signed(type) ? bits ^ top_bit(type) : bits;
}

constexpr std::uint64_t bits_at(Scalar type, std::uint64_t key) {
  if (is_float(type) && (key & top_bit(type)) == 0) return ~key & all_ones(type);
  return is_signed(type) ? key ^ top_bit(type) : key;
}

constexpr std::uint64_t quiet_bit(Scalar type) {
  return std::uint64_t{1} << (format_of(type).fraction_bits - 1);
}
/// The bits that every quiet NaN has set.
constexpr std::uint64_t quiet_nan_bits(Scalar type) { return top_bit(type) - quiet_bit(type); }

/// How far `got` is from `exact`. Infinity stands for the value that would follow the largest finite one,
/// and for all beyond it. Never NaN: it is infinite where only one of the two is NaN. It does not branch, so
/// that it can be vectorised.
template <class T>
T distance_between(const FloatFormat& format, T got, T exact) {
  const T beyond = 2 * static_cast<T>(format.top_binade);
  const T short_of = beyond - std::copysign(T{1}, got) * exact;
  const T distance = std::fabs(got) == infinity<T> ? (short_of <= 0 ? 0 : short_of) : std::fabs(got - exact);
  const bool got_nan = std::isnan(got);
  const bool exact_nan = std::isnan(exact);
  const bool same = (got == exact) | (got_nan & exact_nan);
  return same ? 0 : std::isnan(distance) ? infinity<T> : distance;
}

}  // namespace cruller
