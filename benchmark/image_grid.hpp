// The formats and sizes that every image benchmark runs over.
#pragma once

#include <array>

#include "support.hpp"

namespace support {

enum class ImageScale { full_hd, uhd, large };

/// A format with four unsigned or floating-point channels of one type.
struct RgbaFormat {
  explicit RgbaFormat(cl_channel_type channel_type);

  std::size_t pixel_size() const { return 4 * cruller::size_of(storage); }
  std::size_t channel_bits() const { return 8 * cruller::size_of(storage); }
  bool is_normalized() const {
    return id.image_channel_data_type == CL_UNORM_INT8 || id.image_channel_data_type == CL_UNORM_INT16;
  }
  bool is_integer() const { return !is_normalized() && !cruller::is_float(storage); }
  /// The bits of the `uint` or `float` that a kernel has for a channel's stored bits.
  std::uint32_t color_of(std::uint64_t stored) const;

  cl_image_format id;
  cruller::Scalar storage;
};

/// An RGBA image to be measured, at the size that suits the device.
struct ImageCase {
  ImageCase(cl_channel_type channel_type, ImageScale scale);

  std::size_t bytes() const { return width * height * format.pixel_size(); }
  /// Such as "1920x1080".
  std::string size() const;
  cl_int2 size_argument() const { return {{static_cast<cl_int>(width), static_cast<cl_int>(height)}}; }
  std::array<std::size_t, 3> region() const { return {width, height, 1}; }
  /// Defines `COLOR`, `READ` and `WRITE` for a kernel.
  std::string options() const;

  /// An image with no content yet. Skips if the device lacks a format that it need not have.
  cl_mem create(cl_mem_flags access) const;
  /// Random pixels. Halves and floats are normal numbers, which no driver may change.
  cruller::Content random_pixels() const;

  RgbaFormat format;
  std::size_t width;
  std::size_t height;
};

constexpr std::array<std::size_t, 3> origin{};

/// The random bits that a float keeps and those that it is given, for a magnitude from 2^-7 up to 2.
constexpr std::uint32_t float_bits_kept = 0x83ffffff;
constexpr std::uint32_t float_bits_set = 0x3c000000;

/// The launch shapes to search for kernels that write each pixel.
std::vector<cruller::Tiling> image_tilings();

struct ImageGrid {
  bool filtered = false;    ///< Normalised formats in place of the integer ones, which cannot be filtered.
  bool more_usual = false;  ///< The 16- and 32-bit integers run by default too, the latter also as `_large`.
};

/// Registers `prefix_FORMAT`, `prefix_FORMAT_4k` and `prefix_FORMAT_large` for five formats. By default only
/// the first runs, in the 8-bit format.
bool add_image_benchmarks(const std::string& prefix, double (*body)(const ImageCase&), ImageGrid grid = {});

}  // namespace support
