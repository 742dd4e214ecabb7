// What one image case does, in the eight bytes of a `Case::key`.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "image/sampling.hpp"
#include "model/suite.hpp"

namespace cruller::images {

using image::AcceptedColor;
using image::Color;
using image::Encoding;
using image::Extent;
using image::Field;
using image::Format;
using image::HostImage;
using image::Interval;
using image::is_always_required;
using image::Point;
using image::Sampling;
using image::Shape;

enum class Function : std::uint8_t {
  // In a kernel, on one format.
  read,
  sample,
  write,
  fence,
  // In a kernel, on every format that the device lists.
  width,
  height,
  depth,
  dim,
  array_size,
  channel_order,
  channel_data_type,
  // On the host, on every format.
  supported_formats,
  image_info,
  // On the host, on one format.
  create,
  read_region,
  write_region,
  map,
  fill,
  copy,
  copy_to_buffer,
  copy_from_buffer,
};

/// What sets a case apart from the plain one. Whatever a driver may get wrong regardless of the format, or
/// the specification leaves arguable, is a variant, so that it cannot hide another fault.
enum class Variant : std::uint8_t {
  plain,
  constant,
  constant_in_kernel,
  both_samplers,
  cl1_2,
  cl3_0,
  write_only,
  read_write,
  far,
  layer_ties,
  largest,
  nan,
  infinity,
  rounding,
  saturation,
  slice_pitch,
  host_ptr,
  within,
};

/// How a variant ends the name of a case.
std::string_view suffix_of(Variant variant);

struct ImageCase {
  Function function = Function::read;
  Variant variant = Variant::plain;
  bool half = false;  ///< `read_imageh` or `write_imageh`.
  std::uint8_t shape_index = 0;
  std::uint8_t target_index = 0;  ///< The shape that a copy goes to.
  std::uint8_t sampling_index = 0;
  std::uint16_t format_index = 0;  ///< A query's says only whether it is on depth images.

  static ImageCase of(const Case& listed) { return std::bit_cast<ImageCase>(listed.key); }

  const Shape& shape() const { return image::all_shapes[shape_index]; }
  const Shape& target() const { return image::all_shapes[target_index]; }
  const Format& format() const { return image::all_formats()[format_index]; }
  Sampling sampling() const;

  bool has_kernel() const { return function < Function::supported_formats; }
  bool on_every_format() const { return function >= Function::width && function <= Function::image_info; }
  bool is_read_write() const { return variant == Variant::read_write || function == Function::fence; }
  bool is_write_only() const {
    return variant == Variant::write_only || (function == Function::write && !is_read_write());
  }

  bool names_language() const { return variant == Variant::cl1_2 || variant == Variant::cl3_0; }
  bool asks_for_channels() const {
    return function == Function::channel_order || function == Function::channel_data_type;
  }
  /// The first and last answer of such a query that OpenCL C 1.2 has a `CLK_` name for, as the host numbers
  /// them.
  std::pair<cl_uint, cl_uint> named_channel_constants() const {
    return function == Function::channel_order ? std::pair(CL_R, CL_RGBx)
                                               : std::pair(CL_SNORM_INT8, CL_FLOAT);
  }
  bool takes_sampler() const {
    return function == Function::sample && variant != Variant::constant &&
           variant != Variant::constant_in_kernel;
  }

  /// The element type of the colours in the kernel.
  Scalar color_type() const { return half ? Scalar::f16 : format().color_type(); }
  /// What ends the name of `read_image` and `write_image`: "f", "ui".
  std::string_view suffix() const;
  /// The built-in or the host call, without that suffix.
  std::string_view function_name() const;
};

/// The addressing modes run from `CL_ADDRESS_NONE` to this: the repeating ones need normalised coordinates.
constexpr cl_addressing_mode last_addressing(bool normalized) {
  return normalized ? CL_ADDRESS_MIRRORED_REPEAT : CL_ADDRESS_CLAMP;
}

/// As in `CLK_ADDRESS_...`, in lower case.
std::string_view name_of_addressing(cl_addressing_mode mode);

/// Appends every image case, with those that share a kernel side by side.
void list_image_cases(std::vector<Case>& cases);

}  // namespace cruller::images
