// Addressing and filtering.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "image/host_image.hpp"

namespace cruller::image {

/// A sampler's state. The default is also how a read without a sampler behaves.
struct Sampling {
  bool normalized = false;
  cl_addressing_mode addressing = CL_ADDRESS_NONE;
  cl_filter_mode filter = CL_FILTER_NEAREST;

  bool is_linear() const { return filter == CL_FILTER_LINEAR; }
  bool operator==(const Sampling&) const = default;
};

/// Coordinates as a kernel passes them, in the order of `Extent`.
using Point = std::array<double, 3>;

/// The specification bounds only unnormalised nearest sampling. Elsewhere we let the position be off by
/// this many texels on each axis, which is twice the step of the usual 8-bit filter weights.
constexpr double position_slack = 1.0 / 128;

/// Our own bound in words; empty where the specification decides.
std::string_view own_bound(const Format& format, const Sampling& sampling);

/// The colours that a read may give: several where the position is within the slack of a texel's edge.
/// The read must be a defined one, so no NaN or infinity under a linear filter.
std::vector<AcceptedColor> sample(const HostImage& image, const Sampling& sampling, const Point& point,
                                  const Precision& precision = {});

/// Whether the first `components` of a colour match one of the accepted ones.
bool accepts(const std::vector<AcceptedColor>& accepted, const Color& got, std::size_t components = 4);

}  // namespace cruller::image
