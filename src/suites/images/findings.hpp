// What the checks of one image case have found. A kernel's case goes on after a wrong value, so that its
// cause also shows a second bug that only a later launch meets.
#pragma once

#include <bitset>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "image/picture.hpp"
#include "numeric/mismatch.hpp"
#include "suites/images/image_case.hpp"

namespace cruller::images {

/// The kind of input that stands for all: a bug that hits ordinary inputs leaves the others to chance.
constexpr std::string_view ordinary_inputs = Cause::every_value;

struct Findings {
  /// Counts a failed check. The first one's message and picture are kept.
  void fail(std::string why, std::optional<image::Picture> shown = {});
  /// Adds a wrong component of a colour or pixel to the cause.
  void add_wrong(std::size_t component, std::string_view inputs, const Cause& results);
  /// With the wrong channels by letter, or as "stored" if they take in all that the image has.
  Cause cause() const;

  std::size_t failures = 0;
  std::string message;
  std::optional<image::Picture> picture;
  Cause facts{FailureKind::wrong_value};
  std::bitset<4> wrong_channels;
  std::bitset<4> stored_channels;
  Accuracy accuracy;
  std::string remark;
  std::string note;
};

/// A value's kind as an input: "NaN", "infinity", "denormal", "zero", or else `ordinary_inputs`.
std::string_view kind_of_value(Scalar type, double value);

/// "13x7", "(4, 2)" and "(0.5, 1, 0, 1)".
std::string describe_extent(const Shape& shape, const Extent& extent);
std::string describe_position(const Shape& shape, const Extent& position);
std::string describe_values(std::span<const double> values);
std::string describe_values(std::span<const Interval> values);

}  // namespace cruller::images
