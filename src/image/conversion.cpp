#include "image/conversion.hpp"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>

#include "base/text.hpp"

namespace cruller::image {
namespace {

constexpr double smallest_normal_half = 0x1p-14;
constexpr double largest_half = 65504;
/// In codes; from "Converting Floating-Point Values to Normalized Integer Channel Data Types".
constexpr double write_tolerance = 0.6;

double srgb_to_linear(double c) { return c <= 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4); }

double linear_to_srgb(double c) {
  if (c >= 1) return 1;
  return c < 0.0031308 ? 12.92 * c : 1.055 * std::pow(c, 1 / 2.4) - 0.055;
}

bool is_below(double value, double smallest_normal) {
  return value != 0 && std::fabs(value) < smallest_normal;
}

bool in_order(double a, double b) { return a < b || (a == b && (std::signbit(a) || !std::signbit(b))); }

Interval normalized_read(const Format& format, const Field& field, double code, const Precision& precision) {
  const double exact = std::max(-1.0, code / format.highest(field));
  if (exact == 0 || std::fabs(exact) == 1) return Interval::between(exact, exact);
  // The specification bounds sRGB by half a code. It has no bound for fields of under 8 bits: we use that
  // one.
  if (field.srgb || field.bits < 8) {
    return {value_for(format, field, code - 0.5), value_for(format, field, code + 0.5)};
  }
  const int exponent = std::ilogb(exact);
  const double ulp = std::ldexp(1.0, precision.half ? std::max(exponent, -14) - 10 : exponent - 23);
  const double error = (precision.embedded ? 2 : 1.5) * ulp;
  return {std::max(exact - error, -1.0), std::min(exact + error, 1.0),
          precision.flushes_half && is_below(exact, smallest_normal_half)};
}

Interval normalized_write(const Format& format, const Field& field, double value) {
  if (std::isnan(value)) return Interval::between(0, 0);
  const double highest = format.highest(field);
  const double scaled =
      std::clamp((field.srgb ? linear_to_srgb(value) : value) * highest, format.lowest(field), highest);
  // Both of the lowest SNORM codes mean -1, so saturation may stop at either.
  return Interval::between(std::ceil(scaled - write_tolerance),
                           std::floor(std::max(scaled, -highest) + write_tolerance));
}

}  // namespace

Interval Interval::between(double low, double high) {
  return {low == 0 ? -0.0 : low, high == 0 ? 0.0 : high};
}

bool Interval::contains(double value) const {
  if (std::isnan(low)) return std::isnan(value);
  return (in_order(low, value) && in_order(value, high)) || (or_zero && value == 0);
}

void Interval::add_to(Accepted& accepted) const {
  accepted.add_between(low, high);
  if (or_zero) accepted.add_between(-0.0, 0.0);
}

Interval accepted_read(const Format& format, const Field& field, double stored, const Precision& precision) {
  if (format.is_normalized()) return normalized_read(format, field, stored, precision);
  const bool may_flush = format.storage == Scalar::f32
                             ? is_below(stored, FLT_MIN)
                             : precision.flushes_half && is_below(stored, smallest_normal_half);
  return {stored, stored, may_flush};
}

Interval accepted_write(const Format& format, const Field& field, double value) {
  if (format.is_normalized()) return normalized_write(format, field, value);
  if (format.is_integer()) {
    const double saturated = std::clamp(value, format.lowest(field), format.highest(field));
    return Interval::between(saturated, saturated);
  }
  if (format.storage == Scalar::f32) return {value, value, is_below(value, FLT_MIN)};
  const double nearest = to_float(to_half(value));
  const double truncated = to_float(to_half(value, Rounding::toward_zero));
  return {std::min(nearest, truncated), std::max(nearest, truncated), is_below(value, smallest_normal_half)};
}

Interval permitted_fill(const Format& format, const Field& field, double value) {
  if (format.encoding == Encoding::floating) {
    if (format.storage == Scalar::f32) return accepted_write(format, field, value);
    return {to_float(to_half(value, Rounding::down)), to_float(to_half(value, Rounding::up)),
            is_below(value, smallest_normal_half)};
  }
  if (is_out_of_range(format, field, value))
    return Interval::between(format.lowest(field), format.highest(field));
  if (format.is_integer()) return accepted_write(format, field, value);
  const double scaled = (field.srgb ? linear_to_srgb(value) : value) * format.highest(field);
  // The sRGB curve is itself approximated, so even a whole code may come out as its neighbour.
  if (field.srgb) return Interval::between(std::round(scaled) - 1, std::round(scaled) + 1);
  return Interval::between(std::floor(scaled), std::ceil(scaled));
}

bool is_out_of_range(const Format& format, const Field& field, double value) {
  if (format.encoding == Encoding::floating)
    return format.storage == Scalar::f16 && std::fabs(value) > largest_half;
  if (format.is_integer()) return value < format.lowest(field) || value > format.highest(field);
  return value > 1 || value < (format.encoding == Encoding::snorm ? -1 : 0);
}

double value_for(const Format& format, const Field& field, double stored) {
  if (!format.is_normalized()) return stored;
  const double fraction = stored / format.highest(field);
  return field.srgb ? srgb_to_linear(fraction) : fraction;
}

double from_bits(Scalar type, std::uint64_t bits) {
  if (type == Scalar::f32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return is_signed(type) ? static_cast<double>(value_of(type, bits)) : static_cast<double>(bits);
}

std::uint64_t to_bits(Scalar type, double value) {
  if (type == Scalar::f32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  if (type == Scalar::f16) return to_half(value).bits;
  const std::uint64_t mask = (std::uint64_t{1} << 8 * size_of(type)) - 1;
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(value)) & mask;
}

std::string describe_value(double value) {
  const bool is_whole = value == std::floor(value) && std::fabs(value) < 0x1p33;
  return is_whole ? format("{:.0f}", value) : format("{:.9g}", value);
}

std::string describe(const Interval& interval) {
  std::string text = describe_value(interval.high);
  if (interval.low < interval.high) text = format("{} to {}", describe_value(interval.low + 0.0), text);
  return interval.or_zero ? text + " or 0" : text;
}

}  // namespace cruller::image
