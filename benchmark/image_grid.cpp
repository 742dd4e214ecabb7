#include "image_grid.hpp"

#include <bit>

namespace support {
namespace {

cruller::ImageSize preferred_size(ImageScale scale, std::size_t pixel_bytes) {
  if (scale == ImageScale::full_hd) return {1920, 1080};
  if (scale == ImageScale::uhd) return {3840, 2160};
  if (cruller::slow_device()) return {4096, 4096};  // Which `image_size` shrinks.
  const std::size_t pixels = cruller::large_bytes() / pixel_bytes;
  const std::size_t width = std::size_t{1} << (std::bit_width(pixels) / 2);
  return {width, pixels / width};
}

cruller::Scalar storage_of(cl_channel_type channel_type) {
  switch (channel_type) {
    case CL_UNSIGNED_INT8:
    case CL_UNORM_INT8: return cruller::Scalar::u8;
    case CL_UNSIGNED_INT16:
    case CL_UNORM_INT16: return cruller::Scalar::u16;
    case CL_HALF_FLOAT: return cruller::Scalar::f16;
    case CL_FLOAT: return cruller::Scalar::f32;
    default: return cruller::Scalar::u32;
  }
}

}  // namespace

RgbaFormat::RgbaFormat(cl_channel_type channel_type)
    : id{CL_RGBA, channel_type}, storage(storage_of(channel_type)) {}

std::uint32_t RgbaFormat::color_of(std::uint64_t stored) const {
  if (is_integer()) return static_cast<std::uint32_t>(stored);
  long double value = cruller::value_of(storage, stored);
  if (is_normalized()) value /= (1 << channel_bits()) - 1;
  return std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

ImageCase::ImageCase(cl_channel_type channel_type, ImageScale scale) : format(channel_type) {
  const auto fitted = cruller::image_size(preferred_size(scale, format.pixel_size()), format.pixel_size());
  width = fitted.width;
  height = fitted.height;
}

std::string ImageCase::size() const { return std::to_string(width) + "x" + std::to_string(height); }

std::string ImageCase::options() const {
  return format.is_integer() ? "-DCOLOR=uint4 -DREAD=read_imageui -DWRITE=write_imageui"
                             : "-DCOLOR=float4 -DREAD=read_imagef -DWRITE=write_imagef";
}

cl_mem ImageCase::create(cl_mem_flags access) const {
  cruller::require_image(access, CL_MEM_OBJECT_IMAGE2D, format.id);
  const cl_image_desc description{
      .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = width, .image_height = height};
  cl_mem image = nullptr;
  OCL_CALL2(clCreateImage, image, ctx, access, &format.id, &description, nullptr);
  return image;
}

cruller::Content ImageCase::random_pixels() const {
  std::uint32_t kept = ~0U;
  std::uint32_t set = 0;
  if (format.storage == cruller::Scalar::f32) {
    kept = float_bits_kept;
    set = float_bits_set;
  } else if (format.storage == cruller::Scalar::f16) {  // Two halves in the same range.
    kept = 0x9fff9fff;
    set = 0x20002000;
  }
  return cruller::content_of(
      [seed = new_seed(), kept, set](std::uint32_t i) { return (cruller::noise(seed + i) & kept) | set; });
}

std::vector<cruller::Tiling> image_tilings() {
  // GPUs store images in tiles, which tall and narrow work-groups often suit best.
  using Shape = std::pair<std::size_t, std::size_t>;
  std::vector<cruller::Tiling> tilings;
  for (const auto& [group_x, group_y] : {Shape{4, 32}, {16, 8}, {4, 64}, {8, 32}, {32, 8}, {64, 4}}) {
    for (const auto& [item_x, item_y] : {Shape{4, 2}, {2, 2}, {1, 2}, {1, 1}}) {
      tilings.push_back({group_x, group_y, item_x, item_y});
    }
  }
  return tilings_for({{128, 2, 1, 1}, {128, 1, 1, 8}}, tilings);
}

bool add_image_benchmarks(const std::string& prefix, double (*body)(const ImageCase&), ImageGrid grid) {
  using Named = std::pair<const char*, cl_channel_type>;
  const std::vector<Named> formats = grid.filtered ? std::vector<Named>{{"_unorm8", CL_UNORM_INT8},
                                                                        {"_unorm16", CL_UNORM_INT16},
                                                                        {"_half", CL_HALF_FLOAT},
                                                                        {"_float", CL_FLOAT}}
                                                   : std::vector<Named>{{"_uchar", CL_UNSIGNED_INT8},
                                                                        {"_ushort", CL_UNSIGNED_INT16},
                                                                        {"_uint", CL_UNSIGNED_INT32},
                                                                        {"_half", CL_HALF_FLOAT},
                                                                        {"_float", CL_FLOAT}};

  using Scale = std::pair<const char*, ImageScale>;
  for (const Scale& scale :
       {Scale{"", ImageScale::full_hd}, {"_4k", ImageScale::uhd}, {"_large", ImageScale::large}}) {
    for (const Named& format : formats) {
      const bool further = scale.second == ImageScale::full_hd
                               ? format.second == CL_UNSIGNED_INT16 || format.second == CL_UNSIGNED_INT32
                               : scale.second == ImageScale::large && format.second == CL_UNSIGNED_INT32;
      const bool usual =
          (scale.second == ImageScale::full_hd && format == formats.front()) || (grid.more_usual && further);
      cruller::add_benchmark(
          prefix + format.first + scale.first, [=] { return body(ImageCase(format.second, scale.second)); },
          "GB/s", usual_if(usual));
    }
  }
  return true;
}

}  // namespace support
