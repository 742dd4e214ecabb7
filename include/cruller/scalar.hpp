// The scalar types of OpenCL C, as run-time values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace cruller {

enum class Scalar : std::uint8_t { i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64 };

enum class Rounding : std::uint8_t { nearest_even, toward_zero, up, down };

/// A half as its bits. `cl_half` will not do: C++ cannot tell it from `cl_ushort`.
struct Half {
  std::uint16_t bits = 0;
};

/// Rounds once, straight from the double.
Half to_half(double value, Rounding rounding = Rounding::nearest_even);
float to_float(Half value);

constexpr bool is_float(Scalar type) { return type >= Scalar::f16; }
constexpr bool is_signed(Scalar type) { return is_float(type) || static_cast<int>(type) % 2 == 0; }
constexpr std::size_t size_of(Scalar type) {
  const int index = static_cast<int>(type);
  return is_float(type) ? std::size_t{2} << (index - static_cast<int>(Scalar::f16))
                        : std::size_t{1} << (index / 2);
}

template <class T>
constexpr Scalar scalar_of() {
  static_assert(std::is_same_v<T, Half> || (std::is_arithmetic_v<T> && sizeof(T) <= 8),
                "not a scalar type of OpenCL C");
  constexpr int log2_size = sizeof(T) == 8 ? 3 : sizeof(T) / 2;
  if constexpr (std::is_integral_v<T>) {
    return static_cast<Scalar>(2 * log2_size + (std::is_signed_v<T> ? 0 : 1));
  } else {
    return static_cast<Scalar>(static_cast<int>(Scalar::f16) + log2_size - 1);
  }
}

/// As OpenCL C spells it: "uchar", "half".
std::string_view name_of(Scalar type);

/// The bits of one element of an array, zero-extended.
std::uint64_t load_bits(Scalar type, const void* array, std::size_t index);

/// The exact value of those bits.
long double value_of(Scalar type, std::uint64_t bits);

/// In decimal and hex: "-1.5 (0xbfc00000)".
std::string describe(Scalar type, std::uint64_t bits);

/// Whether two values have the same bits or are both NaN, whose payload the specification leaves open.
bool same_value(Scalar type, std::uint64_t a, std::uint64_t b);

/// The distance from `got` to `exact` in ULPs of a floating-point type, as the specification defines them.
/// Never NaN: it is infinite where only one of the two is NaN.
double ulp_error(Scalar type, long double got, long double exact);

}  // namespace cruller
