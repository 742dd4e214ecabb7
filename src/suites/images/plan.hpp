// What one image case does, in the eight bytes of a `Case::key`.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "image/sampling.hpp"
#include "model/suite.hpp"

namespace cruller::image {

enum class Call : std::uint8_t {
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

struct Plan {
  Call call = Call::read;
  Variant variant = Variant::plain;
  bool half = false;  ///< `read_imageh` or `write_imageh`.
  std::uint8_t shape_index = 0;
  std::uint8_t target_index = 0;  ///< The shape that a copy goes to.
  std::uint8_t sampling_index = 0;
  std::uint16_t format_index = 0;  ///< A query's says only whether it is on depth images.

  static Plan of(const Case& listed) { return std::bit_cast<Plan>(listed.key); }

  const Shape& shape() const { return all_shapes[shape_index]; }
  const Shape& target() const { return all_shapes[target_index]; }
  const Format& format() const { return all_formats()[format_index]; }
  Sampling sampling() const;

  bool has_kernel() const { return call < Call::supported_formats; }
  bool on_every_format() const { return call >= Call::width && call <= Call::image_info; }
  bool is_read_write() const { return variant == Variant::read_write || call == Call::fence; }
  bool is_write_only() const {
    return variant == Variant::write_only || (call == Call::write && !is_read_write());
  }

  bool names_language() const { return variant == Variant::cl1_2 || variant == Variant::cl3_0; }
  bool takes_sampler() const {
    return call == Call::sample && variant != Variant::constant && variant != Variant::constant_in_kernel;
  }

  /// The element type of the colours in the kernel.
  Scalar color_type() const { return half ? Scalar::f16 : format().color_type(); }
  /// What ends the name of `read_image` and `write_image`: "f", "ui".
  std::string_view suffix() const;
  /// The built-in or the host call, without that suffix.
  std::string_view function() const;
};

/// The addressing modes run from `CL_ADDRESS_NONE` to this: the repeating ones need normalised coordinates.
constexpr cl_addressing_mode last_addressing(bool normalized) {
  return normalized ? CL_ADDRESS_MIRRORED_REPEAT : CL_ADDRESS_CLAMP;
}

/// As in `CLK_ADDRESS_...`, in lower case.
std::string_view name_of_addressing(cl_addressing_mode mode);

/// Appends every image case, with those that share a kernel side by side.
void list_plans(std::vector<Case>& cases);

}  // namespace cruller::image
