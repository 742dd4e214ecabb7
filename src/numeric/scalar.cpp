#include "cruller/scalar.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "base/text.hpp"
#include "cruller/opencl.hpp"
#include "numeric/format.hpp"

#include <CL/cl_half.h>

namespace cruller {
namespace {

/// Gives an element's size as a constant, which turns a `memcpy` into one move.
void with_size(Scalar type, auto use) {
  switch (size_of(type)) {
    case 1: return use(std::integral_constant<std::size_t, 1>());
    case 2: return use(std::integral_constant<std::size_t, 2>());
    case 4: return use(std::integral_constant<std::size_t, 4>());
    default: return use(std::integral_constant<std::size_t, 8>());
  }
}

}  // namespace

Half to_half(double value, Rounding rounding) {
  constexpr std::array modes{CL_HALF_RTE, CL_HALF_RTZ, CL_HALF_RTP, CL_HALF_RTN};
  return {cl_half_from_double(value, modes[static_cast<std::size_t>(rounding)])};
}

float to_float(Half value) { return cl_half_to_float(value.bits); }

std::string_view name_of(Scalar type) {
  constexpr std::array<std::string_view, 11> names{"char", "uchar", "short", "ushort", "int",   "uint",
                                                   "long", "ulong", "half",  "float",  "double"};
  return names[static_cast<std::size_t>(type)];
}

std::uint64_t load_bits(Scalar type, const void* array, std::size_t index) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t bits = 0;
  with_size(type,
            [&](auto size) { std::memcpy(&bits, static_cast<const char*>(array) + index * size, size); });
  return bits;
}

long double value_of(Scalar type, std::uint64_t bits) {
  if (type == Scalar::f16) return to_float({static_cast<std::uint16_t>(bits)});
  if (type == Scalar::f32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (type == Scalar::f64) return std::bit_cast<double>(bits);
  if (!is_signed(type)) return static_cast<long double>(bits);
  const std::size_t unused = 64 - 8 * size_of(type);
  return static_cast<long double>(static_cast<std::int64_t>(bits << unused) >> unused);
}

std::string describe(Scalar type, std::uint64_t bits) {
  const long double value = value_of(type, bits);
  const std::string decimal = !is_float(type)       ? format("{:.0f}", value)
                              : type == Scalar::f64 ? format("{}", static_cast<double>(value))
                                                    : format("{}", static_cast<float>(value));
  return format("{} (0x{:0{}x})", decimal, bits, 2 * size_of(type));
}

bool same_value(Scalar type, std::uint64_t a, std::uint64_t b) {
  return a == b || (is_float(type) && std::isnan(value_of(type, a)) && std::isnan(value_of(type, b)));
}

double ulp_error(Scalar type, long double got, long double exact) {
  const FloatFormat format = format_of(type);
  return static_cast<double>(distance_between(format, got, exact) / ulp_at(format, exact));
}

std::uint64_t bits_of(Scalar type, long double value) {
  if (type == Scalar::f16) return to_half(static_cast<double>(value)).bits;
  if (type == Scalar::f32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  if (type == Scalar::f64) return std::bit_cast<std::uint64_t>(static_cast<double>(value));
  const auto magnitude = static_cast<std::uint64_t>(std::fabs(value));
  return (value < 0 ? -magnitude : magnitude) & all_ones(type);
}

void store_bits(Scalar type, void* array, std::size_t index, std::uint64_t bits) {
  with_size(type, [&](auto size) { std::memcpy(static_cast<char*>(array) + index * size, &bits, size); });
}

}  // namespace cruller
