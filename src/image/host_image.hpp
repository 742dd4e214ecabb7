#pragma once

#include <vector>

#include "cruller/random.hpp"
#include "image/conversion.hpp"
#include "image/format.hpp"
#include "image/shape.hpp"

namespace cruller::image {

/// An image's content on the host, tightly packed. Pixels are numbered in memory order.
struct HostImage {
  /// All zero. The format must outlive the image.
  HostImage(const Format& format, const Shape& shape, const Extent& extent);

  std::size_t pixels() const { return volume(extent); }
  std::size_t index_of(const Extent& at) const { return at[0] + extent[0] * (at[1] + extent[1] * at[2]); }
  Extent position_of(std::size_t pixel) const;

  /// What a field holds: a half's or float's value, else the integer code.
  double stored(std::size_t pixel, const Field& field) const;
  void store(std::size_t pixel, const Field& field, double stored);
  /// Gives each field a `tame_value`.
  void randomize(Random& random);

  /// What a read of one pixel may give, in all four components.
  AcceptedColor read(std::size_t pixel, const Precision& precision) const;

  const Format* format;
  Shape shape;
  Extent extent;
  std::vector<unsigned char> bytes;
};

/// A random content for a field that any driver must keep and can filter: no NaN, infinity, denormal or
/// lowest SNORM code, and floats of like magnitude.
double tame_value(const Format& format, const Field& field, Random& random);

}  // namespace cruller::image
