#include "image/picture.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "platform/files.hpp"

// Static, so that a user's suite can bring its own copy.
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#include <stb/stb_image_write.h>

namespace cruller::image {
namespace {

constexpr std::size_t least_side = 256;  // Smaller pictures are enlarged.

/// The nearest accepted value, so that a right pixel looks the same in both pictures.
double expected_value(const Picture::Pixel& pixel, std::size_t c) {
  const Interval& accepted = pixel.accepted[c];
  if (accepted.contains(pixel.got[c])) return pixel.got[c];
  return pixel.got[c] > accepted.high ? accepted.high : accepted.low;
}

/// For each component, the values that become black and white. Infinities and huge floats are left out.
AcceptedColor shown_ranges(const Picture& picture) {
  AcceptedColor ranges;
  ranges.fill({0, 1});
  for (const Picture::Pixel& pixel : picture.pixels) {
    for (std::size_t c = 0; c < ranges.size(); ++c) {
      const double value = expected_value(pixel, c);
      if (std::fabs(value) <= 0x1p32)
        ranges[c] = {std::min(ranges[c].low, value), std::max(ranges[c].high, value)};
    }
  }
  return ranges;
}

unsigned char shade(double value, const Interval& range) {
  if (std::isnan(value)) return 255;
  return static_cast<unsigned char>(
      std::lround(255 * std::clamp((value - range.low) / (range.high - range.low), 0.0, 1.0)));
}

void save_png(const Picture& picture, const std::string& path, const auto& shade_of) {
  const std::size_t rows = (picture.pixels.size() + picture.width - 1) / picture.width;
  const std::size_t zoom = std::max<std::size_t>(1, least_side / std::max(picture.width, rows));
  const std::size_t half_width = picture.width * zoom;
  std::vector<unsigned char> rgb;
  for (std::size_t y = 0; y < rows * zoom; ++y) {
    for (std::size_t x = 0; x < 2 * half_width; ++x) {
      const std::size_t index = y / zoom * picture.width + x % half_width / zoom;
      for (std::size_t c = 0; c < 3; ++c) {
        rgb.push_back(index < picture.pixels.size() ? shade_of(picture.pixels[index], x < half_width ? c : 3)
                                                    : 0);
      }
    }
  }
  std::string png;
  const auto append = [](void* to, void* bytes, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), static_cast<std::size_t>(size));
  };
  if (stbi_write_png_to_func(append, &png, static_cast<int>(2 * half_width), static_cast<int>(rows * zoom), 3,
                             rgb.data(), 0) == 0) {
    throw SetupError("cannot encode " + path);
  }
  write_whole(path, png);
}

}  // namespace

void save_pngs(const Picture& picture, const std::string& stem) {
  const AcceptedColor ranges = shown_ranges(picture);
  save_png(picture, stem + ".expected.png", [&](const Picture::Pixel& pixel, std::size_t c) {
    return shade(expected_value(pixel, c), ranges[c]);
  });
  save_png(picture, stem + ".got.png",
           [&](const Picture::Pixel& pixel, std::size_t c) { return shade(pixel.got[c], ranges[c]); });
  save_png(picture, stem + ".difference.png", [](const Picture::Pixel& pixel, std::size_t c) {
    return shade(pixel.accepted[c].contains(pixel.got[c]) ? 0 : 1, {0, 1});
  });
}

}  // namespace cruller::image
