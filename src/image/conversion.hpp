// What the specification accepts when a kernel reads or writes one channel.
// Every value travels as a double, which holds any int, uint, half or float exactly.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "image/format.hpp"
#include "numeric/accepted.hpp"

namespace cruller::image {

/// The values from `low` to `high`, where -0 comes just before +0. With NaN ends, any NaN.
struct Interval {
  double low = 0;
  double high = 0;
  bool or_zero = false;  ///< A denormal that may be flushed, to a zero of either sign.

  /// The numbers between two, with both zeros if one is among them.
  static Interval between(double low, double high);
  bool contains(double value) const;
  /// Adds those of its values that `accepted.type` has.
  void add_to(Accepted& accepted) const;
};

using Color = std::array<double, 4>;
using AcceptedColor = std::array<Interval, 4>;

/// What the accuracy of a read depends on, besides the format.
struct Precision {
  bool embedded = false;
  bool half = false;          ///< The read is `read_imageh`.
  bool flushes_half = false;  ///< That, on a device without half denormals.
};

/// What a read may give for a field that holds `stored`.
Interval accepted_read(const Format& format, const Field& field, double stored, const Precision& precision);
/// What a field may hold after a write of `value`.
Interval accepted_write(const Format& format, const Field& field, double value);
/// What a field may hold after `clEnqueueFillImage`, of which the specification says only that it converts
/// the colour: either neighbour of the value, and anything for a value out of range.
Interval permitted_fill(const Format& format, const Field& field, double value);
/// Whether a value lies beyond those that a field can hold.
bool is_out_of_range(const Format& format, const Field& field, double value);
/// The value whose write stores `stored`, which may lie between two codes or past the last.
double value_for(const Format& format, const Field& field, double stored);

/// Between values and bits, for the types of at most 32 bits. A float is rounded to nearest.
double from_bits(Scalar type, std::uint64_t bits);
std::uint64_t to_bits(Scalar type, double value);

/// Such as "3", "0.25 to 0.2500001" or "1e-40 or 0".
std::string describe(const Interval& interval);
std::string describe_value(double value);

}  // namespace cruller::image
