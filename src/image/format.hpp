// Image formats as data: where each channel lies in a pixel, and what its bits stand for.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "cruller/opencl.hpp"
#include "cruller/scalar.hpp"

namespace cruller::image {

enum class Encoding { unorm, snorm, sint, uint, floating };

/// One stored channel.
struct Field {
  std::size_t element = 0;  ///< Counts `Format::storage` values from the start of the pixel.
  unsigned shift = 0;
  unsigned bits = 0;
  std::size_t component = 0;  ///< Which of x, y, z and w a write stores here.
  bool srgb = false;
};

struct Format {
  std::string name;  ///< Such as "RGBA_UNORM_INT8".
  cl_image_format id{};
  Encoding encoding = Encoding::unorm;
  Scalar storage = Scalar::u8;
  bool packed = false;  ///< All the fields share one element.
  std::size_t pixel_size = 0;
  std::vector<Field> fields;
  std::array<int, 4> sources{-1, -1, -1, -1};  ///< The field that each component reads, if any.
  double border_alpha = 0;

  bool is(cl_channel_order order, cl_channel_type type) const {
    return id.image_channel_order == order && id.image_channel_data_type == type;
  }
  bool is_integer() const { return encoding == Encoding::sint || encoding == Encoding::uint; }
  bool is_normalized() const { return encoding == Encoding::unorm || encoding == Encoding::snorm; }
  bool is_depth() const { return id.image_channel_order == CL_DEPTH; }
  bool is_srgb() const { return fields.front().srgb; }
  /// The size of a pixel if the x of `CL_Rx` and `CL_RGx` takes the room of a channel. The specification
  /// counts it and the conformance suite does not, so drivers differ.
  std::size_t padded_pixel_size() const {
    const bool has_x = id.image_channel_order == CL_Rx || id.image_channel_order == CL_RGx;
    return has_x ? (fields.size() + 1) * size_of(storage) : pixel_size;
  }
  /// How many components a colour has in a kernel.
  std::size_t components() const { return is_depth() ? 1 : 4; }
  /// The element type of the colours that go with it: float, int or uint.
  Scalar color_type() const;
  /// The range of a field that holds an integer, normalised or not.
  double lowest(const Field& field) const;
  double highest(const Field& field) const;
};

/// Whether every full-profile device with images must offer a format.
bool is_always_required(const Format& format);

/// Every format of the core specification.
const std::vector<Format>& all_formats();
/// One of those, or null.
const Format* find_format(cl_channel_order order, cl_channel_type type);

}  // namespace cruller::image
