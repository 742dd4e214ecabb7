// What several tables use.
#pragma once

#include <cruller/float_format.hpp>
#include <cruller/rows.hpp>

namespace cruller {

constexpr std::pair<const char*, std::optional<Rounding>> rounding_suffixes[] = {
    {"", std::nullopt},
    {"_rte", Rounding::nearest_even},
    {"_rtz", Rounding::toward_zero},
    {"_rtp", Rounding::up},
    {"_rtn", Rounding::down}};

inline constexpr auto unchanged = [](auto x) { return x; };

/// An integer reference is given `Integer`s or, where its arguments are small, 64-bit numbers.
template <class T>
struct UnsignedOf {
  using Type = std::uint64_t;
};
template <>
struct UnsignedOf<Integer> {
  __extension__ using Type = unsigned __int128;
};
template <class T>
using Unsigned = UnsignedOf<T>::Type;

/// The limit of the result's type, or of `T` if that is lower.
template <class T>
T result_max(const Call& call) {
  return static_cast<T>(std::min<Unsigned<T>>(call.highest, ~Unsigned<T>{0} >> 1));
}

template <class T>
T saturated(const Call& call, T x) {
  return std::min(std::max<T>(x, call.lowest), result_max<T>(call));
}

inline constexpr const char* wrapping =
    "the CTS expects an overflow to wrap, which the specification does not require";

/// An unsigned result wraps; the overflow of a signed one is not defined.
template <class T>
Answer<T> unless_overflow(const Call& call, T x) {
  return only_if(((saturated(call, x) ^ x) & call.lowest >> 63) == 0, x);
}

/// The product of two `ulong`s fits only as an unsigned number.
template <class T>
T product(T x, T y) {
  return static_cast<T>(static_cast<Unsigned<T>>(x) * static_cast<Unsigned<T>>(y));
}

/// The bits of an argument of the generic type, without the sign's extension.
template <class T>
std::uint64_t bits_in_type(const Call& call, T x) {
  return static_cast<std::uint64_t>(x) & all_ones(call.type);
}

/// A scalar condition holds if it is not zero, a vector's lane if its top bit is set.
template <class T>
bool selects(const Call& call, T condition) {
  return (bits_in_type(call, condition) & (call.vector ? top_bit(call.type) : all_ones(call.type))) != 0;
}

}  // namespace cruller
