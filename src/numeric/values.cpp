#include "numeric/values.hpp"

#include <array>
#include <numbers>
#include <unordered_set>

#include "numeric/format.hpp"

namespace cruller {
namespace {

using Values = std::vector<std::uint64_t>;

long double power_of_two(int exponent) { return std::ldexp(1.0L, exponent); }

std::uint64_t nearest_bits(Scalar type, long double value) {
  return bits_of(type, round_to(format_of(type), value, Rounding::nearest_even));
}

Values special_integers(Scalar type) {
  const std::uint64_t ones = all_ones(type);
  const std::uint64_t top = top_bit(type);
  const auto bits = static_cast<std::uint64_t>(bits_in(type));
  const std::uint64_t root = std::uint64_t{1} << (bits / 2);
  Values values{0,        1,        ones,        top,          top - 1,  2,        ones - 1,  top + 1,
                top - 2,  root,     root - 1,    ones / 3,     3,        -root,    top / 2,   ~(ones / 3),
                bits - 1, bits,     bits + 1,    ones - 2,     root + 1, root / 2, -root / 2, top + top / 2,
                7,        8,        31,          32,           -bits,    127,      128,       255,
                256,      ones - 6, top / 2 - 1, root / 2 - 1, 4,        5,        10,        100};
  for (std::uint64_t& value : values) value &= ones;
  return values;
}

Values special_floats(Scalar type) {
  const FloatFormat format = format_of(type);
  const long double epsilon = format.epsilon;
  const long double normal = format.min_normal;
  Values values;
  const auto both_signs = [&](std::initializer_list<long double> magnitudes) {
    for (const long double magnitude : magnitudes) {
      values.push_back(nearest_bits(type, magnitude));
      values.push_back(nearest_bits(type, -magnitude));
    }
  };
  both_signs({0, 1, infinity<long double>});
  values.push_back(bits_of(type, not_a_number<long double>));
  both_signs({format.max(), normal * epsilon, normal, 0.5L, 2, 3, 1.5L, 1 + epsilon, 1 - epsilon / 2,
              normal * (1 - epsilon), 2.5L, 1 / epsilon + 1, 2 / epsilon, epsilon / 2,
              2 * std::sqrt(format.top_binade), std::sqrt(normal) / 2});
  values.push_back(all_ones(type));
  return values;
}

/// The values that lie halfway between two of a narrower format's, and that format's limits.
void add_ties(Values& values, Scalar type, const FloatFormat& narrow) {
  const long double step = narrow.epsilon;
  const long double tiny = narrow.min_normal * step;
  std::vector<long double> ties{tiny / 2,
                                tiny,
                                1.5L * tiny,
                                2.5L * tiny,
                                narrow.min_normal - tiny / 2,
                                narrow.min_normal,
                                narrow.max(),
                                narrow.top_binade * (2 - step / 2),
                                2.0L * narrow.top_binade};
  const int first = narrow.fraction_bits + 1;
  for (const int exponent : {0, first, first + 1, 14, 15, 30, 31, 32, 53, 62, 63}) {
    for (const long double fraction : {1 + step / 2, 1 + 1.5L * step, 2 - step / 2}) {
      ties.push_back(std::ldexp(fraction, exponent));
    }
  }
  for (const long double tie : ties) {
    add_neighbours(values, type, tie, 1);
    add_neighbours(values, type, -tie, 1);
  }
}

void add_integer_limits(Values& values, Scalar type, Scalar target) {
  const long double low = lowest(target);
  const long double high = highest(target);
  for (const long double limit : {low, high, high / 2, -high, 2 * high}) {
    for (const long double offset : {0.0L, 0.5L, -0.5L, 1.0L, -1.0L}) {
      add_neighbours(values, type, limit + offset, 1);
    }
  }
}

std::uint64_t random_integer(Scalar type, Random& random) {
  const auto bits = static_cast<std::uint64_t>(bits_in(type));
  const std::uint64_t kind = random.below(8);
  std::uint64_t value = random.bits() & all_ones(type);
  if (kind < 2) return value;
  value >>= random.below(bits);
  if (kind == 2) value = (value | 1) << random.below(bits);
  if (kind == 3) value ^= top_bit(type);
  if (kind == 4) value = (value << random.below(bits)) | 1;
  const bool flip = random.below(is_signed(type) ? 2 : 8) == 0;
  return (flip ? ~value : value) & all_ones(type);
}

std::uint64_t random_float(Scalar type, Random& random) {
  const FloatFormat format = format_of(type);
  const std::uint64_t raw = random.bits() & all_ones(type);
  const std::uint64_t fraction = (std::uint64_t{1} << format.fraction_bits) - 1;
  const auto with_exponent = [&](int low, int high) {
    const auto bias = static_cast<int>(top_bit(type) >> (format.fraction_bits + 1)) - 1;
    low = std::max(low + bias, 0);
    high = std::min(high + bias, 2 * bias);
    const auto field = static_cast<std::uint64_t>(low) +
                       random.below(static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low) + 1);
    return (raw & (top_bit(type) | fraction)) | field << format.fraction_bits;
  };
  const auto shortened = [&](std::uint64_t bits) {
    return bits & ~(fraction >> random.below(static_cast<std::uint64_t>(format.fraction_bits)));
  };
  switch (random.below(16)) {
    case 0:
    case 1:
    case 2: return raw;
    case 3: return (raw & top_bit(type)) | (raw & fraction) >> random.below(10);
    case 4:
    case 5: return with_exponent(-30, 66);
    case 6: return shortened(with_exponent(-26, 66));
    case 7:
    case 8: return shortened(with_exponent(-2, 16));
    case 9: return random_near(type, nearest_bits(type, std::rint(random.uniform(-8, 8)) / 2), random);
    case 10:
    case 11:
    case 12: return with_exponent(-4, 0);
    default: return with_exponent(-10, 10);
  }
}

}  // namespace

const Values& special_values(Scalar type) {
  static const auto by_type = [] {
    std::array<Values, static_cast<std::size_t>(Scalar::f64) + 1> all;
    for (std::size_t index = 0; index < all.size(); ++index) {
      const auto each = static_cast<Scalar>(index);
      all[index] = is_float(each) ? special_floats(each) : special_integers(each);
      drop_repeats(all[index]);
    }
    return all;
  }();
  return by_type[static_cast<std::size_t>(type)];
}

Values literal_values(Scalar type) {
  Values values;
  if (is_float(type)) {
    const FloatFormat format = format_of(type);
    const long double epsilon = format.epsilon;
    for (const long double value : std::initializer_list<long double>{0,
                                                                      -0.0L,
                                                                      1,
                                                                      -1,
                                                                      2,
                                                                      0.5L,
                                                                      3,
                                                                      infinity<long double>,
                                                                      not_a_number<long double>,
                                                                      -0.5L,
                                                                      -2,
                                                                      -infinity<long double>,
                                                                      4,
                                                                      10,
                                                                      0.25L,
                                                                      1.5L,
                                                                      1.0L / 3,
                                                                      7,
                                                                      1 + epsilon,
                                                                      1 - epsilon / 2,
                                                                      2 / epsilon,
                                                                      format.max(),
                                                                      format.top_binade,
                                                                      format.min_normal,
                                                                      format.min_normal * epsilon})
      values.push_back(nearest_bits(type, value));
    return values;
  }
  const std::uint64_t ones = all_ones(type);
  const std::uint64_t top = top_bit(type);
  const auto bits = static_cast<std::uint64_t>(bits_in(type));
  const std::uint64_t root = std::uint64_t{1} << (bits / 2);
  values = {0,        1,        ones,     2,  3,  7,   bits, top,  top - 1,  bits - 1, 4,       5,      8, 10,
            bits + 1, ones - 1, ones - 6, 16, 32, 255, 256,  root, root - 1, root + 1, top / 2, top + 1};
  for (std::uint64_t& value : values) value &= ones;
  drop_repeats(values);
  return values;
}

Values landmark_values(Scalar type, Scalar target) {
  Values values;
  if (is_float(type)) {
    const FloatFormat format = format_of(type);
    const long double integers = 1 / format.epsilon;
    for (const long double magnitude : {0.25L,
                                        0.5L,
                                        0.75L,
                                        1.0L,
                                        1.5L,
                                        2.0L,
                                        2.5L,
                                        3.5L,
                                        4.0L,
                                        10.0L,
                                        integers / 2,
                                        integers - 0.5L,
                                        integers,
                                        2 * integers,
                                        0x1p31L,
                                        0x1p32L,
                                        0x1p63L,
                                        std::numbers::pi_v<long double>,
                                        std::numbers::pi_v<long double> / 2,
                                        static_cast<long double>(format.min_normal),
                                        static_cast<long double>(format.top_binade),
                                        static_cast<long double>(format.max())}) {
      add_neighbours(values, type, magnitude, 1);
      add_neighbours(values, type, -magnitude, 1);
    }
    const std::uint64_t signalling = bits_of(type, infinity<long double>) + 1;
    values.insert(values.end(), {signalling, signalling | top_bit(type)});
  } else {
    for (int exponent = 0; exponent < bits_in(type); ++exponent) {
      const std::uint64_t bit = std::uint64_t{1} << exponent;
      values.insert(values.end(), {bit, bit - 1, -bit & all_ones(type)});
    }
  }
  if (!is_float(target)) {
    add_integer_limits(values, type, target);
  } else if (!is_float(type) || size_of(target) < size_of(type)) {
    add_ties(values, type, format_of(target));
  }
  return values;
}

void add_neighbours(Values& values, Scalar type, long double value, int reach) {
  const bool in_range = is_float(type) ? std::fabs(value) <= format_of(type).max()
                                       : value >= lowest(type) && value < power_of_two(bits_in(type));
  if (!in_range) return;
  const std::uint64_t key =
      order_key(type, is_float(type) ? nearest_bits(type, value) : bits_of(type, value));
  values.push_back(bits_at(type, key));
  for (std::uint64_t step = 1; step <= static_cast<std::uint64_t>(reach); ++step) {
    values.push_back(bits_at(type, (key - step) & all_ones(type)));
    values.push_back(bits_at(type, (key + step) & all_ones(type)));
  }
}

void drop_repeats(Values& values) {
  std::unordered_set<std::uint64_t> seen;
  std::erase_if(values, [&](std::uint64_t value) { return !seen.insert(value).second; });
}

std::uint64_t random_value(Scalar type, Random& random) {
  return is_float(type) ? random_float(type, random) : random_integer(type, random);
}

std::uint64_t random_near(Scalar type, std::uint64_t bits, Random& random) {
  const int reach = is_float(type) ? format_of(type).fraction_bits : bits_in(type) / 2;
  const std::uint64_t span = std::uint64_t{2} << random.below(static_cast<std::uint64_t>(reach));
  return bits_at(type, (order_key(type, bits) + random.below(2 * span + 1) - span) & all_ones(type));
}

}  // namespace cruller
