#include "suites/piglit/compare.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/text.hpp"

namespace cruller::piglit {
namespace {

template <class BitsOf>
Bytes lay_out(const Argument& argument, BitsOf bits_of) {
  Bytes bytes(argument.bytes());
  const std::size_t size = size_of(argument.type);
  for (std::size_t i = 0; i < argument.count(); ++i) {
    const std::uint64_t bits = bits_of(i);
    std::memcpy(&bytes[argument.slot(i) * size], &bits, size);
  }
  return bytes;
}

int precision_of(Scalar type) { return type == Scalar::f16 ? 11 : type == Scalar::f32 ? 24 : 53; }

/// piglit's ULP: from a value to the next one away from zero.
long double gap_after(Scalar type, long double value) {
  const int lowest_exponent = type == Scalar::f16 ? -14 : type == Scalar::f32 ? -126 : -1022;
  const int exponent = value == 0 ? lowest_exponent : std::max(std::ilogb(value), lowest_exponent);
  return std::ldexp(1.0L, exponent + 1 - precision_of(type));
}

std::string describe_inputs(const Test& test, const Argument& output, std::size_t i) {
  std::string text;
  for (const Argument& input : test.inputs) {
    if (!input.values.empty() && input.count() == output.count()) {
      text += format("; argument {} was {}", input.index, describe(input.type, input.value(i)));
    }
  }
  return text;
}

}  // namespace

Bytes content_of(const Argument& input, Random& random) {
  return lay_out(input, [&](std::size_t i) { return input.values.empty() ? random.bits() : input.value(i); });
}

Bytes poison_for(const Argument& output) {
  return lay_out(output, [&](std::size_t i) -> std::uint64_t {
    if (!is_float(output.type)) return output.value(i) ^ 0xa5a5a5a5a5a5a5a5;
    return std::isnan(value_of(output.type, output.value(i))) ? 0x2525252525252525 : ~std::uint64_t{0};
  });
}

bool accepts(const Argument& output, std::uint64_t expected, std::uint64_t got) {
  if (same_value(output.type, expected, got)) return true;
  const auto [amount, in_ulps] = output.tolerance;
  // piglit's files say "any value" with a tolerance of a whole significand.
  if (in_ulps && amount >= std::ldexp(1.0L, precision_of(output.type))) return true;
  const long double wanted = value_of(output.type, expected);
  if (!std::isfinite(wanted)) return false;
  return std::fabs(value_of(output.type, got) - wanted) <=
         (in_ulps ? amount * gap_after(output.type, wanted) : amount);
}

std::string describe_mismatches(const Test& test, const Argument& output, const Bytes& got) {
  constexpr std::size_t most_shown = 5;
  std::string shown;
  std::size_t wrong = 0;
  bool piglit_objects = false;
  for (std::size_t i = 0; i < output.count(); ++i) {
    const std::uint64_t bits = load_bits(output.type, got.data(), output.slot(i));
    if (accepts(output, output.value(i), bits)) continue;
    piglit_objects |= std::isfinite(value_of(output.type, output.value(i)));
    if (++wrong > most_shown) continue;
    shown += format("\n  [{}] got {}, expected {}{}", i, describe(output.type, bits),
                    describe(output.type, output.value(i)), describe_inputs(test, output, i));
  }
  if (wrong == 0) return {};
  if (!piglit_objects) {
    shown += "\n  Check the file too: piglit's own tester takes any number for an expected nan or inf.";
  }
  return format("argument {}: {} of {} values are wrong (tolerance {}{}){}", output.index, wrong,
                output.count(), static_cast<double>(output.tolerance.amount),
                output.tolerance.in_ulps ? " ulp" : "", shown);
}

}  // namespace cruller::piglit
