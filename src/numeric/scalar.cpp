#include "cruller/scalar.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/text.hpp"
#include "cruller/opencl.hpp"

#include <CL/cl_half.h>

namespace cruller {
namespace {

/// A floating-point format, with exponents as `ilogb` gives them.
struct Binade {
  int fraction_bits;
  int min_exponent;
  int max_exponent;
};

Binade binade_of(Scalar type) {
  if (type == Scalar::f16) return {10, -14, 15};
  return type == Scalar::f32 ? Binade{23, -126, 127} : Binade{52, -1022, 1023};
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
  std::memcpy(&bits, static_cast<const char*>(array) + index * size_of(type), size_of(type));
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
  constexpr double wrong = std::numeric_limits<double>::infinity();
  if (std::isnan(got) || std::isnan(exact)) return std::isnan(got) && std::isnan(exact) ? 0 : wrong;
  if (got == exact) return 0;
  if (std::isinf(exact)) return wrong;

  const Binade binade = binade_of(type);
  if (std::isinf(got)) {
    // Infinity stands for the value that would follow the largest finite one, and for all beyond.
    got = std::copysign(std::ldexp(1.0L, binade.max_exponent + 1), got);
    if (exact / got >= 1) return 0;
  }
  int exponent = binade.min_exponent;
  if (exact != 0) {
    // At a power of two the gap below counts, which is the smaller one.
    const bool power_of_two = std::fabs(std::frexp(exact, &exponent)) == 0.5L;
    exponent = std::clamp(exponent - (power_of_two ? 2 : 1), binade.min_exponent, binade.max_exponent);
  }
  return static_cast<double>(std::ldexp(std::fabs(got - exact), binade.fraction_bits - exponent));
}

}  // namespace cruller
