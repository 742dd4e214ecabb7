#include <bit>
#include <cmath>
#include <cstdlib>

#include "cruller/beignet.hpp"
#include "cruller/scalar.hpp"

float as_float(uint32_t bits) { return std::bit_cast<float>(bits); }
uint32_t as_uint(float value) { return std::bit_cast<uint32_t>(value); }

uint32_t __half_to_float(uint16_t half_bits, bool* is_infinite, bool* sign) {
  const float value = cruller::to_float({half_bits});
  if (is_infinite != nullptr) *is_infinite = std::isinf(value);
  if (sign != nullptr) *sign = std::isinf(value) && value > 0;
  return as_uint(value);
}

uint16_t __float_to_half(uint32_t float_bits) { return cruller::to_half(as_float(float_bits)).bits; }

float ULPSIZE_FAST_MATH = 10000;

float select_ulpsize(float fast, float strict) {
  const char* conformance = std::getenv("OCL_STRICT_CONFORMANCE");
  return conformance != nullptr && std::string_view(conformance) == "0" ? fast : strict;
}

float cl_FLT_ULP(float value) {
  const uint32_t binade = as_uint(value) & 0x7f800000;
  return as_float(binade + 1) - as_float(binade);
}
