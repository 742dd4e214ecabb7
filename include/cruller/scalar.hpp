// The scalar types of OpenCL C, as run-time values.
#pragma once

#include <bit>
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
void store_bits(Scalar type, void* array, std::size_t index, std::uint64_t bits);

/// The exact value of those bits.
long double value_of(Scalar type, std::uint64_t bits);
/// The bits of a value that a floating-point type holds exactly, or of an integer modulo the type's range.
std::uint64_t bits_of(Scalar type, long double value);

/// In decimal and hex: "-1.5 (0xbfc00000)".
std::string describe(Scalar type, std::uint64_t bits);

/// Whether two values have the same bits or are both NaN, whose payload the specification leaves open.
bool same_value(Scalar type, std::uint64_t a, std::uint64_t b);

/// The distance from `got` to `exact` in ULPs of a floating-point type, as the specification defines them.
/// Never NaN: it is infinite where only one of the two is NaN.
double ulp_error(Scalar type, long double got, long double exact);

}  // namespace cruller
