// The six image types.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

#include "cruller/opencl.hpp"

namespace cruller::image {

/// Sizes or a position as the host calls take them: an array's layer follows the last spatial axis.
using Extent = std::array<std::size_t, 3>;

constexpr std::size_t volume(const Extent& extent) { return extent[0] * extent[1] * extent[2]; }

struct Shape {
  cl_mem_object_type id;
  std::string_view name;   ///< The OpenCL C type without its "_t".
  std::size_t dimensions;  ///< Not counting the layers.
  bool layered;

  constexpr std::size_t axes() const { return dimensions + (layered ? 1 : 0); }
};

inline constexpr Shape image1d{CL_MEM_OBJECT_IMAGE1D, "image1d", 1, false};
inline constexpr Shape image1d_buffer{CL_MEM_OBJECT_IMAGE1D_BUFFER, "image1d_buffer", 1, false};
inline constexpr Shape image1d_array{CL_MEM_OBJECT_IMAGE1D_ARRAY, "image1d_array", 1, true};
inline constexpr Shape image2d{CL_MEM_OBJECT_IMAGE2D, "image2d", 2, false};
inline constexpr Shape image2d_array{CL_MEM_OBJECT_IMAGE2D_ARRAY, "image2d_array", 2, true};
inline constexpr Shape image3d{CL_MEM_OBJECT_IMAGE3D, "image3d", 3, false};
inline constexpr std::array all_shapes{image1d, image1d_buffer, image1d_array,
                                       image2d, image2d_array,  image3d};

/// Null for a buffer or a pipe.
constexpr const Shape* find_shape(cl_mem_object_type id) {
  const auto* found = std::ranges::find(all_shapes, id, &Shape::id);
  return found == all_shapes.end() ? nullptr : found;
}

}  // namespace cruller::image
