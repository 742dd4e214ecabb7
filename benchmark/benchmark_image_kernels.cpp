// Kernels that only read an image, or only write one.
#include <bit>
#include <numeric>

#include "image_grid.hpp"

namespace {

using cruller::Scalar;
using support::ImageCase;

cruller::TiledKernel image_kernel(const ImageCase& image, const char* name,
                                  std::function<void()> set_arguments) {
  return {"benchmark/image", name, image.options(), image.width, image.height, std::move(set_arguments)};
}

std::vector<cruller::Tiling> image_read_tilings() {
  return support::tilings_for({{128, 1, 1, 16}, {8, 1, 16, 1}}, {{4, 64, 4, 8},
                                                                 {8, 32, 4, 8},
                                                                 {32, 8, 4, 8},
                                                                 {16, 16, 1, 16},
                                                                 {32, 4, 1, 16},
                                                                 {128, 2, 1, 16},
                                                                 {8, 16, 4, 2},
                                                                 {16, 8, 4, 2},
                                                                 {32, 8, 4, 2}});
}

/// The colour that a kernel gets for each code of an 8- or 16-bit channel, as its bits.
std::vector<std::uint32_t> colors_by_code(const support::RgbaFormat& format) {
  std::vector<std::uint32_t> colors(format.pixel_size() == 16 ? 0 : std::size_t{1} << format.channel_bits());
  for (std::uint32_t code = 0; code < colors.size(); ++code) colors[code] = format.color_of(code);
  return colors;
}

/// Gives the channels of one row after another, as a kernel reads them.
class RowReader {
 public:
  RowReader(const ImageCase& image, cruller::Content pixels)
      : pixels_(std::move(pixels)),
        colors_(colors_by_code(image.format)),
        words_(image.width * image.format.pixel_size() / sizeof(cl_uint)),
        channels_(4 * image.width) {}

  const std::vector<std::uint32_t>& row(std::size_t y) {
    pixels_(y * words_.size(), words_);
    if (colors_.empty()) return words_;
    colors_.size() == 256 ? decode<std::uint8_t>() : decode<std::uint16_t>();
    return channels_;
  }

 private:
  template <class Code>
  void decode() {
    const auto* bytes = reinterpret_cast<const unsigned char*>(words_.data());
    for (std::uint32_t& channel : channels_) {
      Code code = 0;
      std::memcpy(&code, bytes, sizeof code);
      bytes += sizeof code;
      channel = colors_[code];
    }
  }

  cruller::Content pixels_;
  std::vector<std::uint32_t> colors_;
  std::vector<std::uint32_t> words_;
  std::vector<std::uint32_t> channels_;
};

void verify_nearest(const ImageCase& image, RowReader& reader) {
  std::uint32_t total = 0;
  for (std::size_t y = 0; y < image.height; ++y) {
    const std::vector<std::uint32_t>& channels = reader.row(y);
    total = std::accumulate(channels.begin(), channels.end(), total);
  }
  support::assert_total(buf[1], total);
}

/// Each sample is the mean of a pixel and its neighbours to the right and below. The specification sets
/// no bound on a filtered read; this one allows 2^-7 for each channel.
void verify_linear(const ImageCase& image, RowReader& reader, const cruller::Tiling& tiling) {
  const auto pair_sums = [&](std::size_t y) {
    const std::vector<std::uint32_t>& channels = reader.row(std::min(y, image.height - 1));
    std::vector<float> sums(image.width);
    for (std::size_t x = 0; x < image.width; ++x) {
      const auto channel = [&](std::size_t i) { return std::bit_cast<float>(channels[4 * x + i]); };
      sums[x] = (channel(0) + channel(1)) + (channel(2) + channel(3));
    }
    for (std::size_t x = 0; x < image.width; ++x) sums[x] += sums[std::min(x + 1, image.width - 1)];
    return sums;
  };
  const auto work_item = [](std::size_t at, std::size_t group, std::size_t each) {
    return at / (group * each) * group + at % group;
  };
  std::vector<std::size_t> columns(image.width);
  for (std::size_t x = 0; x < image.width; ++x) columns[x] = work_item(x, locals[0], tiling.item_x);

  std::vector<float> expected(globals[0] * globals[1]);
  std::vector<float> upper = pair_sums(0);
  for (std::size_t y = 0; y < image.height; ++y) {
    std::vector<float> lower = pair_sums(y + 1);
    float* const row = &expected[work_item(y, locals[1], tiling.item_y) * globals[0]];
    for (std::size_t x = 0; x < image.width; ++x) row[columns[x]] += (upper[x] + lower[x]) / 4;
    upper = std::move(lower);
  }
  std::vector<float> sums = cruller::read_buffer<float>(buf[1]);
  sums.resize(expected.size());
  OCL_ASSERT_NEAR(sums, expected, static_cast<double>(4 * tiling.item_x * tiling.item_y) / 128);
}

double read_image(const ImageCase& image, bool linear) {
  buf[0] = image.create(CL_MEM_READ_ONLY);
  const cruller::Content pixels = image.random_pixels();
  cruller::upload(buf[0], pixels);
  // A sum for each work-item: at least 8 pixels have one, and the launch overhangs by less than a tile.
  buf[1] = support::plain_buffer(CL_MEM_WRITE_ONLY,
                                 (image.width + 128) * (image.height + 512) / 8 * sizeof(cl_uint));

  const cruller::TiledKernel read = image_kernel(image, linear ? "read_linear" : "read_nearest", [&] {
    OCL_SET_ARGS(buf[0], buf[1], image.size_argument(), cruller::launch_counter());
  });
  cruller::Tiling chosen;
  std::vector<cruller::Variant> variants;
  for (const cruller::Tiling& tiling : image_read_tilings()) {
    variants.emplace_back([&, tiling] { return cruller::tiled(read, {chosen = tiling}).front()(); });
  }
  RowReader reader(image, pixels);
  return cruller::measure(
      {.work = cruller::bytes_moved(image.bytes(), linear ? "bytes of one pixel a sample" : "bytes read"),
       .size = image.size(),
       .output = buf[1],
       .variants = variants,
       .run = [] { OCL_NDRANGE(2); },
       .verify = [&] { linear ? verify_linear(image, reader, chosen) : verify_nearest(image, reader); }});
}

/// What `write_pixels` stores: the channels of pixel p are `noise(seed + p)` times four odd numbers.
cruller::Content written_pixels(const ImageCase& image, cl_uint seed) {
  const auto channel = [seed](std::uint32_t pixel, std::uint32_t c) {
    return cruller::noise(seed + pixel) * (2 * c * 0x632be5abU + 1);
  };
  const auto half = [](std::uint32_t bits) { return (bits >> 16 & 0x8000) | 0x2000 | (bits >> 13 & 0x1fff); };
  switch (image.format.storage) {
    case Scalar::u8:
      return cruller::content_of([=](std::uint32_t i) {
        return channel(i, 0) >> 24 | channel(i, 1) >> 24 << 8 | channel(i, 2) >> 24 << 16 |
               channel(i, 3) >> 24 << 24;
      });
    case Scalar::u16:
      return cruller::content_of([=](std::uint32_t i) {
        return channel(i / 2, i % 2 * 2) >> 16 | channel(i / 2, i % 2 * 2 + 1) >> 16 << 16;
      });
    case Scalar::f16:
      return cruller::content_of([=](std::uint32_t i) {
        return half(channel(i / 2, i % 2 * 2)) | half(channel(i / 2, i % 2 * 2 + 1)) << 16;
      });
    case Scalar::f32:
      return cruller::content_of([=](std::uint32_t i) {
        return (channel(i / 4, i % 4) & support::float_bits_kept) | support::float_bits_set;
      });
    default: return cruller::content_of([=](std::uint32_t i) { return channel(i / 4, i % 4); });
  }
}

double write_image(const ImageCase& image) {
  buf[0] = image.create(CL_MEM_WRITE_ONLY);
  const cl_uint seed = support::new_seed();
  // The kernel makes each channel as (bits >> shift & kept) | set, which the format holds exactly.
  auto shift = static_cast<cl_uint>(32 - image.format.channel_bits());
  cl_uint kept = ~0U;
  cl_uint set = 0;
  if (!image.format.is_integer()) {
    shift = 0;
    kept = support::float_bits_kept & (image.format.storage == Scalar::f16 ? ~0x1fffU : ~0U);
    set = support::float_bits_set;
  }
  const cruller::TiledKernel write = image_kernel(image, "write_pixels", [&] {
    OCL_SET_ARGS(buf[0], image.size_argument(), seed, shift, kept, set, cruller::launch_counter());
  });
  return cruller::measure({.work = cruller::bytes_moved(image.bytes(), "bytes written"),
                           .size = image.size(),
                           .output = buf[0],
                           .variants = cruller::tiled(write, support::image_tilings()),
                           .run = [] { OCL_NDRANGE(2); },
                           .verify = [&] { cruller::assert_content(buf[0], written_pixels(image, seed)); }});
}

const bool image_kernels =
    support::add_image_benchmarks("benchmark_read_image",
                                  [](const ImageCase& image) { return read_image(image, false); }) &&
    support::add_image_benchmarks("benchmark_read_image_linear",
                                  [](const ImageCase& image) { return read_image(image, true); },
                                  {.filtered = true}) &&
    support::add_image_benchmarks("benchmark_write_image", write_image);

}  // namespace
