// A failed comparison as PNG files.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "image/conversion.hpp"

namespace cruller::image {

struct Picture {
  struct Pixel {
    AcceptedColor accepted;
    Color got;
  };

  std::size_t width = 1;
  std::vector<Pixel> pixels;  ///< Row by row.
};

/// Writes STEM.expected.png, STEM.got.png and STEM.difference.png. Each shows the colour on the left and
/// alpha on the right. The difference is black but for the components that are not accepted.
void save_pngs(const Picture& picture, const std::string& stem);

}  // namespace cruller::image
