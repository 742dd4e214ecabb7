#include "suites/images/inputs.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <limits>
#include <numeric>

namespace cruller::images {
namespace {

constexpr double infinite = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr std::size_t longest_axis = 1 << 18;  // Buffer images may be gigabytes long.

double one_of(Random& random, std::initializer_list<double> values) {
  return values.begin()[random.below(values.size())];
}

double either_sign(Random& random, double value) { return random.below(2) == 0 ? value : -value; }

double whole_between(Random& random, double low, double high) {
  return low + static_cast<double>(random.below(static_cast<std::uint64_t>(high - low) + 1));
}

double rounded_to(Scalar type, double value) { return image::from_bits(type, image::to_bits(type, value)); }

/// The float just below a whole number, or a small normal one below zero.
double just_below(double whole) {
  return whole == 0 ? -0x1p-24 : std::nextafter(static_cast<float>(whole), -FLT_MAX);
}

/// The edges of float and half, with ties and overflows of the conversion between them.
constexpr auto special_floats = std::to_array<double>(
    {0,       1,         infinite,  not_a_number, FLT_MAX,      FLT_MIN,     0x1p-149,    0x1.fffffcp-127,
     65504,   65519,     65520,     65536,        0x1p-14,      0x1.ff8p-15, 0x1.ffep-15, 0x1p-24,
     0x1p-25, 0x1.8p-24, 0x1.002p0, 0x1.006p0,    0x1.002002p0, 0x1.fffffep0});

/// Those with both signs, then any bits.
double any_float(CaseRun& run, Scalar type, std::size_t index) {
  if (index >= 2 * special_floats.size())
    return image::from_bits(type, run.random.bits() >> (64 - 8 * size_of(type)));
  return rounded_to(type, index % 2 == 0 ? special_floats[index / 2] : -special_floats[index / 2]);
}

/// Each field meets the special values at other items, so that a pixel's channels differ.
std::size_t staggered(const Field& field, std::size_t item) {
  return (item + 77 * field.component) % launch_items;
}

/// The value with these low bits, for the exhaustive rounds.
double nth_code(const Format& format, const Field& field, std::size_t n) {
  return image::from_bits(format.storage, n & ((std::size_t{1} << field.bits) - 1));
}

double integer_to_write(CaseRun& run, const Field& field, std::size_t index) {
  const Format& format = run.test.format();
  const double low = format.lowest(field);
  const double high = format.highest(field);
  const std::array edges{low - 1, low,      low + 1,      -1.0,         0.0,     1.0,        high - 1,
                         high,    high + 1, 2 * high + 1, 2 * high + 2, 65536.0, 0x1p31 - 1, 0x1p31};
  if (index < edges.size()) return rounded_to(format.color_type(), edges[index]);
  if (index % 4 != 0) return whole_between(run.random, low, high);
  return image::from_bits(format.color_type(), run.random.bits() >> (32 + run.random.below(24)));
}

double normalized_to_write(CaseRun& run, const Field& field, std::size_t index) {
  const Format& format = run.test.format();
  Random& random = run.random;
  if (run.test.variant == Variant::nan) return either_sign(random, not_a_number);
  if (run.test.variant == Variant::infinity) return either_sign(random, infinite);
  constexpr std::array edges{0.0, 0x1p-24, 0.5, 0x1.fffffep-1, 1.0, 1.001, 1.01, 2.0, 256.5, 65504.0, 1e10};
  if (index < 2 * edges.size()) {
    const double edge = std::min(edges[index / 2], run.test.half ? 65504 : infinite);
    return index % 2 == 0 ? edge : -edge;
  }
  // At 0.39 and 0.61 the tolerance of 0.6 leaves one code.
  const double fraction = one_of(random, {0, 0.39, 0.5, 0.61, 0.99, random.uniform(0, 1)});
  return value_for(format, field,
                   whole_between(random, format.lowest(field), format.highest(field)) + fraction);
}

/// In texels: mostly inside, on the edges and centres of texels, near the image's ends, or some images away.
double near_position(Random& random, double size) {
  const double edge = whole_between(random, 0, size);
  switch (random.below(10)) {
    case 0: return edge;
    case 1: return edge + 0.5;
    case 2: return just_below(edge);
    case 3:
    case 4: return one_of(random, {0, size}) + whole_between(random, -6, 6) / 4;
    case 5: return size * whole_between(random, -3, 4) + whole_between(random, -3, 3) / 4;
    case 6: return random.uniform(-2.5 * size, 3.5 * size);
    default: return random.uniform(0, size);
  }
}

/// Where a 16-bit or fixed-point coordinate would wrap back into the image.
double far_position(Random& random, double size, bool normalized, Scalar coordinate) {
  const double inside = random.uniform(0, size);
  if (random.below(2) == 0) return inside;
  if (normalized) return either_sign(random, size * whole_between(random, 4, 32)) + inside;
  if (coordinate == Scalar::i32 && random.below(2) == 0) return one_of(random, {-0x1p31, 0x1p31 - 1});
  return either_sign(random, std::exp2(whole_between(random, 10, 30))) + inside;
}

double spatial_coordinate(CaseRun& run, double size, Scalar coordinate) {
  const Sampling sampling = run.test.sampling();
  Random& random = run.random;
  double u = run.test.variant == Variant::far ? far_position(random, size, sampling.normalized, coordinate)
                                              : near_position(random, size);
  if (sampling.addressing == CL_ADDRESS_NONE) {
    // Every texel that may count must be inside.
    const double margin = (sampling.is_linear() ? 0.5 : 0) + 2 * image::position_slack;
    if (u < margin || u > size - margin)
      u = one_of(random, {margin, size - margin, random.uniform(margin, size - margin)});
  }
  return sampling.normalized ? u / size : u;
}

double layer_coordinate(CaseRun& run, double layers, Scalar coordinate) {
  Random& random = run.random;
  if (run.test.variant == Variant::far) return far_position(random, layers, false, coordinate);
  const double layer =
      random.below(4) == 0 ? whole_between(random, -2, layers + 1) : whole_between(random, 0, layers - 1);
  if (coordinate == Scalar::i32) return layer;
  if (run.test.variant == Variant::layer_ties) return layer + 0.5;
  return layer + one_of(random, {0, -0.49, 0.49, random.uniform(-0.49, 0.49)});
}

}  // namespace

Extent odd_extent(const Shape& shape, Random& random) {
  const auto odd = [&](std::size_t least, std::size_t choices) { return least + 2 * random.below(choices); };
  if (shape.axes() == 1) return {odd(289, 40), 1, 1};
  if (shape.axes() == 2) return {odd(23, 8), odd(13, 4), 1};
  return {odd(11, 3), odd(7, 2), 5};
}

Extent cube_extent(const Shape& shape, std::size_t side) {
  Extent extent{1, 1, 1};
  std::fill_n(extent.begin(), shape.axes(), side);
  return extent;
}

std::vector<Extent> extents_for(CaseRun& run) {
  const ImageCase& test = run.test;
  const Shape& shape = test.shape();
  std::vector<Extent> extents;
  if (test.variant == Variant::largest) {
    for (std::size_t axis = 0; axis < shape.axes(); ++axis) {
      extents.emplace_back(cube_extent(shape, 3))[axis] =
          std::min(run.formats.limit(shape, axis), longest_axis);
    }
    return extents;
  }
  // A conversion has up to 65536 inputs; a sampler gets more of the same.
  const std::size_t rounds = !run.settings.exhaustive ? 1 : test.sampling() == Sampling{} ? 257 : 32;
  for (std::size_t round = 0; round < rounds; ++round) extents.push_back(odd_extent(shape, run.random));
  // Drivers have paths of their own for powers of two.
  if (run.settings.exhaustive || (test.variant == Variant::plain && is_always_required(test.format()))) {
    constexpr std::array<Extent, 3> powers{{{512, 1, 1}, {32, 16, 1}, {16, 8, 4}}};
    extents.push_back(powers[shape.axes() - 1]);
  }
  return extents;
}

std::vector<std::size_t> pick_pixels(const HostImage& image, Random& random) {
  const std::size_t last = image.pixels() - 1;
  const std::size_t between = std::max<std::size_t>(last, 2) - 1;
  std::size_t step = 1 + random.below(between);
  while (std::gcd(step, between) != 1) ++step;
  std::vector<std::size_t> pixels{0, last};
  while (pixels.size() < launch_items) pixels.push_back(std::min(last, 1 + pixels.size() * step % between));
  return pixels;
}

double stored_to_read(CaseRun& run, const Field& field, std::size_t round, std::size_t item) {
  const Format& format = run.test.format();
  const bool is_floating = format.encoding == Encoding::floating;
  if (is_floating && !run.keeps_special_floats()) return tame_value(format, field, run.random);
  const std::size_t index = staggered(field, item);
  if (field.bits <= 8) return nth_code(format, field, index);
  if (run.settings.exhaustive && round > 0 && field.bits <= 16)
    return nth_code(format, field, round * launch_items + index);
  if (is_floating) return any_float(run, format.storage, index);
  const double low = format.lowest(field);
  const double high = format.highest(field);
  const double middle = (high + 1) / 2;
  const std::array edges{low,        low + 1, low + 2,  0.0,  1.0,
                         middle - 1, middle,  high - 1, high, std::max(low, -1.0)};
  return index < edges.size() ? edges[index] : whole_between(run.random, low, high);
}

double value_to_write(CaseRun& run, const Field& field, std::size_t round, std::size_t item) {
  const Format& format = run.test.format();
  const Scalar color = run.test.color_type();
  const std::size_t index = staggered(field, item);
  if (format.is_integer()) return integer_to_write(run, field, index);
  if (run.test.half && run.settings.exhaustive && round > 0 && run.keeps_special_floats() &&
      run.test.variant == Variant::plain) {
    const double value = image::from_bits(color, (round * launch_items + index) & 0xffff);
    if (std::isfinite(value) || !format.is_normalized()) return value;
  }
  if (format.is_normalized()) return rounded_to(color, normalized_to_write(run, field, index));
  if (!run.keeps_special_floats()) return tame_value(format, field, run.random);
  if (index < launch_items / 2) return any_float(run, color, index);
  return rounded_to(color, either_sign(run.random, std::exp2(run.random.uniform(-26, 17))));
}

void share_channels(const Format& format, Color& color) {
  for (std::size_t c = 1; c < color.size(); ++c) {
    if (format.sources[c] == 0 && format.sources[0] == 0) color[c] = color[0];
  }
}

Point point_to_sample(CaseRun& run, const HostImage& image, Scalar coordinate) {
  Point point{};
  for (std::size_t axis = 0; axis < image.shape.axes(); ++axis) {
    const auto size = static_cast<double>(image.extent[axis]);
    const double value = axis < image.shape.dimensions ? spatial_coordinate(run, size, coordinate)
                                                       : layer_coordinate(run, size, coordinate);
    point[axis] = coordinate == Scalar::i32 ? std::floor(value) : rounded_to(coordinate, value);
  }
  return point;
}

Point point_within(CaseRun& run, const HostImage& image, std::size_t pixel, Scalar coordinate) {
  const Extent position = image.position_of(pixel);
  Point point{};
  for (std::size_t axis = 0; axis < image.shape.axes(); ++axis) {
    const auto edge = static_cast<double>(position[axis]);
    const bool is_whole = coordinate == Scalar::i32 || axis == image.shape.dimensions;
    point[axis] = is_whole ? edge : one_of(run.random, {edge, edge + 0.25, edge + 0.5, just_below(edge + 1)});
  }
  return point;
}

}  // namespace cruller::images
