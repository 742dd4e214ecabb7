#include "suites/images/findings.hpp"

#include <cmath>

#include "base/text.hpp"
#include "numeric/format.hpp"

namespace cruller::images {
namespace {

std::string in_parentheses(const std::vector<std::string>& parts) {
  return parts.size() == 1 ? parts.front() : "(" + join(parts, ", ") + ")";
}

std::vector<std::string> numbers_of(const Shape& shape, const Extent& extent) {
  std::vector<std::string> numbers;
  for (std::size_t axis = 0; axis < shape.axes(); ++axis) numbers.push_back(std::to_string(extent[axis]));
  return numbers;
}

}  // namespace

void Findings::fail(std::string why, std::optional<image::Picture> shown) {
  if (failures++ > 0) return;
  message = std::move(why);
  picture = std::move(shown);
}

void Findings::add_wrong(std::size_t component, std::string_view inputs, const Cause& results) {
  wrong_channels.set(component);
  facts.add("inputs", inputs).add(results);
}

Cause Findings::cause() const {
  Cause all = facts;
  std::bitset<4> by_letter = wrong_channels;
  if (stored_channels.any() && (wrong_channels & stored_channels) == stored_channels) {
    all.add("channels", "stored");
    by_letter &= ~stored_channels;
  }
  for (std::size_t component = 0; component < by_letter.size(); ++component) {
    if (by_letter[component]) all.add("channels", std::string(1, "RGBA"[component]));
  }
  return all;
}

std::string_view kind_of_value(Scalar type, double value) {
  if (!std::isfinite(value)) return std::isnan(value) ? "NaN" : "infinity";
  if (value == 0) return "zero";
  return is_float(type) && is_subnormal(format_of(type), value) ? "denormal" : ordinary_inputs;
}

std::string describe_extent(const Shape& shape, const Extent& extent) {
  return join(numbers_of(shape, extent), "x");
}

std::string describe_position(const Shape& shape, const Extent& position) {
  return in_parentheses(numbers_of(shape, position));
}

std::string describe_values(std::span<const double> values) {
  std::vector<std::string> parts;
  for (const double value : values) parts.push_back(image::describe_value(value));
  return in_parentheses(parts);
}

std::string describe_values(std::span<const Interval> values) {
  std::vector<std::string> parts;
  for (const Interval& value : values) parts.push_back(describe(value));
  return in_parentheses(parts);
}

}  // namespace cruller::images
