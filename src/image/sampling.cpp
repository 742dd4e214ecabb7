#include "image/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace cruller::image {
namespace {

constexpr std::int64_t border_index = -1;

/// The texels that count along one axis. One with no weight is merely within the slack.
struct Taps {
  struct Tap {
    std::int64_t index = 0;
    double weight = 1;
  };
  std::array<Tap, 3> taps;
  std::size_t count = 1;
};

std::int64_t floor_of(double value) { return static_cast<std::int64_t>(std::floor(value)); }

std::int64_t address(std::int64_t index, std::int64_t size, cl_addressing_mode mode) {
  const auto wrap = [&](std::int64_t period) { return (index % period + period) % period; };
  switch (mode) {
    case CL_ADDRESS_CLAMP: return index < 0 || index >= size ? border_index : index;
    case CL_ADDRESS_REPEAT: return wrap(size);
    case CL_ADDRESS_MIRRORED_REPEAT: return std::min(wrap(2 * size), 2 * size - 1 - wrap(2 * size));
    default: return std::clamp<std::int64_t>(index, 0, size - 1);
  }
}

Taps spatial_taps(double coordinate, std::size_t size, const Sampling& sampling) {
  const bool linear = sampling.is_linear();
  const double u = coordinate * (sampling.normalized ? static_cast<double>(size) : 1) - (linear ? 0.5 : 0);
  const double slack = linear || sampling.normalized ? position_slack : 0;
  Taps found{.count = 0};
  for (std::int64_t i = floor_of(u - slack); i <= floor_of(u + slack) + (linear ? 1 : 0); ++i) {
    found.taps[found.count++] = {address(i, static_cast<std::int64_t>(size), sampling.addressing),
                                 std::max(0.0, 1 - std::fabs(u - static_cast<double>(i)))};
  }
  return found;
}

/// Calls `visit(colour, weight)` for each texel that counts.
void visit_texels(const HostImage& image, const Sampling& sampling, const Point& point,
                  const Precision& precision, const auto& visit) {
  std::array<Taps, 3> axes;
  const std::size_t dimensions = image.shape.dimensions;
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    axes[axis] = spatial_taps(point[axis], image.extent[axis], sampling);
  }
  if (image.shape.layered) {
    const auto last = static_cast<double>(image.extent[dimensions] - 1);
    axes[dimensions].taps[0].index = floor_of(std::clamp(std::rint(point[dimensions]), 0.0, last));
  }
  const Interval zero = Interval::between(0, 0);
  const double alpha = image.format->border_alpha;
  const AcceptedColor border{zero, zero, zero, Interval::between(alpha, alpha)};
  for (std::size_t n = 0; n < axes[0].count * axes[1].count * axes[2].count; ++n) {
    Extent at{};
    double weight = 1;
    bool outside = false;
    for (std::size_t axis = 0, rest = n; axis < axes.size(); rest /= axes[axis++].count) {
      const Taps::Tap& tap = axes[axis].taps[rest % axes[axis].count];
      at[axis] = static_cast<std::size_t>(tap.index);
      weight *= tap.weight;
      outside |= tap.index == border_index;
    }
    visit(outside ? border : image.read(image.index_of(at), precision), weight);
  }
}

/// One component under a linear filter.
struct Blend {
  double low = 0;
  double high = 0;
  double least = std::numeric_limits<double>::infinity();
  double greatest = -std::numeric_limits<double>::infinity();

  void add(const Interval& texel, double weight) {
    low += weight * texel.low;
    high += weight * texel.high;
    least = std::min(least, texel.low);
    greatest = std::max(greatest, texel.high);
  }
};

/// What a filter may lose along one axis by computing no more finely than the channel or the result.
double filter_step(const Format& format, std::size_t component, const Blend& blend, bool half) {
  const double relative = half || format.storage == Scalar::f16 ? 0x1p-10 : 0x1p-20;
  const double step = relative * std::max(-blend.least, blend.greatest);
  const int source = format.sources[component];
  if (source < 0 || !format.is_normalized()) return step;
  return step + 1 / format.highest(format.fields[static_cast<std::size_t>(source)]);
}

}  // namespace

std::string_view own_bound(const Format& format, const Sampling& sampling) {
  if (sampling.is_linear()) return "our own bound: 1/128 of a texel and one step of the channel on each axis";
  if (sampling.normalized) return "our own bound: 1/128 of a texel on each axis";
  return format.fields.back().bits < 8 ? "our own bound: half a code in channels of under 8 bits" : "";
}

std::vector<AcceptedColor> sample(const HostImage& image, const Sampling& sampling, const Point& point,
                                  const Precision& precision) {
  std::vector<AcceptedColor> accepted;
  if (!sampling.is_linear()) {
    visit_texels(image, sampling, point, precision,
                 [&](const AcceptedColor& texel, double) { accepted.push_back(texel); });
    return accepted;
  }
  std::array<Blend, 4> blends;
  visit_texels(image, sampling, point, precision, [&](const AcceptedColor& texel, double weight) {
    for (std::size_t c = 0; c < blends.size(); ++c) blends[c].add(texel[c], weight);
  });
  AcceptedColor& color = accepted.emplace_back();
  for (std::size_t c = 0; c < blends.size(); ++c) {
    const Blend& blend = blends[c];
    const double per_axis = position_slack * (blend.greatest - blend.least) +
                            filter_step(*image.format, c, blend, precision.half);
    const double error = per_axis * static_cast<double>(image.shape.dimensions);
    color[c] = Interval::between(blend.low - error, blend.high + error);
  }
  return accepted;
}

bool accepts(const std::vector<AcceptedColor>& accepted, const Color& got, std::size_t components) {
  return std::any_of(accepted.begin(), accepted.end(), [&](const AcceptedColor& color) {
    return std::equal(color.begin(), color.begin() + components, got.begin(),
                      [](const Interval& interval, double value) { return interval.contains(value); });
  });
}

}  // namespace cruller::image
