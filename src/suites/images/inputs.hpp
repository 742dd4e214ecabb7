// The sizes, coordinates and values that the image cases try.
#pragma once

#include <vector>

#include "image/sampling.hpp"
#include "suites/images/case_run.hpp"

namespace cruller::images {

/// The work-items of one launch: enough for every code of an 8-bit channel.
constexpr std::size_t launch_items = 256;

/// Odd sizes that differ between the axes, with more pixels than `launch_items`.
Extent odd_extent(const Shape& shape, Random& random);
/// `side` on every axis that the shape has.
Extent cube_extent(const Shape& shape, std::size_t side);
/// The images on which a case launches its kernel, each with more pixels than `launch_items`.
std::vector<Extent> extents_for(CaseRun& run);

/// `launch_items` pixels, with the first and the last among them; all different if there are enough.
std::vector<std::size_t> pick_pixels(const HostImage& image, Random& random);

/// What a field holds for one item of a launch that tests the conversion. The rounds of an exhaustive run
/// go through every code of up to 16 bits.
double stored_to_read(CaseRun& run, const Field& field, std::size_t round, std::size_t item);
/// What one item of a launch writes to a field.
double value_to_write(CaseRun& run, const Field& field, std::size_t round, std::size_t item);

/// Makes the components that share a channel equal, since the specification does not say which is stored.
void share_channels(const Format& format, Color& color);

/// A coordinate for which the case's sampler is defined, as a value of type `coordinate`.
Point point_to_sample(CaseRun& run, const HostImage& image, Scalar coordinate);
/// An unnormalised coordinate in one pixel.
Point point_within(CaseRun& run, const HostImage& image, std::size_t pixel, Scalar coordinate);

}  // namespace cruller::images
